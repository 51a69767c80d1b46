//! The library's replays, newest first, with what is known of each.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;
use bitstep_core::Registry;
use web_time::Instant;

use super::facts::{Cache, Facts, Reading};
use crate::app::notes::{Note, Notes, file_name, plain_name};
use crate::platform;

/// How long reading replays may take in each drawn frame.
const READING_TIME: Duration = Duration::from_millis(8);

pub struct Entries {
    all: Vec<Entry>,
    /// The name and reader of the replay being read.
    reading: Option<(String, Reading)>,
    has_new_facts: bool,
    /// The error from loading the titles and stars.
    pub problem: Option<String>,
}

pub struct Entry {
    pub name: String,
    pub note: Note,
    pub facts: Option<Facts>,
    is_kept: bool,
    /// What the list shows, on several lines.
    pub label: String,
    /// The text that a search matches against, in lower case.
    words: String,
}

impl Entries {
    pub fn load() -> Result<Self> {
        let (notes, problem) = match Notes::load() {
            Ok(notes) => (notes, None),
            Err(error) => (Notes::default(), Some(format!("{error:#}"))),
        };
        let mut cache = Cache::load();
        let entry = |name: String| {
            let (note, facts) = (notes.of(&name), cache.0.remove(file_name(&name)));
            Entry::new(name, note, facts)
        };
        let all = platform::list_replays()?.into_iter().map(entry).collect();
        let mut entries = Self { all, reading: None, has_new_facts: false, problem };
        entries.sort();
        Ok(entries)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.all.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.iter().find(|entry| entry.name == name)
    }

    pub fn unread(&self) -> usize {
        self.iter().filter(|entry| entry.facts.is_none()).count()
    }

    /// Drops the entries in `on_show` that another window has deleted, and refreshes whether each is saved.
    pub fn look_again(&mut self, on_show: &[String]) {
        for name in on_show {
            let Some(index) = self.all.iter().position(|it| it.name == *name) else { continue };
            let entry = &mut self.all[index];
            if !platform::is_replay_listed(name) {
                self.all.remove(index);
            } else if entry.is_kept != platform::is_replay_kept(name) {
                *entry = Entry::new(name.clone(), entry.note.clone(), entry.facts.take());
            }
        }
    }

    /// Reads more replays to get their facts, starting with those in `on_show`.
    pub fn read_on(&mut self, on_show: &[String], games: &Registry) {
        let began = Instant::now();
        while began.elapsed() < READING_TIME {
            if self.reading.is_none() {
                self.reading = self
                    .next_to_read(on_show)
                    .map(|name| (name.to_owned(), Reading::new(name, games)));
            }
            let Some((name, reading)) = &mut self.reading else { return };
            let Some(facts) = reading.read_on(began, READING_TIME) else { return };
            if let Some(entry) = self.all.iter_mut().find(|entry| entry.name == *name) {
                self.has_new_facts |= facts.is_final;
                *entry = Entry::new(name.clone(), entry.note.clone(), Some(facts));
            }
            self.reading = None;
            // Sort only at the end, so that rows do not keep moving under the finger.
            if self.unread() == 0 {
                self.sort();
                self.save_facts();
            }
        }
    }

    pub fn change_note(&mut self, name: &str, change: impl Fn(&mut Note)) -> Result<()> {
        Notes::change(name, &change)?;
        if let Some(entry) = self.all.iter_mut().find(|entry| entry.name == name) {
            change(&mut entry.note);
            *entry = Entry::new(name.to_owned(), entry.note.clone(), entry.facts.take());
        }
        Ok(())
    }

    pub fn delete(&mut self, name: &str) -> Result<()> {
        platform::delete_replay(name)?;
        self.all.retain(|entry| entry.name != name);
        self.has_new_facts = true;
        // A note with no replay does no harm.
        drop(Notes::change(name, |note| *note = Note::default()));
        Ok(())
    }

    fn next_to_read<'a>(&'a self, on_show: &[String]) -> Option<&'a str> {
        let mut unread = self.iter().filter(|entry| entry.facts.is_none()).map(|entry| &entry.name);
        let first = unread.next()?;
        let name = std::iter::once(first)
            .chain(unread)
            .find(|name| on_show.contains(name))
            .unwrap_or(first);
        platform::poll_replay_loaded(name).then_some(name)
    }

    fn sort(&mut self) {
        self.all.sort_by_cached_key(|entry| Reverse((entry.date_key(), entry.name.clone())));
    }

    fn save_facts(&mut self) {
        if !std::mem::take(&mut self.has_new_facts) {
            return;
        }
        let final_facts = |entry: &Entry| {
            let facts = entry.facts.clone().filter(|facts| facts.is_final)?;
            Some((file_name(&entry.name).to_owned(), facts))
        };
        Cache(self.all.iter().filter_map(final_facts).collect()).save();
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        self.save_facts();
    }
}

impl Entry {
    fn new(name: String, note: Note, facts: Option<Facts>) -> Self {
        let known = facts.clone().unwrap_or_default();
        let title = match note.title.is_empty() && known.scores.is_empty() {
            true => &plain_name(&name),
            false => &note.title,
        };
        let time = platform::local_time(&known.date).unwrap_or_default();
        let star = if note.is_starred { "Starred" } else { "" };
        let is_kept = platform::is_replay_kept(&name);
        let warning = if is_kept { "" } else { "Not saved: download it" };
        let details = joined(&[star, &time, &known.ending, warning], " · ");
        let label = joined(&[title, &known.scores, &details], "\n");
        let words = format!("{label} {} {}", known.date, file_name(&name)).to_lowercase();
        Self { name, note, facts, is_kept, label, words }
    }

    /// Whether the entry contains all of `words`, which must be in lower case.
    pub fn has(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.words.contains(word))
    }

    /// The digits of the replay's date. Until the file is read, they come from its name.
    fn date_key(&self) -> String {
        let dated = self.facts.as_ref().map_or(file_name(&self.name), |facts| &facts.date);
        dated.chars().filter(char::is_ascii_digit).take(14).collect()
    }
}

fn joined(parts: &[&str], between: &str) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
}
