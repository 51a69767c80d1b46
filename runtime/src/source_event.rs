//! What passes between a driver and the source of its frames.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{FieldDiff, Reply, Rules, Setup, Simulation};
use bitstep_replays::HandOver;
use serde_json::Value;

use crate::ending::Ending;
use crate::event::Event;

/// Gives a seat's input for the frame after a state, which is due at a time.
pub type Ask<'a> = &'a mut dyn FnMut(u8, &Simulation, Duration) -> Reply;

pub enum SourceEvent {
    /// The rules are known, and a match can be asked for.
    Entered(Rules),
    /// The host has changed the game or its config.
    RulesChanged(Rules),
    Started(MatchStart),
    /// In mid-match, this machine has taken an open seat or given it up.
    LocalSeats(Vec<u8>),
    /// An open seat changes hands, and these are all the players' names now.
    HandOver(HandOver, Vec<String>),
    /// The next final frame.
    Frame(Simulation),
    /// A final frame that is ahead of those, after a start from a snapshot.
    LiveFrame {
        frame: Simulation,
        names: Vec<String>,
        /// Of the seats that have changed hands.
        guests: BTreeMap<u8, Option<String>>,
    },
    /// After a desync, the peer's state comes with it.
    Ended {
        ending: Ending,
        peers_state: Option<PeersState>,
    },
    /// For the front end, as it is.
    PassOn(Event),
}

/// What the other side of a desync computed.
pub enum PeersState {
    Whole(Value),
    /// Only where it differs from ours.
    Fields(Vec<FieldDiff>),
}

pub struct MatchStart {
    pub setup: Setup,
    pub names: Vec<String>,
    /// Those of this machine's lineup.
    pub local_seats: Vec<u8>,
    /// The open seats that an AI plays here while no guest has them, each with the AI's name.
    pub stand_ins: Vec<(u8, Option<String>)>,
    /// Frame 0, or the first frame of a part that is taken over.
    pub start: Simulation,
}
