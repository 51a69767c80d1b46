//! What local and online matches have in common.

use std::time::Duration;

use bitstep_core::{PackedInput, Setup, Simulation};
use bitstep_net::LinkKind;
use bitstep_replays::Ending;
use serde::Serialize;

use crate::failure::Failure;

/// Gives a seat's input for the frame after a state, which is due at a time.
pub type Ask<'a> = &'a mut dyn FnMut(u8, &Simulation, Duration) -> Option<PackedInput>;

/// Where frames come from, match after match.
pub trait Source: Send {
    /// Asks for the next match.
    fn set_ready(&mut self) -> Result<(), Failure>;
    /// After an error no further match can be played.
    fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Failure>;
    fn poll(&mut self) -> Option<Happening>;
    /// The running match, or the last one.
    fn frames(&self) -> Option<Frames<'_>>;
    fn is_online(&self) -> bool;
    fn connection(&self) -> Option<Connection>;
    fn quit(&mut self);
    /// Whether no match is running or about to, and no peer waits for a packet.
    fn is_idle(&self) -> bool;
}

pub enum Happening {
    News(String),
    Started {
        setup: Setup,
        names: Vec<String>,
        local_seats: Vec<u8>,
        start: Simulation,
    },
    /// The next final frame.
    Frame(Simulation),
    /// An ending with a detail is a match that did not go as agreed.
    Ended(Ending),
}

pub struct Frames<'a> {
    /// The newest, guesses included.
    pub current: &'a Simulation,
    /// When that was due.
    pub due: Duration,
    /// The newest that is final.
    pub settled: &'a Simulation,
}

#[derive(Clone, Copy, Serialize)]
pub struct Connection {
    pub link: LinkKind,
    pub rollbacks: u64,
    pub stalls: u64,
    pub rtt_ms: f64,
    /// How long the quietest peer has not been heard.
    #[serde(skip)]
    pub silence: Duration,
}
