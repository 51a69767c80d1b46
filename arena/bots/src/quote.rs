//! Quoting a bot's own text in a message.

use bitstep_core::text::printable;

/// The most characters that are quoted.
const QUOTE_LIMIT: usize = 160;

/// The start of a line, made safe to print.
pub fn quote(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let mut characters = text.trim().chars();
    let start: String = characters.by_ref().take(QUOTE_LIMIT).collect();
    let mut quoted = printable(&start);
    if characters.next().is_some() {
        quoted.push_str("...");
    }
    quoted
}
