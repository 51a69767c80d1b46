//! A frame's checksum and running hash.

use crate::any_game::AnyGame;
use crate::codec::with_hashes;
use crate::{Checksum, PackedInput};

#[derive(Clone, Copy)]
pub struct Hashes {
    pub checksum: Checksum,
    pub history: Checksum,
    /// The previous frame's running hash. A peer needs it to recompute `history` from the state.
    pub earlier_history: Checksum,
}

impl Hashes {
    pub fn of_start(game: &dyn AnyGame) -> Self {
        let checksum = checksum_of(game);
        Self { checksum, history: checksum, earlier_history: checksum }
    }

    #[inline]
    pub fn after(
        earlier_history: Checksum,
        inputs: &[Option<PackedInput>],
        game: &dyn AnyGame,
    ) -> Self {
        let checksum = checksum_of(game);
        Self { checksum, history: running_hash(earlier_history, inputs, checksum), earlier_history }
    }
}

fn checksum_of(game: &dyn AnyGame) -> Checksum {
    Checksum::of_written(|bytes| with_hashes(|| game.append_state(bytes)))
}

/// The running hash after one more frame. Replays store it, so these bytes are part of their format.
fn running_hash(previous: Checksum, inputs: &[Option<PackedInput>], state: Checksum) -> Checksum {
    Checksum::of_written(|bytes| {
        bytes.extend(previous.0.to_le_bytes());
        for input in inputs {
            match input {
                None => bytes.push(0),
                Some(input) => {
                    let input = input.bytes();
                    bytes.push(1);
                    bytes.extend_from_slice(&(input.len() as u64).to_le_bytes());
                    bytes.extend_from_slice(input);
                }
            }
        }
        bytes.extend(state.0.to_le_bytes());
    })
}
