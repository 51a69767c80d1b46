//! A message that expires, shown at the top of the window or in the bar under a match.

use std::time::Duration;

use bitstep_core::text::capitalised;

use crate::output::shortened;
use crate::ui::{Ui, show_toast};

/// A toast's base duration, and the extra time for each character.
const LEAST_TIME: Duration = Duration::from_secs(2);
const READING_TIME: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct Toast {
    text: String,
    until: Option<Duration>,
}

impl Toast {
    pub fn say(&mut self, text: &str) {
        *self = Self { text: capitalised(&shortened(text)), until: None };
    }

    /// Like `say`, but leaves the text unchanged, for what a person has typed.
    pub fn quote(&mut self, text: &str) {
        *self = Self { text: text.to_owned(), until: None };
    }

    /// The text, until it expires. The timer starts at the first call.
    pub fn current(&mut self, now: Duration) -> Option<&str> {
        let time = LEAST_TIME + READING_TIME * self.text.chars().count() as u32;
        (now <= *self.until.get_or_insert(now + time) && !self.text.is_empty())
            .then_some(&self.text)
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Some(text) = self.current(ui.now) {
            show_toast(ui, text);
            ui.memory.description.texts.push(text.to_owned());
        }
    }
}
