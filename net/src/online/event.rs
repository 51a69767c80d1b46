//! The events that a member gets from its room.

use std::collections::BTreeMap;

use bitstep_core::Simulation;
use bitstep_room::Invite;

use crate::lobby::RoomNews;

/// Something that has happened in a room. The runtime handles every variant.
#[derive(Debug)]
pub enum RoomEvent {
    /// The room is open, or has let this machine in. The rules are known from now on.
    Entered,
    /// The rejoin token has changed, and should be saved.
    TokenChanged,
    /// A match is about to begin. Inputs are asked for from the next update on.
    Started {
        /// The seats that are played here.
        local_seats: Vec<u8>,
        /// Frame 0.
        start: Simulation,
    },
    /// The next final frame. Even a machine that comes in late gets them from frame 1 on.
    Frame(Simulation),
    /// The match has stopped; its outcome says why.
    Ended,
    /// The host says that the room server has a new address, which is used from now on.
    Moved(Invite),
    /// An error page has begun to answer in place of the room server.
    LinkDead,
    /// News for the front end to show.
    News(RoomNews),
    /// In mid-match, this machine has taken an open seat or given it up. From now on, it plays these seats.
    LocalSeats(Vec<u8>),
    /// An open seat changes hands. This comes before the first frame that its new player decides.
    HandOver {
        /// The last frame before the change.
        frame: u32,
        seat: u8,
        /// The drop-in player who has the seat now; `None` for the referee's AI.
        name: Option<String>,
    },
    /// After a start from a snapshot: a final frame that is ahead of [`Frame`](Self::Frame), which
    /// repeats it once the earlier frames have been played.
    LiveFrame {
        frame: Simulation,
        /// Each seat that has changed hands so far, and its drop-in player; `None` for the AI.
        drop_ins: BTreeMap<u8, Option<String>>,
    },
}
