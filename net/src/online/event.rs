//! What a member hears from its room.

use std::collections::BTreeMap;

use bitstep_core::Simulation;
use bitstep_room::Invite;

use crate::lobby::RoomNews;

/// What [`Online::poll_event`](crate::Online::poll_event) gives.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// The room is open, or has taken us in. From now on [`Online::rules`](crate::Online::rules) is known.
    Entered,
    /// [`Online::token`](crate::Online::token) should be saved again.
    TicketChanged,
    /// The [`Room`](Self::Room) event before it, in English.
    News(String),
    /// The same, for something that may spoil a match.
    Warning(String),
    /// A match is about to begin. Inputs are asked for from the next update on.
    Started {
        /// The seats that are played here. A host's include the open ones.
        local_seats: Vec<u8>,
        /// Frame 0.
        start: Simulation,
    },
    /// The next final frame, from frame 1 on even for one who comes in late.
    Frame(Simulation),
    /// The match has stopped; [`Online::current_match`](crate::Online::current_match) says why.
    Ended,
    /// The host says that the room's server has a new address, which is used from now on.
    Moved(Invite),
    /// News from the room, for the front end to word.
    Room(RoomNews),
    /// In mid-match, this machine has taken an open seat or given it up. Inputs are asked for these
    /// seats from now on.
    LocalSeats(Vec<u8>),
    /// An open seat changes hands. This comes before the first frame that its new player decides.
    #[non_exhaustive]
    HandOver {
        /// The last frame before the change.
        frame: u32,
        /// Which seat.
        seat: u8,
        /// The guest who plays it now; `None` for the host's AI.
        name: Option<String>,
    },
    /// After [a start from a snapshot](crate::Profile::starts_from_snapshot): a final frame that is
    /// ahead of [`Frame`](Self::Frame), which gives it again once it has caught up.
    #[non_exhaustive]
    LiveFrame {
        /// The frame.
        frame: Simulation,
        /// Each seat that has changed hands so far, and its guest at that frame; `None` for the AI.
        guests: BTreeMap<u8, Option<String>>,
    },
}
