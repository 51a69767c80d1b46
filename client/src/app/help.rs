//! A game's help, on any card.

use serde_json::Value;

use crate::look::look;
use crate::ui::Card;
use crate::view::{Hints, ViewKind};

/// Adds the game's description, and its controls for this number of people.
pub fn add_help<A: Clone>(
    card: &mut Card<A>,
    kind: &ViewKind,
    config: &Value,
    hints: &Hints,
    people: usize,
) {
    if let Some(help) = (kind.mode_help)(config, hints) {
        card.text(help, look().text);
        return;
    }
    card.text(kind.help, look().text);
    for line in (kind.controls_help)(hints, people).lines() {
        card.text(line, look().quiet);
    }
    if people > 1 {
        card.text(kind.second_player_help, look().quiet);
    }
}
