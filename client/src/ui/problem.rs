//! The card that says why something could not be done.

use bitstep_core::text::sentence;

use super::card::Card;
use crate::look::look;
use crate::output::shortened;

const MOST_SHOWN: usize = 3;

/// A card that lists the problems. The caller adds its buttons.
pub fn problem_card(problems: &[String]) -> Card<()> {
    let mut card = Card::new("That did not work");
    for problem in problems.iter().take(MOST_SHOWN) {
        card.text(sentence(&shortened(problem)), look().warning);
    }
    if problems.len() > MOST_SHOWN {
        card.text(format!("And {} more.", problems.len() - MOST_SHOWN), look().quiet);
    }
    card
}
