//! Asks for a line of text.

use bitstep_core::text::sentence;

use super::button::Button;
use super::card::Card;
use super::context::Ui;
use super::field::Field;
use crate::look::look;
use crate::output::shortened;
use crate::platform;

pub struct Prompt {
    title: &'static str,
    help: &'static str,
    field: Field,
    refusal: Option<Refusal>,
}

/// Why a text was rejected. It is shown until the text changes.
struct Refusal {
    text: String,
    problem: String,
}

/// What a person has answered.
pub enum Answer {
    Text(String),
    Cancelled,
}

#[derive(Clone)]
enum Action {
    Accept,
    Paste,
    Cancel,
}

impl Prompt {
    pub fn for_name(name: &str) -> Self {
        Self::new("Your name", name, 32)
    }

    pub fn for_link() -> Self {
        // An invite is under a hundred characters, and may come with a message around it.
        let title = if platform::is_framed() { "Paste the code" } else { "Paste the link" };
        Self::new(title, "", 2000)
    }

    pub fn for_server(address: &str) -> Self {
        let help =
            "Your rooms open on this server, as one that your club runs. Leave it empty for none.";
        Self { help, ..Self::new("Club server", address, 500) }
    }

    pub fn for_replay_title(title: &str) -> Self {
        Self::new("Name this replay", title, 100)
    }

    pub fn for_search(words: &str) -> Self {
        let help = "A name, a game, a date or an ending. Leave it empty to see all.";
        Self { help, ..Self::new("Search", words, 100) }
    }

    pub fn for_field(words: &str) -> Self {
        let help = "Any part of a field's path, or a body's name. * stands for anything. Leave it empty to see all.";
        Self { help, ..Self::new("Search the fields", words, 100) }
    }

    pub fn for_start(line: &str, help: &'static str) -> Self {
        Self { help, ..Self::new("Type the start", line, 500) }
    }

    fn new(title: &'static str, text: &str, limit: usize) -> Self {
        Self { title, help: "", field: Field::new(title, text, limit), refusal: None }
    }

    /// Rejects the last answer with a message. Keep showing the prompt, which still has its text.
    pub fn refuse(&mut self, problem: impl ToString) {
        let problem = sentence(&shortened(&problem.to_string()));
        self.refusal = Some(Refusal { text: self.field.text().to_owned(), problem });
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        let mut card = Card::new(self.title);
        card.field(&mut self.field, ui);
        self.refusal.take_if(|refusal| refusal.text != self.field.text());
        if let Some(refusal) = &self.refusal {
            card.text(&refusal.problem, look().warning);
        }
        card.text(self.help, look().quiet);
        let mut buttons = vec![Button::new("OK", Action::Accept).main()];
        // A page may not read the clipboard, but its field has the browser's own paste menu.
        if !platform::IS_BROWSER {
            buttons.push(Button::new("Paste", Action::Paste));
        }
        buttons.push(Button::escape("Cancel", Action::Cancel));
        card.buttons(buttons);
        match card.show(ui)? {
            Action::Accept => return Some(Answer::Text(self.field.text().to_owned())),
            Action::Cancel => return Some(Answer::Cancelled),
            Action::Paste => self.field.add(&platform::paste().unwrap_or_default()),
        }
        None
    }
}
