//! A line of text that is being typed.

use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone, serde::Serialize)]
pub struct Field {
    pub(super) text: String,
    /// For screen readers.
    label: &'static str,
    /// The longest text, in characters.
    limit: usize,
    /// Unique to each field, so that a page knows when to replace its input's text.
    pub(super) id: u32,
}

impl Field {
    pub fn new(label: &'static str, text: &str, limit: usize) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self { text: text.to_owned(), label, limit, id: COUNT.fetch_add(1, Ordering::Relaxed) }
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn add(&mut self, more: &str) {
        let room = self.limit.saturating_sub(self.text.chars().count());
        self.text.extend(more.chars().filter(|letter| !letter.is_control()).take(room));
    }
}
