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

    pub fn warning(self, text: &str) {
        self.note(&format!("warning: {text}"));
    }

    pub fn error(self, text: &str) {
        self.error_with(json!({}), text);
    }

    /// An error whose JSON form is `object` with the key `error` added.
    pub fn error_with(self, mut object: serde_json::Value, text: &str) {
        let short = shortened(text);
        self.note(&format!("error: {short}"));
        object["error"] = short.into();
        self.result(&object, &[]);
    }
}

pub fn shortened(error: &str) -> String {
    let mut short: String = error.chars().take(ERROR_LIMIT).collect();
    if short.len() < error.len() {
        short.push_str("...");
    }
    short
}
