//! What help text needs to know of the player.

use std::collections::HashMap;

use macroquad::input::KeyCode;

use crate::keys::{self, Bindings};

/// What a person plays with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// Keys and a mouse.
    #[default]
    Keyboard,
    /// A touch screen.
    Touch,
    /// A gamepad.
    Pad,
}

/// What help text needs to know of the player.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// The one that was last used.
    pub device: Device,
    /// Whether they have yet to finish a match of this game.
    pub is_newcomer: bool,
    /// What is printed on the keys, as far as that is known.
    pub(crate) symbols: HashMap<KeyCode, char>,
    pub(crate) bindings: Bindings,
}

impl Hints {
    /// What to call a key on the device in use, in the player's layout and with their bindings.
    /// `None` if that device has nothing for it.
    pub fn key(&self, key: KeyCode) -> Option<String> {
        match (self.device, key) {
            (Device::Keyboard, _) => Some(self.printed_on(self.bindings.chosen_for(key))),
            (Device::Pad, KeyCode::Enter) => Some("south".to_owned()),
            (Device::Pad, KeyCode::Tab) => Some("west".to_owned()),
            (Device::Pad, KeyCode::Space) => Some("north".to_owned()),
            (Device::Pad | Device::Touch, _) => None,
        }
    }

    pub(crate) fn printed_on(&self, key: KeyCode) -> String {
        match self.symbols.get(&key).copied().or(keys::us_symbol(key)) {
            Some(symbol) => symbol.to_uppercase().collect(),
            None => keys::name_of(key),
        }
    }
}

#[test]
fn a_key_is_named_as_the_player_finds_it() {
    let mut hints = Hints::default();
    hints.symbols.insert(KeyCode::W, 'z');
    hints.bindings.swap(KeyCode::Space, KeyCode::W);
    let names = |hints: &Hints| [KeyCode::Space, KeyCode::Equal].map(|key| hints.key(key));
    assert_eq!(names(&hints), [Some("Z".to_owned()), Some("=".to_owned())]);
    hints.device = Device::Pad;
    assert_eq!(names(&hints), [Some("north".to_owned()), None]);
    hints.device = Device::Touch;
    assert_eq!(names(&hints), [None, None]);
}
