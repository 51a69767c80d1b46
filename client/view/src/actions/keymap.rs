//! The keys and pad inputs bound to a game's actions: the defaults, and the player's changes.

use macroquad::input::KeyCode;
use serde::{Deserialize, Serialize};

use super::action::{Action, Part};
use super::pad_input::PadInput;
use crate::keys;

/// A key or a pad input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Source {
    Key(KeyCode),
    Pad(PadInput),
}

/// The inputs that one person may have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputSet {
    Keys,
    SecondKeys,
    Pad,
}

/// One of the player's changes, as the settings keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub game: String,
    /// The label of a [`Part`].
    action: String,
    on: InputSet,
    inputs: Vec<Source>,
}

/// One game's actions, and the player's bindings for all games.
#[derive(Clone, Debug, Default)]
pub struct Keymap {
    pub game: &'static str,
    pub actions: &'static [Action],
    pub bindings: Vec<Binding>,
}

impl InputSet {
    pub const ALL: [Self; 3] = [Self::Keys, Self::SecondKeys, Self::Pad];
}

impl Keymap {
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        self.actions.iter().flat_map(|action| action.parts())
    }

    pub fn sources(&self, part: Part, set: InputSet) -> Vec<Source> {
        if let Some(index) = self.find(part, set) {
            return self.bindings[index].inputs.clone();
        }
        match set {
            InputSet::Keys => part.share_of(part.action.keys).map(Source::Key).collect(),
            InputSet::SecondKeys => {
                part.share_of(part.action.second_keys).map(Source::Key).collect()
            }
            InputSet::Pad => part.share_of(part.action.pad).map(Source::Pad).collect(),
        }
    }

    pub fn is_bound(&self, source: Source) -> bool {
        let has_it =
            |part| InputSet::ALL.iter().any(|&set| self.sources(part, set).contains(&source));
        self.parts().any(has_it)
    }

    /// Makes `source` a part's only input in a set. Any other part that had `source` loses it, and gets
    /// this part's old input if it would be left with none.
    pub fn bind(&mut self, part: Part, set: InputSet, source: Source) {
        // A game's default may be a key that the settings file has no name for.
        let can_stay = |input: &Source| *input != source && input.can_be_bound();
        let freed = self.sources(part, set).into_iter().find(can_stay);
        for other in self.parts() {
            for other_set in InputSet::ALL {
                let mut inputs = self.sources(other, other_set);
                if inputs.contains(&source) {
                    inputs.retain(can_stay);
                    if inputs.is_empty() {
                        inputs.extend(freed);
                    }
                    self.set(other, other_set, inputs);
                }
            }
        }
        self.set(part, set, vec![source]);
    }

    fn set(&mut self, part: Part, set: InputSet, inputs: Vec<Source>) {
        if let Some(index) = self.find(part, set) {
            self.bindings.remove(index);
        }
        self.bindings.push(Binding {
            game: self.game.to_owned(),
            action: part.label(),
            on: set,
            inputs,
        });
    }

    fn find(&self, part: Part, set: InputSet) -> Option<usize> {
        self.bindings.iter().position(|binding| {
            binding.game.eq_ignore_ascii_case(self.game)
                && binding.on == set
                && binding.action.trim().eq_ignore_ascii_case(&part.label())
        })
    }
}

impl Source {
    pub fn can_be_bound(self) -> bool {
        match self {
            Self::Key(key) => keys::can_be_rebound(key),
            Self::Pad(_) => true,
        }
    }
}

impl TryFrom<String> for Source {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let on_pad = PadInput::all().find(|input| input.name().eq_ignore_ascii_case(name.trim()));
        let source = keys::named(&name).map(Self::Key).or(on_pad.map(Self::Pad));
        source.ok_or(format!("no key or pad input that can be bound is {name:?}"))
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        match source {
            Source::Key(key) => keys::name_of(key),
            Source::Pad(input) => input.name().to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::{F5, Space, Up, W};

    use super::*;

    const JUMP: Action = Action::button("Jump").keys(&[Space, F5]).pad(&[PadInput::South]);

    fn keymap() -> (Keymap, [Part; 2]) {
        let keymap = Keymap { game: "leap", actions: &[JUMP, Action::MOVE], bindings: Vec::new() };
        let mut parts = keymap.parts();
        (keymap, [parts.next().unwrap(), parts.next().unwrap()])
    }

    #[test]
    fn a_key_that_is_taken_from_another_action_is_traded_for_the_old_one() {
        let (mut keymap, [jump, up]) = keymap();
        keymap.bind(jump, InputSet::Keys, Source::Key(W));
        assert_eq!(keymap.sources(jump, InputSet::Keys), [Source::Key(W)]);
        assert_eq!(keymap.sources(up, InputSet::SecondKeys), [Source::Key(Space)]);
        assert_eq!(keymap.sources(up, InputSet::Keys), [Source::Key(Up)]);
        assert_eq!(keymap.sources(jump, InputSet::Pad), [Source::Pad(PadInput::South)]);

        let other_game = Keymap { game: "hop", ..keymap };
        assert_eq!(other_game.sources(up, InputSet::SecondKeys), [Source::Key(W)]);
    }

    #[test]
    fn whatever_is_bound_can_be_saved_and_read_again() {
        let (mut keymap, [jump, up]) = keymap();
        keymap.bind(up, InputSet::Keys, Source::Key(Space));
        assert_eq!(keymap.sources(jump, InputSet::Keys), [Source::Key(Up)]);
        for input in PadInput::all() {
            keymap.bind(up, InputSet::Pad, Source::Pad(input));
            let saved = serde_json::to_string(&keymap.bindings).unwrap();
            assert_eq!(serde_json::from_str::<Vec<Binding>>(&saved).unwrap(), keymap.bindings);
        }
    }

    #[test]
    fn a_binding_that_was_typed_by_hand_works_or_says_why_not() {
        let (mut keymap, [jump, _]) = keymap();
        let typed = r#"[{"game": "Leap", "action": "jump ", "on": "keys", "inputs": [" w"]}]"#;
        keymap.bindings = serde_json::from_str(typed).unwrap();
        assert_eq!(keymap.sources(jump, InputSet::Keys), [Source::Key(W)]);
        let error = serde_json::from_str::<Vec<Binding>>(&typed.replace(" w", "Escape"));
        assert!(error.unwrap_err().to_string().contains("\"Escape\""));
    }
}
