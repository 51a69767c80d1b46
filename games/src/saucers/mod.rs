//! Flying saucers: two teams race on one tank of fuel each, and tow one another in their wakes.
//!
//! Metres, seconds and cm³. x runs along the track from the start line, and y across it from the
//! middle. The team whose best saucer lands farthest wins.

mod ai;
mod collisions;
mod config;
mod constants;
mod flight;
mod game;
mod learning;
mod play;
mod start;
mod state;
mod wake;

use bitstep_core::Rules;

pub use game::Saucers;
// For our views, tests and benchmarks.
#[doc(hidden)]
pub use {
    ai::{Autopilot, Cruise, Helmsman, Orders, Pilot, Stick, Tuning},
    config::{Config, Start},
    constants::RADIUS,
    state::{Cause, Control, Event, Input, Saucer, State, Status},
    wake::{JET_ANGLE, VORTEX_ANGLE},
};

/// The rules of flying saucers, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Saucers>()
        .with_ai("cruise", |seat, _| Cruise::new(seat))
        .with_ai("formation", |seat, _| Pilot::new(seat, Tuning::FORMATION))
        .with_ai("expert", |seat, _| Pilot::new(seat, Tuning::EXPERT))
        .with_default_ai("formation")
}
