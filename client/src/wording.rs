//! The words for what the runtime reports as typed values, where its own English will not do.
//! A terminal is told of flags, and a screen is not.

use bitstep_net::OnlineError;
use bitstep_runtime::{Error, LineupError, Warning};

pub fn for_terminal(error: &LineupError) -> String {
    match error {
        LineupError::RemoteInLocalMatch => {
            "an `open` or `remote` seat needs the `host` command".to_owned()
        }
        LineupError::TooManyPeople { most: 0, .. } => {
            "a `human` seat needs a window: drop --headless".to_owned()
        }
        LineupError::TooManyPeople { .. } => format!("{error}; for more use `host`"),
        _ => error.to_string(),
    }
}

pub fn for_screen(error: &Error) -> String {
    match error {
        Error::Online(OnlineError::Full) => "the room is full".to_owned(),
        Error::Online(OnlineError::NoWebRtc) => {
            "WebRTC could not connect, and the relay is ruled out".to_owned()
        }
        _ => error.to_string(),
    }
}

/// `names` are the players', by seat.
pub fn warning_for_screen(warning: &Warning, names: &[String]) -> String {
    match warning {
        Warning::SeatIsOut(fault) => {
            let name = names.get(usize::from(fault.seat)).map_or("A player", String::as_str);
            format!("{name} is out of the match.")
        }
        _ => warning.to_string(),
    }
}
