//! What a driver is told when a match begins, local or online.

use std::collections::BTreeMap;

use bitstep_core::{Setup, Simulation};

pub struct MatchStart {
    pub setup: Setup,
    pub names: Vec<String>,
    /// The seats of this machine's lineup.
    pub local_seats: Vec<u8>,
    /// In a room: the name of each open seat's AI, in case this machine referees.
    pub stand_ins: Option<BTreeMap<u8, Option<String>>>,
    /// Frame 0, or the first frame of a part that is taken over.
    pub start: Simulation,
}
