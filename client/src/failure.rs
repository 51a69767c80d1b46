//! A command's exit status and errors.

use std::process::ExitCode;

use bitstep_net::OnlineError;
use bitstep_replays::ReplayError;
use bitstep_runtime::{Ending, Error, LineupError};

use crate::output::Output;
use crate::wording;

/// The exit status. If several apply, the greatest is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A difference, a failed check, or a match that was broken off or never began.
    Failed = 1,
    /// Wrong usage, or a file that cannot be read.
    Unusable = 2,
}

impl Status {
    /// `after_quit` is the status to use if this machine quit the match.
    pub fn of_ending(ending: &Ending, after_quit: Self) -> Self {
        match ending {
            Ending::Quit => after_quit,
            _ if ending.is_as_agreed() => Self::Success,
            _ => Self::Failed,
        }
    }

    /// Failing to enter a room is `Failed`. A match that cannot be played is `Unusable`.
    fn of_online(error: &OnlineError) -> Self {
        match error {
            OnlineError::Session(_) | OnlineError::Setup(_) => Self::Unusable,
            _ => Self::Failed,
        }
    }

    fn of_replay(error: &ReplayError) -> Self {
        if error.frame().is_some() { Self::Failed } else { Self::Unusable }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// An error that ends a command.
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn failed(message: impl ToString) -> Self {
        Self { status: Status::Failed, message: message.to_string() }
    }

    pub fn of_replay(name: &dyn std::fmt::Display, error: &ReplayError) -> Self {
        Self { status: Status::of_replay(error), message: format!("{name}: {error}") }
    }

    pub fn of_runtime(error: &Error) -> Self {
        let status = match error {
            Error::Online(error) => Status::of_online(error),
            _ => Status::Unusable,
        };
        Self { status, message: error.to_string() }
    }

    pub fn report(self, out: Output) -> Status {
        out.error(&self.message);
        self.status
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        // These errors' messages already include their causes.
        if let Some(error) = error.downcast_ref::<OnlineError>() {
            return Self { status: Status::of_online(error), message: error.to_string() };
        }
        if let Some(error) = error.downcast_ref::<Error>() {
            return Self::of_runtime(error);
        }
        if let Some(error) = error.downcast_ref::<LineupError>() {
            return Self { status: Status::Unusable, message: wording::for_terminal(error) };
        }
        Self { status: Status::Unusable, message: format!("{error:#}") }
    }
}
