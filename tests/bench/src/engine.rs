//! The interface that each benchmarked engine implements.

use crate::scenes::{Scene, Shot};

/// The number of frames in one rollback.
pub const DEPTH: usize = 8;

/// An engine running a scene. `frame` selects the mallets' scripted positions.
pub trait Engine {
    fn step(&mut self, frame: usize);
    /// Takes the snapshot that the first rollback starts from, and returns its size in bytes.
    fn save(&mut self) -> usize;
    /// Restores the last snapshot, and then steps, saves and checksums [`DEPTH`] frames.
    fn roll_back(&mut self, frame: usize);
}

/// An engine as a column of the results.
pub struct Entry {
    pub name: &'static str,
    pub open: fn(&Scene) -> Box<dyn Engine>,
    pub passes_through: fn(&Shot) -> bool,
}
