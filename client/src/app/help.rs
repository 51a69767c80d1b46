//! A game's help, on any card.

use serde_json::Value;

use crate::ui::Card;
use crate::view::{Hints, ViewKind, theme};

/// Adds the game's description, and its controls for this number of people.
pub fn add_help<A: Clone>(
    card: &mut Card<A>,
    kind: &ViewKind,
    config: &Value,
    hints: &Hints,
    people: usize,
) {
    if let Some(help) = (kind.mode_help)(config, hints) {
        card.text(help, theme::TEXT);
        return;
    }
    card.text(kind.help, theme::TEXT);
    for line in (kind.controls_help)(hints, people).lines() {
        card.text(line, theme::QUIET);
    }
    if people > 1 {
        card.text(kind.second_player_help, theme::QUIET);
    }
}
