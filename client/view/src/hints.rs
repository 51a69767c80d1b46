//! What help text needs to know of the player.

use std::collections::HashMap;

use macroquad::input::KeyCode;

use crate::actions::{Action, InputSet, Keymap, Kind, Source};
use crate::keys;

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
    /// The device that was last used.
    pub device: Device,
    /// Whether the player has yet to finish a match of this game.
    pub is_newcomer: bool,
    /// Whether the player has asked for less motion. Leave out what only flashes, shakes or drifts.
    pub wants_less_motion: bool,
    /// What is printed on the keys, as far as that is known.
    #[doc(hidden)]
    pub symbols: HashMap<KeyCode, char>,
    #[doc(hidden)]
    pub keymap: Keymap,
}

impl Hints {
    /// A key's name on the device in use, in the player's layout. `None` if that device has no equivalent.
    pub fn key(&self, key: KeyCode) -> Option<String> {
        match (self.device, key) {
            (Device::Keyboard, _) => Some(self.printed_on(key)),
            (Device::Pad, KeyCode::Enter) => Some("south".to_owned()),
            (Device::Pad, KeyCode::Tab) => Some("west".to_owned()),
            (Device::Pad, KeyCode::Space) => Some("north".to_owned()),
            (Device::Pad | Device::Touch, _) => None,
        }
    }

    /// Names the inputs bound to an action on the device in use: `Space`, `the arrows` or
    /// `the left stick`. `None` if that device has none. `person` 0 has the first keys, and 1 has the
    /// second keys.
    pub fn action(&self, action: Action, person: usize) -> Option<String> {
        let set = match (self.device, person) {
            (Device::Touch, _) => return None,
            (Device::Keyboard, 0) => InputSet::Keys,
            (Device::Keyboard, 1) => InputSet::SecondKeys,
            (Device::Keyboard | Device::Pad, _) => InputSet::Pad,
        };
        let first_source = |part| self.keymap.sources(part, set).first().copied();
        let sources: Vec<Source> = action.parts().map(first_source).collect::<Option<_>>()?;
        let names: Vec<String> = sources.into_iter().map(|it| self.name_of(it)).collect();
        let (last, others) = names.split_last()?;
        let shared_start = last.strip_suffix(" right").filter(|start| {
            action.kind != Kind::Button && others.iter().all(|name| name.starts_with(start))
        });
        Some(match shared_start {
            Some(stick) => format!("the {stick}"),
            None if names == ["Up", "Left", "Down", "Right"] => "the arrows".to_owned(),
            None if others.is_empty() => last.clone(),
            None => format!("{} and {last}", others.join(", ")),
        })
    }

    /// A line for each person, which lists the inputs bound to each action.
    #[doc(hidden)]
    pub fn list(&self, actions: &[Action], people: usize) -> String {
        let line = |person| {
            let entry = |action: &Action| {
                let has_mouse =
                    action.mouse.is_some() && person == 0 && self.device == Device::Keyboard;
                let inputs = self
                    .action(*action, person)
                    .into_iter()
                    .chain(has_mouse.then(|| "the mouse".to_owned()));
                let inputs = inputs.collect::<Vec<_>>().join(", or ");
                (!inputs.is_empty()).then(|| format!("{}: {inputs}.", action.name))
            };
            actions.iter().filter_map(entry).collect::<Vec<_>>().join(" ")
        };
        if people == 1 || self.device != Device::Keyboard {
            return line(0);
        }
        let titles = ["Player 1", "Player 2", "With a pad"].into_iter().take(people).enumerate();
        titles
            .map(|(person, title)| format!("{title}. {}", line(person)))
            .collect::<Vec<_>>()
            .join("\n")
    }

    #[doc(hidden)]
    pub fn name_of(&self, source: Source) -> String {
        match source {
            Source::Key(key) => self.printed_on(key),
            Source::Pad(input) => input.name().to_owned(),
        }
    }

    fn printed_on(&self, key: KeyCode) -> String {
        match self.symbols.get(&key).copied().or(keys::us_symbol(key)) {
            Some(symbol) => symbol.to_uppercase().collect(),
            None => keys::label_of(key),
        }
    }
}

#[test]
fn a_key_is_named_as_the_player_finds_it() {
    let mut hints = Hints::default();
    hints.symbols.insert(KeyCode::W, 'z');
    let names = |hints: &Hints| [KeyCode::W, KeyCode::Space].map(|key| hints.key(key));
    assert_eq!(names(&hints), [Some("Z".to_owned()), Some("Space".to_owned())]);
    hints.device = Device::Pad;
    assert_eq!(names(&hints), [None, Some("north".to_owned())]);
    hints.device = Device::Touch;
    assert_eq!(names(&hints), [None, None]);
}

#[test]
fn an_action_is_named_as_the_player_has_bound_it() {
    let mut hints = Hints::default();
    hints.keymap.actions = &[Action::MOVE];
    let names = |hints: &Hints| [0, 1, 2].map(|person| hints.action(Action::MOVE, person).unwrap());
    assert_eq!(names(&hints), ["the arrows", "W, A, S and D", "the left stick"]);
    let up = hints.keymap.parts().next().unwrap();
    hints.keymap.bind(up, InputSet::Keys, Source::Key(KeyCode::Equal));
    assert_eq!(names(&hints)[0], "=, Left, Down and Right");
}
