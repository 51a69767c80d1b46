//! The list of recorded matches.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use bitstep_replays::Playback;

use crate::app::viewer::file_name;
use crate::summary::Summary;
use crate::ui::{Button, Card, Ui};
use crate::view::theme;
use crate::{Program, platform};

const PAGE_LENGTH: usize = 7;
/// A longer match is listed without its score, which takes playing it to know.
const FRAMES_PLAYED: u32 = 60_000;

pub struct Library {
    names: Vec<String>,
    labels: HashMap<usize, String>,
    first: usize,
    /// While two are being chosen to compare: those chosen so far.
    compared: Option<Vec<String>>,
}

/// How the player leaves the list.
pub enum Exit {
    /// To one replay, or to two.
    View(Vec<String>),
    Back,
}

#[derive(Clone)]
enum Choice {
    Replay(usize),
    /// To the page that starts at this replay.
    Turn(usize),
    Compare,
    File,
    Back,
}

impl Library {
    pub fn new() -> Result<Self> {
        Ok(Self {
            names: platform::list_replays()?,
            labels: HashMap::new(),
            first: 0,
            compared: None,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, program: &Program) -> Option<Exit> {
        // One for each drawn frame, so that the menu never stalls.
        if let Some(index) = self.listed().find(|index| !self.labels.contains_key(index)) {
            let name = &self.names[index];
            let label = label(name, program).unwrap_or_else(|_| file_name(name).to_owned());
            self.labels.insert(index, label);
        }
        match self.card().show(ui)? {
            Choice::Replay(index) => return self.choose(index),
            Choice::Turn(first) => self.first = first,
            Choice::Compare => self.compared = Some(Vec::new()),
            Choice::File => platform::choose_replays(),
            Choice::Back if self.compared.is_some() => self.compared = None,
            Choice::Back => return Some(Exit::Back),
        }
        None
    }

    fn listed(&self) -> Range<usize> {
        self.first..self.names.len().min(self.first + PAGE_LENGTH)
    }

    fn choose(&mut self, index: usize) -> Option<Exit> {
        let name = self.names[index].clone();
        let Some(compared) = &mut self.compared else { return Some(Exit::View(vec![name])) };
        compared.push(name);
        if compared.len() < 2 {
            return None;
        }
        self.compared.take().map(Exit::View)
    }

    fn card(&self) -> Card<Choice> {
        let mut card = Card::new(match self.compared.as_deref() {
            None => "Replays",
            Some([]) => "Compare this one",
            Some(_) => "With this one",
        });
        for index in self.listed() {
            let label =
                self.labels.get(&index).map_or(file_name(&self.names[index]), String::as_str);
            card.buttons([Button::new(label, Choice::Replay(index))]);
        }
        let hint =
            if self.names.is_empty() { "Every match that you play is kept here. " } else { "" };
        card.text(
            format!("{hint}Drop a file on the window to watch it, or two to compare them."),
            theme::QUIET,
        );

        let mut pages = Vec::new();
        if let Some(newer) = self.first.checked_sub(PAGE_LENGTH) {
            pages.push(Button::new("Newer", Choice::Turn(newer)));
        }
        if self.listed().end < self.names.len() {
            pages.push(Button::new("Older", Choice::Turn(self.listed().end)));
        }
        card.buttons(pages);

        let mut buttons = Vec::new();
        if self.names.len() > 1 && self.compared.is_none() {
            buttons.push(Button::new("Compare two", Choice::Compare));
        }
        if platform::IS_BROWSER {
            buttons.push(Button::new("Open a file", Choice::File));
        }
        buttons.push(Button::escape("Back", Choice::Back));
        card.buttons(buttons);
        card
    }
}

/// Such as `2026-12-26 04:15 hockey: You 7, ai 3`.
fn label(name: &str, program: &Program) -> Result<String> {
    let file = platform::read_replay(name, 0)?;
    let mut replay = Playback::open(&file[..], &program.games)?;
    while replay.simulation().frame() < FRAMES_PLAYED && replay.advance()? {}
    let header = replay.header();
    let last = replay.simulation();
    let summary = Summary::new(&header.setup, &header.names, last);
    let players = if last.frame() < FRAMES_PLAYED {
        summary.scores.line()
    } else {
        summary.scores.names.join(", ")
    };
    let date = header.date.get(..16).unwrap_or_default().replace('T', " ");
    Ok(format!("{date} {}: {players}", header.setup.game).chars().take(80).collect())
}
