//! All that the program prints. Results go to standard output, and the rest to standard error.

pub use bitstep_core::text::printable as plain;
use serde::Serialize;
use serde_json::json;

use crate::platform;

/// The most characters of an error that are shown. An error may quote a whole file.
const ERROR_LIMIT: usize = 700;

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints one result: `object` with `--json`, and otherwise `lines`.
    pub fn result(self, object: &impl Serialize, lines: &[String]) {
        if self.json {
            platform::print(&json!(object).to_string());
        } else {
            for line in lines {
                platform::print(&plain(line));
            }
        }
    }

    pub fn note(self, text: &str) {
        platform::log(&plain(text));
    }

    /// Prints the notes of a final frame.
    pub fn notes(self, frame: u32, notes: &[bitstep_core::Note]) {
        notes.iter().for_each(|note| self.note(&format!("frame {frame}: {note}")));
    }

    pub fn warning(self, text: &str) {
        self.note(&format!("warning: {text}"));
    }

    pub fn error(self, text: &str) {
        let short = shortened(text);
        self.note(&format!("error: {short}"));
        self.result(&json!({"error": short}), &[]);
    }
}

pub fn shortened(error: &str) -> String {
    let mut short: String = error.chars().take(ERROR_LIMIT).collect();
    if short.len() < error.len() {
        short.push_str("...");
    }
    short
}
