//! A match's result, as members tell each other of it.

use bitstep_core::{Fixed, Setup, Simulation};
use serde::{Deserialize, Serialize};

use super::text::clean_name;

/// How a match stood when it stopped. It reaches those who have missed its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// Tells it from the room's other matches.
    pub seed: u64,
    /// How long it lasted.
    pub frames: u32,
    /// Who had each seat at the end, as plain text.
    pub names: Vec<String>,
    /// By seat.
    pub scores: Vec<Fixed>,
    /// Whether the game reached its end.
    pub finished: bool,
    /// The seat that won, if one did.
    pub winner: Option<u8>,
    /// By seat: how many seats are ahead of it.
    pub(crate) places: Vec<u8>,
}

impl MatchResult {
    pub(crate) fn new(setup: &Setup, names: Vec<String>, last: &Simulation) -> Self {
        let standing = last.standing();
        Self {
            seed: setup.seed,
            frames: last.frame(),
            names,
            finished: standing.finished,
            winner: standing.winner(),
            scores: standing.scores,
            places: standing.places,
        }
    }

    /// Whether this is of the same match as `other`, from one who saw more of it.
    pub(crate) fn completes(&self, other: &Self) -> bool {
        self.seed == other.seed && !other.finished && (self.finished || self.frames > other.frames)
    }

    /// One from another machine, if it makes sense.
    pub(crate) fn checked(mut self) -> Option<Self> {
        let seats = self.names.len();
        let fits = seats <= usize::from(u8::MAX)
            && self.scores.len() == seats
            && self.places.len() == seats
            && self.winner.is_none_or(|seat| usize::from(seat) < seats);
        for name in &mut self.names {
            *name = clean_name(name);
        }
        fits.then_some(self)
    }
}
