//! Asks for a line of text.

use macroquad::miniquad::window::clipboard_get;

use super::button::Button;
use super::card::Card;
use super::context::Ui;
use crate::platform::{self, Answer};
use crate::view::{KeyCode, theme};

pub struct Prompt {
    title: &'static str,
    text: String,
    /// In characters.
    limit: usize,
    /// In a browser the page asks, with a dialog of its own, so that a phone shows its keyboard.
    is_asked_by_page: bool,
}

#[derive(Clone)]
enum Action {
    Accept,
    Paste,
    Cancel,
}

impl Prompt {
    pub fn new(title: &'static str, text: &str, limit: usize) -> Self {
        Self {
            title,
            text: text.to_owned(),
            limit,
            is_asked_by_page: platform::ask_for_text(title, text, limit),
        }
    }

    pub fn for_name(name: &str) -> Self {
        Self::new("Your name", name, 32)
    }

    pub fn for_link() -> Self {
        // An invite is under a hundred characters, and may come with a message around it.
        Self::new("Paste the link", "", 2000)
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        if self.is_asked_by_page {
            return platform::take_answer();
        }
        self.add(&ui.controls.events.text);
        for _ in 0..ui.controls.times_typed(KeyCode::Backspace) {
            self.text.pop();
        }
        let mut card = Card::new(self.title);
        card.text(format!("{}|", self.text), theme::TEXT);
        card.buttons([
            Button::new("OK", Action::Accept).main(),
            Button::new("Paste", Action::Paste),
            Button::escape("Cancel", Action::Cancel),
        ]);
        let action = match card.show(ui) {
            Some(action) => action,
            None if ui.controls.events.wants_paste => Action::Paste,
            None => return None,
        };
        match action {
            Action::Accept => return Some(Answer::Text(self.text.trim().to_owned())),
            Action::Cancel => return Some(Answer::Cancelled),
            Action::Paste => self.add(&clipboard_get().unwrap_or_default()),
        }
        None
    }

    fn add(&mut self, more: &str) {
        let room = self.limit.saturating_sub(self.text.chars().count());
        self.text.extend(more.chars().filter(|letter| !letter.is_control()).take(room));
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        platform::close_dialog();
    }
}
