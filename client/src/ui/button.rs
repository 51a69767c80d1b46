//! A button, on a card or on a bar.

use crate::look::look;
use crate::view::{Color, KeyCode};

/// `A` is the type of its action.
pub struct Button<A> {
    pub(super) label: String,
    pub(super) action: A,
    pub(super) keys: Vec<KeyCode>,
    pub(super) is_main: bool,
    pub(super) is_quiet: bool,
    pub(super) repeats: bool,
    /// If true, the button is only as wide as a short word, and the others share the rest of its row.
    pub(super) is_narrow: bool,
    pub(super) text_colour: Color,
}

impl<A> Button<A> {
    pub fn new(label: impl Into<String>, action: A) -> Self {
        Self {
            label: label.into(),
            action,
            keys: Vec::new(),
            is_main: false,
            is_quiet: false,
            repeats: false,
            is_narrow: false,
            text_colour: look().text,
        }
    }

    /// A button that shows a choice, and cycles to the next when pressed.
    pub fn next(choice: &str, action: A) -> Self {
        Self::new(format!("{choice}  »"), action).repeating()
    }

    /// Exempts the button from the double-tap filter, so that it can be tapped quickly.
    pub fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    /// Adds a shortcut key.
    pub fn key(mut self, key: KeyCode) -> Self {
        self.keys.push(key);
        self
    }

    /// Highlights the button. On a card, Enter then presses it.
    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    pub fn main_if(self, is_main: bool) -> Self {
        Self { is_main, ..self }
    }

    /// Shows only the label, for a button that few need.
    pub fn quiet(self) -> Self {
        Self { is_quiet: true, text_colour: look().quiet, ..self }
    }

    pub fn narrow(self) -> Self {
        Self { is_narrow: true, ..self }
    }

    pub fn coloured(self, text_colour: Color) -> Self {
        Self { text_colour, ..self }
    }

    /// A button that Esc presses, for leaving a card.
    pub fn escape(label: &str, action: A) -> Self {
        Self::new(label, action).key(KeyCode::Escape)
    }
}
