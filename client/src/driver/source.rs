//! What local and online matches have in common.

use std::time::Duration;

use bitstep_core::{Reply, Rules, Setup, Simulation};
use bitstep_net::Invite;
use bitstep_replays::Ending;
use serde_json::Value;

use super::players::Choice;
use super::{Invitation, LocalSource, OnlineSource};
use crate::failure::Failure;

/// Gives a seat's input for the frame after a state, which is due at a time.
pub type Ask<'a> = &'a mut dyn FnMut(u8, &Simulation, Duration) -> Reply;

/// Where frames come from, match after match.
pub enum Source {
    Local(Box<LocalSource>),
    Online(Box<OnlineSource>),
}

pub enum Happening {
    /// The rules are known, and a match can be asked for.
    Entered(Rules),
    /// A host's invite works, has changed, or is being waited for.
    Invitation(Invitation),
    /// A guest's room has a new link.
    Moved(Invite),
    News(String),
    /// For the terminal only. A window shows the same from the room's state.
    Note(String),
    Warning(String),
    Started {
        setup: Setup,
        names: Vec<String>,
        local_seats: Vec<u8>,
        start: Simulation,
    },
    /// The next final frame.
    Frame(Simulation),
    /// An ending with a detail is a match that did not go as agreed. After a desync, the peer's
    /// state comes with it.
    Ended(Ending, Option<Value>),
}

impl Source {
    /// After an error no further match can be played.
    pub fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Failure> {
        match self {
            Self::Local(local) => local.update(now, ask),
            Self::Online(online) => online.update(now, ask),
        }
    }

    /// The next match before its picks, and the seats that are played here; once those are known.
    pub(super) fn next_match(&self) -> Option<(Setup, Vec<u8>)> {
        match self {
            Self::Local(local) => {
                Some((local.next.clone(), (0..).take(local.next.picks.len()).collect()))
            }
            Self::Online(source) => source.online.next_match(),
        }
    }

    /// Lets that match start, with a choice for each of those seats.
    pub(super) fn set_ready(&mut self, choices: Vec<Choice>) -> Result<(), Failure> {
        match self {
            Self::Local(local) => return local.start(choices),
            Self::Online(source) => source.set_ready(choices),
        }
        Ok(())
    }

    pub fn poll(&mut self) -> Option<Happening> {
        match self {
            Self::Local(local) => local.poll(),
            Self::Online(online) => online.poll(),
        }
    }

    /// The newest frame of the running match or the last, guesses included, and when it was due.
    pub fn current(&self) -> Option<(&Simulation, Duration)> {
        match self {
            Self::Local(local) => local.current(),
            Self::Online(source) => Some(source.online.game()?.current()),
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
            Self::Local(local) => !local.is_running,
            Self::Online(source) => source.online.is_idle(),
        }
    }

    pub fn online(&self) -> Option<&OnlineSource> {
        if let Self::Online(online) = self { Some(online) } else { None }
    }
}
