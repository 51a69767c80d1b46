//! A line at the top of the window that goes away by itself.

use std::time::Duration;

use bitstep_core::text::capitalised;

use crate::output::shortened;
use crate::ui::{Ui, show_toast};

/// How long it stays, and how much longer for each character.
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

    /// For words that are a person's own, and so keep their case.
    pub fn quote(&mut self, text: &str) {
        *self = Self { text: text.to_owned(), until: None };
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let until =
            *self.until.get_or_insert(ui.now + LEAST_TIME + READING_TIME * self.text.len() as u32);
        if self.text.is_empty() || ui.now > until {
            return;
        }
        show_toast(ui, &self.text);
        ui.memory.description.texts.push(self.text.clone());
    }
}
