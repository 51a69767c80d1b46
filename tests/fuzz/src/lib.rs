//! What the fuzz targets share.
//!
//! Random bytes would hardly ever pass a checksum or fit the state of a running match. So each
//! target makes real messages, and its input is a list of edits to them. An edit may also replace
//! a message whole.

use arbitrary::Arbitrary;
use bitstep_core::{Registry, Setup};
use serde_json::json;

/// A change to one of a series of messages.
#[derive(Arbitrary, Debug)]
pub struct Edit {
    /// The message's index in the series.
    message: u8,
    at: u16,
    /// Below 128, the inserted bytes overwrite. 255 removes everything from `at` on. Any other
    /// value removes `removed - 128` bytes.
    removed: u8,
    inserted: Vec<u8>,
}

/// Applies the edits that are addressed to message `number`.
pub fn edited(mut bytes: Vec<u8>, number: usize, edits: &[Edit]) -> Vec<u8> {
    for edit in edits.iter().filter(|edit| usize::from(edit.message) == number) {
        let at = usize::from(edit.at) % (bytes.len() + 1);
        let removed = match edit.removed {
            0..128 => edit.inserted.len(),
            255 => bytes.len(),
            count => usize::from(count - 128),
        };
        bytes.splice(at..bytes.len().min(at + removed), edit.inserted.iter().copied());
    }
    bytes
}

/// The games of the targets.
pub fn games() -> Registry {
    let toys = bitstep_toy::registry().with(<bitstep_toy::meadow::Meadow>::rules());
    toys.with(bitstep_games::hockey::rules()).with(bitstep_games::saucers::rules())
}

/// A short match.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Match {
    Cards,
    CardsInTurns,
    Hockey,
    Saucers,
    /// Its state is sent in two pieces, and is stored compressed.
    Meadow,
}

impl Match {
    /// The match's setup, for two seats.
    pub fn setup(self, frames: u32) -> Setup {
        let (game, config) = match self {
            Self::Cards => ("cards", json!({"seats": 2, "frames": frames})),
            Self::CardsInTurns => ("cards", json!({"seats": 2, "frames": frames, "turns": true})),
            Self::Hockey => ("hockey", json!({"max_frames": frames})),
            Self::Saucers => ("saucers", json!({"max_frames": frames, "team_size": 2})),
            Self::Meadow => ("meadow", json!({"frames": frames, "bytes": 5000})),
        };
        games().latest(game).expect("a game").setup(&config, 1).expect("a legal config")
    }
}
