//! How a command ends.

use std::process::ExitCode;

use bitstep_net::OnlineError;
use bitstep_replays::ReplayError;

use crate::output::Output;

/// The exit status. Of several, the greatest is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A difference, a failed check, or a match that was broken off or never began.
    Failed = 1,
    /// Wrong usage, or a file that cannot be read.
    Unusable = 2,
}

impl Status {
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

    pub fn report(self, out: Output) -> Status {
        out.error(&self.message);
        self.status
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        // These errors already quote their causes.
        if let Some(online) = error.downcast_ref::<OnlineError>() {
            let is_ours = matches!(online, OnlineError::Session(_) | OnlineError::Setup(_));
            let status = if is_ours { Status::Unusable } else { Status::Failed };
            return Self { status, message: online.to_string() };
        }
        Self { status: Status::Unusable, message: format!("{error:#}") }
    }
}
