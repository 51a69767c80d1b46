//! The list of recorded matches.

use std::collections::HashMap;

use anyhow::Result;
use bitstep_replays::Playback;

use super::{Action, HOME};
use crate::app::Order;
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

#[derive(Clone)]
enum Choice {
    Replay(usize),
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

    pub(super) fn show(&mut self, ui: &mut Ui, program: &Program) -> Option<Action> {
        let (count, listed) =
            (self.names.len(), self.first..self.names.len().min(self.first + PAGE_LENGTH));
        // One for each drawn frame, so that the menu never stalls.
        if let Some(index) = listed.clone().find(|index| !self.labels.contains_key(index)) {
            let name = &self.names[index];
            self.labels
                .insert(index, label(name, program).unwrap_or_else(|_| file_name(name).to_owned()));
        }
        let mut card = Card::new(
            self.compared
                .as_ref()
                .map_or("Replays", |it| ["Compare this one", "With this one"][it.len()]),
        );
        for index in listed.clone() {
            let label =
                self.labels.get(&index).map_or(file_name(&self.names[index]), String::as_str);
            card.buttons([Button::new(label, Choice::Replay(index))]);
        }
        let hint = if count == 0 { "Every match that you play is kept here. " } else { "" };
        card.text(
            format!("{hint}Drop a file on the window to watch it, or two to compare them."),
            theme::QUIET,
        );
        let newer =
            self.first.checked_sub(PAGE_LENGTH).map(|to| Button::new("Newer", Choice::Turn(to)));
        let older = (listed.end < count).then(|| Button::new("Older", Choice::Turn(listed.end)));
        card.buttons(newer.into_iter().chain(older));
        let compare = (count > 1 && self.compared.is_none())
            .then(|| Button::new("Compare two", Choice::Compare));
        let file = platform::IS_BROWSER.then(|| Button::new("Open a file", Choice::File));
        card.buttons(compare.into_iter().chain(file).chain([Button::escape("Back", Choice::Back)]));

        match card.show(ui)? {
            Choice::Replay(index) => {
                let wanted = if self.compared.is_some() { 2 } else { 1 };
                self.compared.get_or_insert_default().push(self.names[index].clone());
                return self
                    .compared
                    .take_if(|it| it.len() == wanted)
                    .map(|it| Action::Go(Order::View(it)));
            }
            Choice::Turn(first) => self.first = first,
            Choice::Compare => self.compared = Some(Vec::new()),
            Choice::File => platform::choose_replays(),
            Choice::Back => return self.compared.take().is_none().then_some(HOME),
        }
        None
    }
}

/// Such as `2026-12-26 04:15 hockey: You 7, ai 3`.
fn label(name: &str, program: &Program) -> Result<String> {
    let file = platform::read_replay(name, 0)?;
    let mut replay = Playback::open(&file[..], &program.games)?;
    while replay.simulation().frame() < FRAMES_PLAYED && replay.advance()? {}
    let (header, last) = (replay.header(), replay.simulation());
    let summary = Summary::new(&header.setup, &header.names, last);
    let players =
        if last.frame() < FRAMES_PLAYED { summary.score_line() } else { summary.names.join(", ") };
    let date = header.date.get(..16).unwrap_or_default().replace('T', " ");
    Ok(format!("{date} {}: {players}", header.setup.game).chars().take(80).collect())
}
