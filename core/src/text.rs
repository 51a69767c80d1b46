//! Other people's text, made harmless for a terminal or a screen.

/// Whether a character could steer a terminal, or turn the rest of a line round.
pub fn is_unsafe(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with each [unsafe](is_unsafe) character shown as `\u{fffd}`, for printing.
pub fn printable(text: &str) -> String {
    text.replace(is_unsafe, "\u{fffd}")
}
