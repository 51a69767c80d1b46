//! What a driver tells its front end.

use std::io;

use bitstep_arena::Fault;
use bitstep_core::Note;
use bitstep_net::{Invite, RoomNews};
use bitstep_replays::HandOver;

use crate::report::Report;

/// What [`Driver::poll_event`](crate::Driver::poll_event) returns.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// The rules are known. Online, the room is open or has admitted us.
    Entered,
    /// A match has begun.
    Started,
    /// A match has stopped, and its replay is closed.
    Ended(Box<Report>),
    /// A frame with this number has become final, and the rules logged these [notes](bitstep_core::note) in it.
    Notes(u32, Vec<Note>),
    /// An open seat has changed hands in the running match.
    HandOver(HandOver),
    /// News from the room.
    Room(RoomNews),
    /// The room has a new link, which is used from now on.
    Moved(Invite),
    /// An error page has begun to answer in place of the room server. Retries continue.
    LinkDead,
    /// Something has failed, and play goes on without it.
    Warning(Warning),
}

/// Something that has failed without stopping play.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The replay could not be begun.
    #[error("this match is not recorded: {0}")]
    NotRecorded(io::Error),
    /// The replay could not be written to its end.
    #[error("the recording {name} has stopped: {cause}")]
    #[non_exhaustive]
    RecordingStopped {
        /// The replay's name in the store.
        name: String,
        /// The error.
        cause: io::Error,
    },
    /// The rejoin token could not be saved.
    #[error("after a crash you could not come back to your seat: {0}")]
    TokenNotSaved(io::Error),
    /// Another machine computed another state, and the referee's match went on.
    #[error(
        "{name} computed another state at frame {frame}{}",
        replay.as_ref().map_or(String::new(), |it| format!("; {it} has the evidence"))
    )]
    #[non_exhaustive]
    Desync {
        /// The player on the other machine.
        name: String,
        /// The first frame that differed.
        frame: u32,
        /// The name of a replay that ends there, with both states.
        replay: Option<String>,
    },
    /// A seat's player has failed or left.
    #[error("seat {} is out at frame {}: {}", .0.seat, .0.frame, .0.reason)]
    SeatIsOut(Fault),
    /// The AI that played an open or absent seat has panicked, and the seat is now idle.
    #[error("seat {} is idle from frame {}: {}", .0.seat, .0.frame, .0.reason)]
    StandInFailed(Fault),
}
