//! The deterministic core of Bitstep: fixed-point numbers, swept collisions, and the traits that a
//! game implements.
//!
//! A match is a [`Setup`] and one row of inputs per frame. Its state is a pure function of those,
//! and every result in this crate is bit-identical on all machines.
//!
//! ```
//! use bitstep_core::physics::{Disc, Segment, Wall};
//! use bitstep_core::{Fixed, Vec2};
//!
//! let point = |x, y| Vec2::new(Fixed::int(x), Fixed::int(y));
//! let wall = Wall::Segment(Segment::new(point(5, -1), point(5, 1)));
//! let ball = Disc { position: Vec2::ZERO, velocity: point(1024, 0), radius: Fixed::ONE };
//!
//! let impact = wall.sweep(&ball, Fixed::ONE).expect("no speed passes through");
//! assert_eq!(impact.time, Fixed::ratio(4, 1024));
//! ```
#![deny(clippy::float_arithmetic)]

mod any_game;
pub mod bulk;
mod cache;
mod checksum;
pub mod codec;
mod config;
mod crash;
mod diff;
mod game;
mod hashes;
mod input;
mod json;
mod learning;
mod math;
mod note;
pub mod physics;
mod player;
mod registry;
mod reply;
mod rng;
mod rules;
mod shared;
mod simulation;
mod sketch;
mod standing;
mod sync_test;
mod team;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod trace;

pub use cache::Cache;
pub use checksum::Checksum;
pub use config::{ConfigError, check_range};
#[doc(hidden)]
pub use crash::catch_traps_with;
pub use crash::{Crash, SourceLine};
pub use diff::{FieldDiff, diff_fields};
#[doc(hidden)]
pub use diff::{diff_state_texts, first_diffs_of_state_texts, visit_leaves};
pub use game::{Controller, Game, Highlight, Intent, Pace};
pub use input::{InputError, PackedInput, Row};
pub use learning::{ActionSpace, Learnable, Memory, Observation};
pub use math::{Angle, Fixed, Quantised, Vec2};
pub use note::{Note, note};
pub use player::{Idle, Player};
pub use registry::{Registry, UnknownRules};
pub use reply::Reply;
pub use rng::Rng;
pub use rules::{Rules, Setup, UnknownAi};
pub use shared::Shared;
#[doc(hidden)]
pub use simulation::SavedFrame;
pub use simulation::Simulation;
pub use sketch::{Ink, Sketch};
pub use standing::Standing;
#[doc(hidden)]
pub use sync_test::{SyncError, SyncTest};
pub use team::Team;
