//! A test for state that a rollback does not restore.

use std::collections::VecDeque;

use crate::trace::{self, Overflow};
use crate::{FieldDiff, InputError, PackedInput, Simulation, diff_state_texts};

/// How many frames each rollback goes back.
const DEPTH: usize = 7;

/// Plays a match with a rollback at every frame, to find state that a snapshot does not restore.
pub struct SyncTest {
    live: Simulation,
    /// The latest frames, oldest first. Never empty.
    past: VecDeque<PastFrame>,
}

/// A frame as it was when it was first played.
struct PastFrame {
    snapshot: Simulation,
    /// Kept apart from the snapshot, whose state a later step could reach through a shared pointer.
    state_bytes: Vec<u8>,
}

impl PastFrame {
    fn of(simulation: &Simulation) -> Self {
        Self { snapshot: simulation.clone(), state_bytes: simulation.state_bytes() }
    }
}

/// Why a [`SyncTest`] stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {
    /// The inputs are invalid for this game.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A number wrapped. Only a traced build notices.
    #[error("in frame {frame}, {overflow}")]
    Overflow {
        /// The frame that was being computed.
        frame: u32,
        /// The first operation that wrapped.
        overflow: Box<Overflow>,
    },
    /// A frame differed when it was resimulated.
    #[error("after a rollback, frame {frame} came out differently{}", first_few(fields))]
    NotRestored {
        /// The first such frame.
        frame: u32,
        /// What differs: `a` is from the first time, and `b` from the second.
        fields: Vec<FieldDiff>,
    },
}

fn first_few(fields: &[FieldDiff]) -> String {
    fields.iter().take(3).map(|field| format!("; {field}")).collect()
}

impl SyncTest {
    /// Creates the test. `start` must not be a clone of a simulation that is played elsewhere,
    /// because clones share any state that a snapshot misses.
    pub fn new(start: Simulation) -> Self {
        Self { past: VecDeque::from([PastFrame::of(&start)]), live: start }
    }

    /// Plays one frame, rolls back, and resimulates up to that frame.
    ///
    /// # Errors
    /// If the game refuses the inputs, a number overflows, or a frame comes out differently the
    /// second time.
    pub fn step(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), SyncError> {
        let frame = self.live.frame() + 1;
        let (stepped, trace) = trace::record(|| self.live.step(inputs));
        if let Some(overflow) = trace.overflow {
            return Err(SyncError::Overflow { frame, overflow: Box::new(overflow) });
        }
        stepped?;
        if self.past.len() > DEPTH {
            self.past.pop_front();
        }
        self.past.push_back(PastFrame::of(&self.live));

        self.live = self.past[0].snapshot.clone();
        for PastFrame { snapshot, state_bytes: first_time } in &self.past {
            if snapshot.frame() > self.live.frame() {
                self.live.step(snapshot.inputs())?;
            }
            if self.live.state_bytes() != *first_time {
                let before = self.live.describe_state_as_text(first_time).unwrap_or_default();
                let fields = diff_state_texts(&before, &self.live.state_text());
                return Err(SyncError::NotRestored { frame: self.live.frame(), fields });
            }
        }
        Ok(())
    }
}
