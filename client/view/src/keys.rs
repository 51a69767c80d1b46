//! Keys, which are named by their positions on a US keyboard, whatever is printed on them.

use macroquad::input::KeyCode::{self, *};

/// The keys whose symbols differ between layouts, row by row.
pub const ROWS: [&[KeyCode]; 4] = [
    &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal],
    &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket],
    &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe],
    &[Z, X, C, V, B, N, M, Comma, Period, Slash],
];
const US_SYMBOLS: [&str; 4] = ["1234567890-=", "QWERTYUIOP[]", "ASDFGHJKL;'", "ZXCVBNM,./"];
/// The other keys that can be rebound. Esc cannot, so there is always a way to the menu.
const NAMED: [KeyCode; 36] = [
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
    KpAdd,
    KpSubtract,
    KpMultiply,
    KpDivide,
    KpDecimal,
    Backslash,
    GraveAccent,
    PageUp,
    PageDown,
    Home,
    End,
    Insert,
    Delete,
];

/// What a US keyboard prints on a key of the [`ROWS`].
pub fn us_symbol(key: KeyCode) -> Option<char> {
    let mut rows = ROWS.iter().zip(US_SYMBOLS);
    rows.find_map(|(row, symbols)| symbols.chars().nth(row.iter().position(|it| *it == key)?))
}

pub fn can_be_rebound(key: KeyCode) -> bool {
    us_symbol(key).is_some() || NAMED.contains(&key)
}

/// A key's name in the settings file.
pub fn name_of(key: KeyCode) -> String {
    format!("{key:?}")
}

/// A key's name on the screen, if it is not one of the [`ROWS`].
pub fn label_of(key: KeyCode) -> String {
    let name = match key {
        Backslash => return "\\".to_owned(),
        GraveAccent => return "`".to_owned(),
        _ => name_of(key).replace("Kp", "Keypad").replace("Control", "Ctrl"),
    };
    let mut label = String::new();
    for letter in name.chars() {
        if label.ends_with(char::is_lowercase) && !letter.is_lowercase() {
            label.push(' ');
        }
        label.push(letter);
    }
    label
}

#[test]
fn a_key_is_labelled_in_words() {
    assert_eq!(
        [Kp8, LeftControl, PageUp, F5].map(label_of),
        ["Keypad 8", "Left Ctrl", "Page Up", "F5"]
    );
}

pub fn named(name: &str) -> Option<KeyCode> {
    let mut all = ROWS.into_iter().flatten().chain(&NAMED).copied();
    all.find(|key| name_of(*key).eq_ignore_ascii_case(name.trim()))
}
