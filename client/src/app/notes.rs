//! The titles and stars that the player has given to the library's replays.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result};
use bitstep_core::text::capitalised;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::platform;

const FILE: &str = "library.json";
/// The longest file stem, in characters.
const STEM_LIMIT: usize = 60;

thread_local! {
    /// Titles of imported files that could not be saved, by file name. The next save retries them.
    static UNSAVED_TITLES: RefCell<BTreeMap<String, String>> = RefCell::default();
}

/// Each replay's note, by file name.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes(BTreeMap<String, Note>);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// Empty if the replay has no title.
    pub title: String,
    pub is_starred: bool,
    /// Fields written by a later version, preserved on saving.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Notes {
    pub fn load() -> Result<Self> {
        Self::parse(&platform::read_data(FILE)?)
    }

    fn parse(text: &str) -> Result<Self> {
        match text.trim_start_matches('\u{feff}').trim() {
            "" => Ok(Self::default()),
            json => serde_json::from_str(json).with_context(|| {
                format!("{FILE} in the data folder is damaged; mend or delete it")
            }),
        }
    }

    pub fn of(&self, name: &str) -> Note {
        let mut note = self.0.get(file_name(name)).cloned().unwrap_or_default();
        if note.title.is_empty() {
            let unsaved = UNSAVED_TITLES.with_borrow(|it| it.get(file_name(name)).cloned());
            note.title = unsaved.unwrap_or_default();
        }
        note
    }

    pub fn change(name: &str, change: impl FnOnce(&mut Note)) -> Result<()> {
        Self::rewrite(|notes| change(notes.entry(name)))
    }

    /// Takes pairs of replay name and title. If saving fails, the titles stay in memory.
    pub fn give_titles(titles: Vec<(String, String)>) {
        let titles = titles.into_iter().map(|(name, title)| (file_name(&name).to_owned(), title));
        UNSAVED_TITLES.with_borrow_mut(|unsaved| unsaved.extend(titles));
        drop(Self::rewrite(|_| {}));
    }

    fn entry(&mut self, name: &str) -> &mut Note {
        self.0.entry(file_name(name).to_owned()).or_default()
    }

    /// Reloads the notes first, as another window may have changed them. A damaged file is not overwritten.
    fn rewrite(change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut notes = Self::load()?;
        for name in UNSAVED_TITLES.with_borrow(BTreeMap::clone).keys() {
            *notes.entry(name) = notes.of(name);
        }
        change(&mut notes);
        notes.0.retain(|_, note| *note != Note::default());
        platform::write_data(FILE, &json!(notes).to_string())?;
        UNSAVED_TITLES.take();
        Ok(())
    }
}

/// The last component of a path or URL.
pub fn file_name(name: &str) -> &str {
    let path =
        if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The replay's title, or an empty string if it has none.
pub fn given_title(name: &str) -> String {
    Notes::load().unwrap_or_default().of(name).title
}

/// What a replay is called on the screen.
pub fn title(name: &str) -> String {
    let title = given_title(name);
    if title.is_empty() { plain_name(name) } else { title }
}

/// The display name of an untitled replay. A browser's storage names are made readable.
pub fn plain_name(name: &str) -> String {
    let is_internal = platform::IS_BROWSER && platform::is_replay_listed(name);
    let readable = is_internal.then(|| opened_as(name).or_else(|| game_and_time(name)));
    readable.flatten().unwrap_or_else(|| file_name(name).to_owned())
}

/// The original name of an imported file, which is stored as `STEM_CHECKSUM_TAB.bsr`.
fn opened_as(name: &str) -> Option<String> {
    let (stem, checksum) = name.rsplit_once('_')?.0.rsplit_once('_')?;
    let is_checksum = checksum.len() == 16 && checksum.bytes().all(|it| it.is_ascii_hexdigit());
    is_checksum.then(|| format!("{stem}.bsr"))
}

/// The game and local time of a recording, which is stored as `2026-12-26_04-15-05_GAME_TAB.bsr`, in UTC.
fn game_and_time(name: &str) -> Option<String> {
    let (day, rest) = name.rsplit_once('_')?.0.split_once('_')?;
    let (time, game) = rest.split_once('_')?;
    let time = platform::local_time(&format!("{day}T{}Z", time.replace('-', ":")))?;
    Some(format!("{}, {time}", capitalised(game)))
}

/// The name, without extension, for a file exported from a replay.
pub fn file_stem(name: &str) -> String {
    let title = Some(given_title(name)).filter(|title| !title.is_empty());
    safe_stem(&title.or_else(|| opened_as(name)).unwrap_or_else(|| file_name(name).to_owned()))
}

/// Strips `.bsr`, and replaces any character that a file system might reject.
pub fn safe_stem(title: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    title.trim_end_matches(".bsr").chars().take(STEM_LIMIT).map(safe).collect()
}

#[test]
fn a_released_library_opens_whole() {
    let saved =
        include_str!("../../../tests/released/0.1.0-second-data/library/bitstep/library.json");
    let notes = Notes::parse(saved).unwrap();
    let note = notes.of("replays/2027-01-02_14-43-17_hockey.bsr");
    assert_eq!((&*note.title, note.is_starred, note.unknown.len()), ("Финал", true, 0));
    assert_eq!(json!(notes).to_string(), saved);
}

#[test]
fn no_title_leads_out_of_a_folder() {
    assert_eq!(safe_stem("../Юля's \\final.bsr"), "___Юля_s__final");
    assert_eq!(file_name("https://a.example/b/c.bsr?key=d/e"), "c.bsr");
}

#[test]
fn a_browsers_own_names_are_put_into_words() {
    assert_eq!(opened_as("my_final_0123456789abcdef_k3x9.bsr").as_deref(), Some("my_final.bsr"));
    let recording = "2026-06-15_12-00-05_hockey_k3x9.bsr";
    let time = platform::local_time("2026-06-15T12:00:05Z").expect("a time");
    assert_eq!(opened_as(recording), None);
    assert_eq!(game_and_time(recording), Some(format!("Hockey, {time}")));
}
