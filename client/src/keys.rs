//! Keys, which are known by their places on a US keyboard, whatever is printed on them.

use std::collections::BTreeMap;

use macroquad::input::KeyCode::{self, *};
use serde::{Deserialize, Serialize};

/// The keys whose symbols differ between layouts, row by row.
pub const ROWS: [&[KeyCode]; 4] = [
    &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal],
    &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket],
    &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe],
    &[Z, X, C, V, B, N, M, Comma, Period, Slash],
];
const US_SYMBOLS: [&str; 4] = ["1234567890-=", "QWERTYUIOP[]", "ASDFGHJKL;'", "ZXCVBNM,./"];
/// The others that can be rebound. Esc cannot, so there is always a way to the menu.
const NAMED: [KeyCode; 23] = [
    Up,
    Down,
    Left,
    Right,
    Space,
    Enter,
    Tab,
    Backspace,
    LeftShift,
    RightShift,
    LeftControl,
    RightControl,
    Kp0,
    Kp1,
    Kp2,
    Kp3,
    Kp4,
    Kp5,
    Kp6,
    Kp7,
    Kp8,
    Kp9,
    KpEnter,
];

/// What a US keyboard prints on a key of the [`ROWS`].
pub fn us_symbol(key: KeyCode) -> Option<char> {
    let mut rows = ROWS.iter().zip(US_SYMBOLS);
    rows.find_map(|(row, symbols)| symbols.chars().nth(row.iter().position(|it| *it == key)?))
}

pub fn can_be_rebound(key: KeyCode) -> bool {
    us_symbol(key).is_some() || NAMED.contains(&key)
}

/// As in the settings file.
pub fn name_of(key: KeyCode) -> String {
    format!("{key:?}")
}

fn named(name: &str) -> Option<KeyCode> {
    let mut all = ROWS.into_iter().flatten().chain(&NAMED).copied();
    all.find(|key| name_of(*key).eq_ignore_ascii_case(name.trim()))
}

/// For each key of a game that the player has moved, the key that now does its job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>", into = "BTreeMap<String, String>")]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub usual: KeyCode,
    pub chosen: KeyCode,
}

impl Bindings {
    pub fn all(&self) -> &[Binding] {
        &self.0
    }

    /// The key to press for what a game calls `usual`.
    pub fn chosen_for(&self, usual: KeyCode) -> KeyCode {
        self.0.iter().find(|it| it.usual == usual).map_or(usual, |it| it.chosen)
    }

    /// What a game is told when this key is pressed.
    pub fn usual_for(&self, pressed: KeyCode) -> KeyCode {
        self.0.iter().find(|it| it.chosen == pressed).map_or(pressed, |it| it.usual)
    }

    /// Two keys trade jobs, so that no job is left without a key.
    pub fn swap(&mut self, a: KeyCode, b: KeyCode) {
        let moved = [(self.usual_for(a), b), (self.usual_for(b), a)];
        for (usual, chosen) in moved {
            self.0.retain(|it| it.usual != usual);
            if usual != chosen {
                self.0.push(Binding { usual, chosen });
            }
        }
    }
}

impl TryFrom<BTreeMap<String, String>> for Bindings {
    type Error = String;

    fn try_from(names: BTreeMap<String, String>) -> Result<Self, String> {
        let key = |name: &str| named(name).ok_or(format!("no key that can be moved is {name:?}"));
        let mut bindings = Self::default();
        for (usual, chosen) in &names {
            bindings.swap(bindings.chosen_for(key(usual)?), key(chosen)?);
        }
        Ok(bindings)
    }
}

impl From<Bindings> for BTreeMap<String, String> {
    fn from(bindings: Bindings) -> Self {
        bindings.0.iter().map(|it| (name_of(it.usual), name_of(it.chosen))).collect()
    }
}

#[test]
fn every_job_keeps_one_key_through_any_swaps_and_through_a_file() {
    let mut bindings = Bindings::default();
    for (a, b) in [(W, I), (I, Space), (A, A), (W, Up)] {
        bindings.swap(a, b);
    }
    let saved: Bindings = serde_json::from_value(serde_json::json!(bindings)).unwrap();
    for bindings in [bindings, saved] {
        let chosen = [W, I, Space, Up, A].map(|usual| bindings.chosen_for(usual));
        assert_eq!(chosen, [Space, Up, I, W, A]);
        assert_eq!(chosen.map(|key| bindings.usual_for(key)), [W, I, Space, Up, A]);
    }
    let by_hand: Bindings = serde_json::from_str(r#"{"space": " f"}"#).unwrap();
    assert_eq!([Space, F].map(|usual| by_hand.chosen_for(usual)), [F, Space]);
    assert!(serde_json::from_str::<Bindings>(r#"{"Escape": "Q"}"#).is_err());
}
