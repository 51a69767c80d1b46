//! What the benchmark asks of each engine.

use crate::scenes::{Scene, Shot};

/// The frames of one rollback.
pub const DEPTH: usize = 8;

/// An engine, in a scene. `frame` says where the mallets go.
pub trait Engine {
    fn step(&mut self, frame: usize);
    /// Takes the snapshot that the first rollback starts from, and gives its size in bytes.
    fn save(&mut self) -> usize;
    /// Restores the last snapshot. Then it steps, saves and checksums [`DEPTH`] frames.
    fn roll_back(&mut self, frame: usize);
}

/// An engine as a column of the results.
pub struct Entry {
    pub name: &'static str,
    pub open: fn(&Scene) -> Box<dyn Engine>,
    pub passes_through: fn(&Shot) -> bool,
}
