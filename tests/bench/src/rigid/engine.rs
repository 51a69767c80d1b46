//! What the rigid-body scenes need from an engine.

use bitstep_core::{Fixed, Vec2};
use bitstep_world::scenes::Scene;

use crate::engine::Engine;

/// A character's width and height, in metres.
pub const CHARACTER: Vec2 = Vec2::new(Fixed::ratio(6, 10), Fixed::ratio(18, 10));

pub trait RigidEngine: Engine {
    /// A body's x and y, and its angle in radians.
    fn pose(&self, body: usize) -> [f64; 3];
    /// Adds the bodies and hinges of `group`.
    fn add(&mut self, group: &Scene);
    /// Removes the `count` oldest bodies that [`add`](Self::add) has added.
    fn remove_oldest(&mut self, count: usize);
    /// Finds a ray's first hit, with its normal. Returns whether there is one.
    fn cast_ray(&self, from: Vec2, motion: Vec2) -> bool;
    /// Counts the bodies that a disc overlaps.
    fn count_overlaps(&self, centre: Vec2, radius: Fixed) -> usize;
    fn add_character(&mut self, position: Vec2);
    /// Returns whether the character ends on the ground.
    fn move_character(&mut self, character: usize, motion: Vec2) -> bool;
}

pub fn floats(vector: Vec2) -> [f64; 2] {
    [vector.x.to_f64(), vector.y.to_f64()]
}
