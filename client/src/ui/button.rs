//! A button, on a card or on a bar.

use crate::view::{Color, KeyCode, theme};

/// `A` is what it does.
pub struct Button<A> {
    pub(super) label: String,
    pub(super) action: A,
    pub(super) keys: Vec<KeyCode>,
    pub(super) is_main: bool,
    pub(super) repeats: bool,
    /// It takes only the room of a short word, and leaves the rest of its row to the others.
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
            repeats: false,
            is_narrow: false,
            text_colour: theme::TEXT,
        }
    }

    /// One that shows a choice and goes on to the next.
    pub fn next(choice: &str, action: A) -> Self {
        Self::new(format!("{choice}  »"), action).repeating()
    }

    /// Lets it be tapped quickly, again and again.
    pub fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    /// Adds a key that presses it.
    pub fn key(mut self, key: KeyCode) -> Self {
        self.keys.push(key);
        self
    }

    /// Makes it stand out, and on a card answer to Enter.
    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    pub fn main_if(self, is_main: bool) -> Self {
        Self { is_main, ..self }
    }

    pub fn narrow(self) -> Self {
        Self { is_narrow: true, ..self }
    }

    pub fn coloured(self, text_colour: Color) -> Self {
        Self { text_colour, ..self }
    }

    /// The way out of a card.
    pub fn escape(label: &str, action: A) -> Self {
        Self::new(label, action).key(KeyCode::Escape)
    }
}
