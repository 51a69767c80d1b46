use std::collections::VecDeque;

use crate::{FieldDiff, InputError, PackedInput, Simulation, diff_fields};

/// How many frames each rollback goes back.
const DEPTH: usize = 7;

/// Plays a match with a rollback at every frame, to find state that a snapshot does not restore.
pub struct SyncTest {
    live: Simulation,
    /// The latest frames: a snapshot of each, and its state's bytes when it was first played.
    past: VecDeque<(Simulation, Vec<u8>)>,
}

/// Why a [`SyncTest`] stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {
    /// The inputs are not of this game.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A frame came out otherwise the second time.
    #[error("after a rollback, frame {frame} came out differently{}", first_of(fields))]
    NotRestored {
        /// The first such frame.
        frame: u32,
        /// What differs: `a` is from the first time, and `b` from the second.
        fields: Vec<FieldDiff>,
    },
}

fn first_of(fields: &[FieldDiff]) -> String {
    fields.iter().take(3).map(|field| format!("; {field}")).collect()
}

impl SyncTest {
    /// Give it a `start` of its own, not a clone of one that is played elsewhere: clones share
    /// whatever the snapshot misses.
    pub fn new(start: Simulation) -> Self {
        Self { past: VecDeque::from([(start.clone(), start.state_bytes())]), live: start }
    }

    /// Plays one frame, goes back, and plays up to it again.
    pub fn step(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), SyncError> {
        self.live.step(inputs)?;
        if self.past.len() > DEPTH {
            self.past.pop_front();
        }
        self.past.push_back((self.live.clone(), self.live.state_bytes()));

        self.live = self.past[0].0.clone();
        for (snapshot, first_time) in &self.past {
            if snapshot.frame() > self.live.frame() {
                self.live.step(snapshot.inputs())?;
            }
            if self.live.state_bytes() != *first_time {
                let before = self.live.describe_state(first_time).unwrap_or_default();
                let fields = diff_fields("state", &before, &self.live.state_json());
                return Err(SyncError::NotRestored { frame: self.live.frame(), fields });
            }
        }
        Ok(())
    }
}
