//! A game's help, on any card.

use crate::ui::Card;
use crate::view::{Hints, ViewKind, theme};

/// Adds the game's description, and its controls for this number of people.
pub fn add_help<A: Clone>(card: &mut Card<A>, kind: &ViewKind, hints: &Hints, people: usize) {
    card.text(kind.help, theme::TEXT);
    for line in (kind.controls_help)(hints, people).lines() {
        card.text(line, theme::QUIET);
    }
    if people > 1 {
        card.text(kind.second_player_help, theme::QUIET);
    }
}
