//! What a driver is told when a match begins, local or online.

use bitstep_core::{Setup, Simulation};

pub struct MatchStart {
    pub setup: Setup,
    pub names: Vec<String>,
    /// The seats of this machine's lineup.
    pub local_seats: Vec<u8>,
    /// The open seats that an AI plays here while no guest has them, each with the AI's name.
    pub stand_ins: Vec<(u8, Option<String>)>,
    /// Frame 0, or the first frame of a part that is taken over.
    pub start: Simulation,
}
