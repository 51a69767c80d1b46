//! What local and online matches have in common.

use std::time::Duration;

use bitstep_core::{Setup, Simulation};

use crate::error::{Error, WrongMode};
use crate::local::LocalSource;
use crate::online::OnlineSource;
use crate::players::{Ask, Choice};

/// Where frames come from, match after match.
pub enum Source {
    Local(Box<LocalSource>),
    Online(Box<OnlineSource>),
}

impl Source {
    /// After an error no further match can be played.
    pub fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Error> {
        match self {
            Self::Local(local) => local.update(now, ask),
            Self::Online(source) => source.online.update(now, ask)?,
        }
        Ok(())
    }

    /// The next match's setup before its picks, and the seats that are played here, once those are known.
    pub fn next_match(&self) -> Option<(Setup, Vec<u8>)> {
        match self {
            Self::Local(local) => Some(local.next_match()),
            Self::Online(source) => source.online.next_match(),
        }
    }

    /// Submits a choice for each local seat. A local match then starts, and a room is told that we are ready.
    pub fn submit_choices(&mut self, choices: Vec<Choice>) -> Result<(), Error> {
        match self {
            Self::Local(local) => local.start(choices)?,
            Self::Online(source) => source.submit_choices(choices),
        }
        Ok(())
    }

    /// The newest frame of the running match or the last, guesses included, and when it was due.
    pub fn current(&self) -> Option<(&Simulation, Duration)> {
        match self {
            Self::Local(local) => local.current(),
            Self::Online(source) => Some(source.online.current_match()?.current()),
        }
    }

    pub fn quit(&mut self) {
        match self {
            Self::Local(local) => local.quit(),
            Self::Online(source) => source.online.quit(),
        }
    }

    /// Whether no match is running or about to, and no peer waits for a packet.
    pub fn is_idle(&self) -> bool {
        match self {
            Self::Local(local) => local.is_idle(),
            Self::Online(source) => source.online.is_idle(),
        }
    }

    pub fn online(&self) -> Option<&OnlineSource> {
        if let Self::Online(online) = self { Some(online) } else { None }
    }

    pub fn local_mut(&mut self) -> Result<&mut LocalSource, WrongMode> {
        if let Self::Local(local) = self { Ok(local) } else { Err(WrongMode::NotLocal) }
    }

    pub fn online_mut(&mut self) -> Result<&mut OnlineSource, WrongMode> {
        if let Self::Online(online) = self { Ok(online) } else { Err(WrongMode::NotInRoom) }
    }
}
