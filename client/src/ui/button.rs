//! A button on a card.

use crate::view::KeyCode;

/// `A` is what it does.
pub struct Button<A> {
    pub(super) label: String,
    pub(super) action: A,
    pub(super) key: Option<KeyCode>,
    pub(super) is_main: bool,
    pub(super) repeats: bool,
}

impl<A> Button<A> {
    pub fn new(label: impl Into<String>, action: A) -> Self {
        Self { label: label.into(), action, key: None, is_main: false, repeats: false }
    }

    /// One that shows a choice and goes on to the next, and so may be tapped quickly.
    pub fn next(choice: &str, action: A) -> Self {
        Self { repeats: true, ..Self::new(format!("{choice}  »"), action) }
    }

    pub fn key(self, key: KeyCode) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Makes it stand out, and answer to Enter.
    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    /// The way out of a card.
    pub fn escape(label: &str, action: A) -> Self {
        Self::new(label, action).key(KeyCode::Escape)
    }
}
