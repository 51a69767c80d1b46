//! Swept collisions of discs with discs, segments and arcs, and collisions of rotating boxes.
//!
//! Bodies move in straight lines between impacts, and each impact is found at its exact time, so
//! nothing passes through anything at any speed. Lengths and speeds up to 10⁴ are safe.

mod arc;
mod block;
mod body;
mod bounds;
mod crowd;
mod disc;
mod grid;
mod impacts;
mod pairs;
mod passage;
mod segment;
mod wall;

pub use arc::Arc;
pub use block::{Block, Contact, Strike};
pub use body::Body;
pub use crowd::{Bump, play_discs};
pub use disc::{Disc, Impact};
pub use impacts::{Scene, play_impacts};
pub use pairs::NearPairs;
pub use segment::Segment;
pub use wall::Wall;

use crate::Fixed;

/// Bodies that close more slowly than this (2.4e-7 per unit of time) are at rest against each
/// other. It is well above the rounding error of a rebound, which would otherwise cause endless
/// immediate impacts. Changing it changes every replay.
pub const RESTING_SPEED: Fixed = Fixed::from_bits(1 << 10);
