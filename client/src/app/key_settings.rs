//! The screen on which the player moves a game's keys.

use super::shared::Shared;
use crate::keys::{Bindings, can_be_rebound};
use crate::ui::{Button, Card, Ui};
use crate::view::{KeyCode, theme};

#[derive(Clone, Copy)]
pub enum KeysScreen {
    List,
    AskingForOld,
    AskingForNew { old: KeyCode },
}

#[derive(Clone, Copy)]
enum Action {
    Open(KeysScreen),
    Reset,
    Leave,
}

impl KeysScreen {
    /// Gives whether the player has left it.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let mut keys = ui.controls.events.keys.iter();
        let pressed = keys.find(|(key, is_repeat)| !is_repeat && can_be_rebound(*key));
        match (*self, pressed) {
            (Self::AskingForOld, Some(&(old, _))) => *self = Self::AskingForNew { old },
            (Self::AskingForNew { old }, Some(&(new, _))) => {
                shared.change_settings(|settings| settings.keys.swap(old, new));
                *self = Self::List;
            }
            _ => match self.card(ui, &shared.settings.keys).show(ui) {
                Some(Action::Open(screen)) => *self = screen,
                Some(Action::Reset) => shared.change_settings(|it| it.keys = Bindings::default()),
                Some(Action::Leave) => return true,
                None => {}
            },
        }
        false
    }

    fn card(self, ui: &Ui, bindings: &Bindings) -> Card<Action> {
        let name = |key| ui.controls.hints.printed_on(key);
        let mut card = match self {
            Self::AskingForOld => Card::awaiting_key("Press the key to move"),
            Self::AskingForNew { old } => {
                Card::awaiting_key(format!("Press the key to take over from {}", name(old)))
            }
            Self::List => {
                let mut card = Card::new("Keys");
                card.text(
                    "In a match, any two keys can trade jobs. Menus keep theirs.",
                    theme::QUIET,
                );
                for binding in bindings.all() {
                    let [chosen, usual] = [binding.chosen, binding.usual].map(name);
                    card.text(format!("{chosen} does the job of {usual}"), theme::TEXT);
                }
                card.buttons([Button::new("Move a key", Action::Open(Self::AskingForOld)).main()]);
                let reset = Button::new("Put them all back", Action::Reset);
                card.buttons((!bindings.all().is_empty()).then_some(reset));
                card.buttons([Button::escape("Back", Action::Leave)]);
                return card;
            }
        };
        card.buttons([Button::escape("Cancel", Action::Open(Self::List))]);
        card
    }
}
