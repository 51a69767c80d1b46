//! All that the program prints. Results go to standard output, and the rest to standard error.
//!
//! A failed write is let pass: a closed pipe must not end a match.

use std::io::{Write, stderr, stdout};

use serde::Serialize;
use serde_json::json;

/// The most characters of an error that are shown; it may quote a whole file.
const ERROR_LIMIT: usize = 700;

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// One result: the object for programs, or the lines for people.
    pub fn result(self, object: &impl Serialize, lines: &[String]) {
        if self.json {
            drop(writeln!(stdout(), "{}", json!(object)));
        } else {
            lines.iter().for_each(|line| drop(writeln!(stdout(), "{}", plain(line))));
        }
    }

    pub fn note(self, text: &str) {
        drop(writeln!(stderr(), "{}", plain(text)));
    }

    pub fn warning(self, text: &str) {
        self.note(&format!("warning: {text}"));
    }

    pub fn error(self, text: &str) {
        self.error_with(json!({}), text);
    }

    /// An error whose JSON form is `object` with the key `error` added.
    pub fn error_with(self, mut object: serde_json::Value, text: &str) {
        let mut short: String = text.chars().take(ERROR_LIMIT).collect();
        if short.len() < text.len() {
            short.push_str("...");
        }
        self.note(&format!("error: {short}"));
        object["error"] = short.into();
        self.result(&object, &[]);
    }
}

/// Names and file contents come from other people, so nothing in them may steer the terminal.
fn plain(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}
