//! The room's chat: its history, muted members and card.

use std::collections::{BTreeSet, VecDeque};

use super::action::{Action, SideCard};
use crate::look::look;
use crate::ui::{Button, Card, Field, Ui};

/// How many lines are kept, shown on the chat card, and shown on the lobby card.
const KEPT: usize = 50;
const SHOWN: usize = 6;
const LATEST: usize = 2;
/// The room's limit on a line, in characters.
const LINE_LIMIT: usize = 200;

/// Preset lines for players with no keyboard.
const PHRASES: [[&str; 3]; 2] =
    [["Hello!", "Good game", "Nice one!"], ["Again?", "One moment", "Bye!"]];

#[derive(Default)]
pub struct Chat {
    /// Each line, with its sender's id.
    lines: VecDeque<(u64, String)>,
    muted: BTreeSet<u64>,
    /// What had been typed when the chat's card was last closed.
    draft: String,
    /// Whether lines go only to the player's team.
    pub is_for_team: bool,
}

impl Chat {
    pub fn take_draft(&mut self) -> Field {
        Field::new("Your line", &std::mem::take(&mut self.draft), LINE_LIMIT)
    }

    pub fn keep_draft(&mut self, field: &Field) {
        field.text().clone_into(&mut self.draft);
    }

    /// Stores a line. Returns `false` if its sender is muted.
    pub fn hear(&mut self, id: u64, line: &str) -> bool {
        if self.is_muted(id) {
            return false;
        }
        if self.lines.len() == KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back((id, line.to_owned()));
        true
    }

    pub fn is_muted(&self, id: u64) -> bool {
        self.muted.contains(&id)
    }

    /// Muting also deletes the member's earlier lines.
    pub fn toggle_mute(&mut self, id: u64) {
        if !self.muted.remove(&id) {
            self.muted.insert(id);
            self.lines.retain(|(speaker, _)| *speaker != id);
        }
    }

    pub fn add_latest(&self, card: &mut Card<Action>) {
        self.add_lines(card, LATEST);
    }

    pub fn card(&mut self, field: &mut Field, has_team: bool, ui: &Ui) -> Card<Action> {
        self.is_for_team &= has_team;
        let mut card = Card::new("Chat");
        self.add_lines(&mut card, SHOWN);
        let audience = if self.is_for_team { "To your team" } else { "To everyone" };
        card.buttons(has_team.then(|| Button::next(audience, Action::ToggleTeamChat)));
        for row in PHRASES {
            card.buttons(row.map(|phrase| Button::new(phrase, Action::Say(phrase))));
        }
        card.field(field, ui);
        card.buttons([
            Button::new("Send", Action::SendLine).main(),
            Button::new("Mute someone", Action::OpenCard(SideCard::People(0))),
            Button::escape("Back", Action::Back),
        ]);
        card
    }

    fn add_lines(&self, card: &mut Card<Action>, count: usize) {
        for (_, line) in self.lines.iter().skip(self.lines.len().saturating_sub(count)) {
            card.text(line, look().good);
        }
    }
}
