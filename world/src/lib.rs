//! Rigid bodies in integers, built for rollback.
//!
//! A [`World`] is an ordinary field of a game's state: it can be cloned, compared and serialized,
//! and its results are bit-identical on every machine. Units are metres, kilograms, seconds and
//! radians, and y is up. `docs/physics.md` is the manual.
//!
//! ```
//! use bitstep_core::{Fixed, Vec2};
//! use bitstep_world::{BodyDef, Settings, Shape, Solver, World};
//!
//! let point = |x, y| Vec2::new(Fixed::int(x), Fixed::int(y));
//! let mut world = World::new(Solver::V2, Settings::default())?;
//! world.add_body(BodyDef::fixed(point(0, -1)).with_shape(Shape::rectangle(point(20, 2))))?;
//! let falling = BodyDef::dynamic(point(0, 4)).with_shape(Shape::rectangle(point(2, 2)));
//! let crate_id = world.add_body(falling)?;
//!
//! let mut events = Vec::new();
//! for _ in 0..180 {
//!     world.step(&mut events);
//! }
//! let body = world.body(crate_id).expect("it has not been removed");
//! assert!(body.is_asleep());
//! assert!((body.position().y - Fixed::ONE).abs() < Fixed::ratio(1, 1000));
//! # Ok::<(), bitstep_core::ConfigError>(())
//! ```
#![deny(clippy::float_arithmetic)]

// Imports run one way: each group may use only those above it.
mod simd;

mod bounds;
mod constants;
mod math;
mod table;

mod gap;
mod hull;
mod manifold;
mod mass;
mod part;
mod shape;
mod tile_edges;
mod tile_map;

mod body;
mod contact;
mod design;
mod event;
mod joint;
mod settings;
mod state;

mod broad_phase;
mod joint_cache;
mod one_way;
mod proxy;
mod sweep;
mod tree;

mod collide;
mod continuous;
mod first_touch;
mod guard;
mod island;
mod joint_rows;
mod joint_step;
mod sensor;
mod solver;
mod step;
mod tension;

mod body_access;
mod body_change;
mod character;
mod forces;
mod joint_access;
mod probe;
mod query;
mod ray;
mod walker;
mod world;

#[doc(hidden)]
pub mod scenes;

pub use body::{BodyDef, BodyId, BodyKind};
pub use body_access::Body;
pub use body_change::BodyMut;
pub use character::{Character, CharacterShape};
pub use event::Event;
pub use forces::Touch;
pub use joint::{JointDef, JointId, JointKind, Motor, Spring};
pub use joint_access::Joint;
pub use query::{Hit, QueryFilter};
pub use settings::{Settings, Solver};
pub use shape::{Filter, Geometry, Shape};
pub use tile_map::TileMap;
pub use world::World;
