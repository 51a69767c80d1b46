//! What a bot can do wrong.

use std::time::Duration;

use bitstep_core::InputError;

use super::pipes::LINE_LIMIT;

/// The most characters of a bot's own text that are quoted.
const QUOTE_LIMIT: usize = 160;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("timeout: no answer to the start message within {} ms", .0.as_millis())]
    NoHello(Duration),
    #[error("timeout: no answer within {} ms", .0.as_millis())]
    NoAnswer(Duration),
    #[error("timeout: too slow, it has used the {} ms that it has for a match", .0.as_millis())]
    OutOfTime(Duration),
    /// With its status, and the last line of its log.
    #[error("it exited ({0}){last}", last = .1.as_ref().map(|it| format!(": {it}")).unwrap_or_default())]
    Exited(String, Option<String>),
    #[error("it closed its standard output")]
    Closed,
    #[error("it wrote a line longer than {LINE_LIMIT} bytes")]
    EndlessLine,
    #[error("stray output, where a JSON object was due: `{0}`")]
    Stray(String),
    #[error("its answer is not valid JSON ({0}): `{1}`")]
    NotJson(String, String),
    #[error("its answer lacks the field `{0}`: `{1}`")]
    Missing(&'static str, String),
    #[error("it answered with frame {0}, where frame {1} was asked")]
    WrongFrame(String, u32),
    #[error("a bad field in its input: {0}")]
    BadInput(String),
}

impl From<InputError> for Problem {
    fn from(error: InputError) -> Self {
        Self::BadInput(match error {
            InputError::TooLong(..) => "a list is longer than this seat has use for".to_owned(),
            error => quote(error.to_string().as_bytes()),
        })
    }
}

pub fn quote(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let mut characters = text.trim().chars();
    let start: String = characters.by_ref().take(QUOTE_LIMIT).collect();
    crate::plain_text(&start) + if characters.next().is_some() { "..." } else { "" }
}
