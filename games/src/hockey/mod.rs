//! Air hockey: two seats, 60 frames a second, metres and seconds.
//!
//! The origin is the centre spot; x runs across the table and y along it. Seat 0 defends the goal
//! at negative y.

mod classic;
mod config;
mod constants;
mod game;
mod halves;
mod learning;
mod motion;
mod planner;
mod play;
mod referee;
mod rink;
mod sight;
mod state;

use bitstep_core::Rules;

pub use game::Hockey;
// For our views, tests and benchmarks.
#[doc(hidden)]
pub use {
    classic::{Classic, Scenario},
    config::{Config, Drill},
    constants::FRAME_RATE,
    planner::{Level, Planner},
    state::{Body, Call, Event, Input, State},
};

/// The rules of air hockey, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Hockey>()
        .with_ai("easy", |seat, seed| Planner::new(seat, seed, Level::EASY))
        .with_ai("classic", Classic::new)
        .with_ai("hard", |seat, seed| Planner::new(seat, seed, Level::HARD))
        .with_ai("expert", |seat, seed| Planner::new(seat, seed, Level::EXPERT))
        .with_default_ai("classic")
}
