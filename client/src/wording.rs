//! Messages for the runtime's errors and warnings, where its own wording does not fit. Those for a
//! terminal mention flags, and those for a window do not.

use bitstep_core::text::capitalised;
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

/// `names` are the players' names, by seat.
pub fn warning_for_screen(warning: &Warning, names: &[String]) -> String {
    match warning {
        Warning::SeatIsOut(fault) => {
            let name = names.get(usize::from(fault.seat)).map_or("A player", String::as_str);
            format!("{name} is out of the match.")
        }
        _ => warning.to_string(),
    }
}

/// Such as "Ann, Bob and 3 more".
pub fn some_of(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// Display names: an AI is named by its level, and seats with the same name get their number, from 1.
pub fn names_for_screen(names: &[String]) -> Vec<String> {
    let for_screen = |(seat, name): (usize, &String)| {
        let plain = match name.strip_prefix("ai:") {
            Some(level) => capitalised(level),
            None if name == "ai" || name.starts_with("ai (") => name.replacen("ai", "AI", 1),
            None => name.clone(),
        };
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        if is_shared { format!("{plain} {}", seat + 1) } else { plain }
    };
    names.iter().enumerate().map(for_screen).collect()
}

#[test]
fn no_two_seats_look_alike() {
    let names = ["Юля", "ai:expert", "ai:easy", "ai:expert"].map(str::to_owned);
    assert_eq!(names_for_screen(&names), ["Юля", "Expert 2", "Easy", "Expert 4"]);
    assert_eq!(names_for_screen(&["ai", "ai (2)"].map(str::to_owned)), ["AI", "AI (2)"]);
}
