//! Parses the output of a tunnel's program for links and errors.

use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use bitstep_net::ServerUrl;

/// The longest line, in bytes. A longer one is read in pieces.
const LINE_LIMIT: u64 = 4096;
const QUEUED_LINES: usize = 64;
/// The most characters of a line that are quoted.
const QUOTE_LIMIT: usize = 160;

const COMPLAINTS: [&str; 9] =
    [" err ", "error", "fail", "denied", "refused", "timed out", "could not", "unable", "invalid"];

/// Reads a pipe's lines on a thread until it closes, stripping ANSI colours.
pub fn read_lines(pipe: PipeReader) -> io::Result<Receiver<String>> {
    let (sender, lines) = sync_channel(QUEUED_LINES);
    thread::Builder::new().spawn(move || {
        let mut pipe = BufReader::new(pipe);
        let mut bytes = Vec::new();
        while let Ok(1..) = pipe.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut bytes) {
            let text = String::from_utf8_lossy(&bytes);
            let line = anstream::adapter::strip_str(&text).to_string();
            if sender.send(line.trim().to_owned()).is_err() {
                break;
            }
            bytes.clear();
        }
    })?;
    Ok(lines)
}

pub fn links(line: &str) -> impl Iterator<Item = ServerUrl> {
    let ends_link = |letter: char| !letter.is_ascii_graphic() || "\"',|<>".contains(letter);
    line.split(ends_link).filter_map(|word| {
        let start = word.find("https://").or(word.find("http://"))?;
        word[start..].parse().ok()
    })
}

/// Keeps the line that best says why a program failed: its last error, or else its last line.
#[derive(Default)]
pub struct LastWords {
    complaint: Option<String>,
    line: Option<String>,
}

impl LastWords {
    pub fn hear(&mut self, line: &str) {
        let lower_case = line.to_ascii_lowercase();
        let has_words = line.contains(|letter: char| letter.is_ascii_alphanumeric());
        // cloudflared's info and warning lines mention harmless errors.
        let is_news = line.contains(" INF ") || line.contains(" WRN ");
        if !has_words || is_news {
            return;
        }
        if COMPLAINTS.iter().any(|word| lower_case.contains(word)) {
            self.complaint = Some(shortened(line));
        } else {
            self.line = Some(shortened(line));
        }
    }

    pub fn quote(&self) -> Option<&str> {
        self.complaint.as_deref().or(self.line.as_deref())
    }
}

/// Extracts the message from a line. cloudflared starts with a timestamp, and puts the cause in `error="…"`.
fn shortened(line: &str) -> String {
    let message = line.split_once(" ERR ").map_or(line, |(_, message)| message);
    let cause = message.split_once("error=\"").and_then(|(_, rest)| rest.split_once('"'));
    let quote = cause.map_or(message, |(cause, _)| cause);
    quote.trim_end_matches('.').chars().take(QUOTE_LIMIT).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_found_in_boxes_colours_and_json() {
        let line = "| https://a-b.example.com | \u{1b}[7mhttp://c.example:81/\u{1b}[0m \
                    {\"url\":\"https://d.example\"} url=https://e.example.";
        let found: Vec<_> = links(line).map(|url| url.to_string()).collect();
        let expected = [
            "https://a-b.example.com",
            "http://c.example:81",
            "https://d.example",
            "https://e.example",
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn the_complaint_is_quoted_and_not_what_follows_it() {
        let mut words = LastWords::default();
        for line in [
            "2026-01-01T00:00:00Z ERR Unable to connect error=\"dial tcp: i/o timeout\" event=0",
            "2026-01-01T00:00:01Z INF Retrying connection after an error in up to 2s",
            "█▀▀▀█ ▄ █▀▀▀█",
            "Goodbye",
        ] {
            words.hear(line);
        }
        assert_eq!(words.quote(), Some("dial tcp: i/o timeout"));
    }
}
