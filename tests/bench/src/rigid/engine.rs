//! What the rigid-body scenes need from an engine.

use bitstep_core::Vec2;

use crate::engine::Engine;

pub trait RigidEngine: Engine {
    /// A body's x and y, and its angle in radians.
    fn pose(&self, body: usize) -> [f64; 3];
}

pub fn floats(vector: Vec2) -> [f64; 2] {
    [vector.x.to_f64(), vector.y.to_f64()]
}
