//! The screen on which the player binds a game's actions to other keys and pad inputs.

use super::shared::Shared;
use crate::look::look;
use crate::ui::{Button, Card, Ui};
use crate::view::{Device, Hints, Press};
use bitstep_view::internal::actions::{InputSet, Keymap, Part, Source};

#[derive(Clone, Copy)]
pub struct Rebinding {
    set: InputSet,
    /// What the next press is to be bound to.
    waiting: Option<Part>,
}

#[derive(Clone, Copy)]
enum Action {
    Open(Rebinding),
    Reset,
    Leave,
}

impl Rebinding {
    pub fn new(device: Device) -> Self {
        Self::listing(if device == Device::Pad { InputSet::Pad } else { InputSet::Keys })
    }

    fn listing(set: InputSet) -> Self {
        Self { set, waiting: None }
    }

    /// Returns whether the player has left the screen.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let keymap = shared.keymap();
        let pressed = ui.controls.presses.iter().find_map(|press| self.source_of(*press));
        if let (Some(part), Some(source)) = (self.waiting, pressed) {
            shared.change_settings(|settings| {
                let mut keymap = Keymap { bindings: settings.controls.clone(), ..keymap };
                keymap.bind(part, self.set, source);
                settings.controls = keymap.bindings;
            });
            self.waiting = None;
            return false;
        }
        let is_unusable = |press: &Press| matches!(*press, Press::Keyboard(key) if key != crate::view::KeyCode::Escape);
        if self.waiting.is_some()
            && self.set != InputSet::Pad
            && ui.controls.presses.iter().any(is_unusable)
        {
            shared.toast.say("That key cannot be used. Press another");
        }
        let card = match self.waiting {
            Some(part) => self.question(part),
            None => self.list(&ui.controls.hints),
        };
        match card.show(ui) {
            Some(Action::Open(screen)) => *self = screen,
            Some(Action::Reset) => shared.change_settings(|settings| {
                settings.controls.retain(|it| !it.game.eq_ignore_ascii_case(keymap.game));
            }),
            Some(Action::Leave) => return true,
            None => {}
        }
        false
    }

    fn source_of(self, press: Press) -> Option<Source> {
        let source = match (press, self.set) {
            (Press::Keyboard(key), InputSet::Keys | InputSet::SecondKeys) => Source::Key(key),
            (Press::Pad { input, .. }, InputSet::Pad) => Source::Pad(input),
            _ => return None,
        };
        source.can_be_bound().then_some(source)
    }

    fn question(self, part: Part) -> Card<Action> {
        let mut card = Card::awaiting_key(part.label());
        let request = match self.set {
            InputSet::Pad => "Press a button or lean a stick for it. Start cancels.",
            InputSet::Keys | InputSet::SecondKeys => "Press a key for it.",
        };
        card.text(request, look().text);
        card.buttons([Button::escape("Cancel", Action::Open(Self::listing(self.set)))]);
        card
    }

    fn list(self, hints: &Hints) -> Card<Action> {
        let mut card = Card::new("Controls");
        let (title, next) = match self.set {
            InputSet::Keys => ("Keys", InputSet::SecondKeys),
            InputSet::SecondKeys => ("Second keys", InputSet::Pad),
            InputSet::Pad => ("Gamepad", InputSet::Keys),
        };
        card.buttons([Button::next(title, Action::Open(Self::listing(next)))]);
        if self.set == InputSet::SecondKeys {
            card.text(
                "These are a second player's, and yours too when you play alone.",
                look().quiet,
            );
        }
        let parts: Vec<Part> = hints.keymap.parts().collect();
        for pair in parts.chunks(2) {
            card.buttons(pair.iter().map(|&part| self.button(part, hints)));
        }
        let reset = Button::new("Put all back", Action::Reset);
        card.buttons([reset, Button::escape("Back", Action::Leave).main()]);
        card
    }

    fn button(self, part: Part, hints: &Hints) -> Button<Action> {
        let sources = hints.keymap.sources(part, self.set);
        let names: Vec<String> = sources.into_iter().map(|source| hints.name_of(source)).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(" or ") };
        let asking = Self { waiting: Some(part), ..self };
        Button::new(format!("{}\n{names}", part.label()), Action::Open(asking))
    }
}
