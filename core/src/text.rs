//! Helpers for displayed and typed text. Game rules need none of them.

use serde_json::Value;

/// Whether a character is a terminal control code or a bidirectional text control.
pub fn is_unsafe(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with each [unsafe](is_unsafe) character shown as `\u{fffd}`, for printing.
pub fn printable(text: &str) -> String {
    text.replace(is_unsafe, "\u{fffd}")
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// Capitalises an error message and ends it with a full stop.
pub fn sentence(error: &str) -> String {
    let stop = if error.ends_with(['.', '?']) { "" } else { "." };
    capitalised(error) + stop
}

/// Trims and lower-cases every string and key in a config or a pick, to match how games name
/// things.
pub fn in_lower_case(typed: &Value) -> Value {
    let lower = |word: &str| word.trim().to_lowercase();
    match typed {
        Value::String(word) => lower(word).into(),
        Value::Array(items) => items.iter().map(in_lower_case).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (lower(key), in_lower_case(value))).collect()
        }
        other => other.clone(),
    }
}
