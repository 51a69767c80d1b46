//! Air hockey, for two seats and as doubles for four: 60 frames a second, metres and seconds.
//!
//! The origin is the centre spot; x runs across the table and y along it. Side 0 is the even seats,
//! and defends the goal at negative y. `N` is the number of seats.

mod classic;
mod config;
mod constants;
mod game;
mod halves;
mod learning;
mod motion;
mod partners;
mod planner;
mod play;
mod referee;
mod rink;
mod sight;
mod state;

use bitstep_core::Rules;

pub use game::{Doubles, Hockey};
// For our views, tests and benchmarks.
#[doc(hidden)]
pub use {
    classic::{Classic, Scenario},
    config::{Config, Drill},
    constants::FRAME_RATE,
    game::AirHockey,
    planner::{Level, Planner},
    state::{Body, Call, Event, Input, State},
};

/// The rules of air hockey, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Hockey>()
        .with_ai("easy", |seat, seed| Planner::<2>::new(seat, seed, Level::EASY))
        .with_ai("classic", Classic::new)
        .with_ai("hard", |seat, seed| Planner::<2>::new(seat, seed, Level::HARD))
        .with_ai("expert", |seat, seed| Planner::<2>::new(seat, seed, Level::EXPERT))
        .with_default_ai("classic")
}

/// The rules of doubles, with their built-in AIs.
pub fn doubles_rules() -> Rules {
    Rules::of::<Doubles>()
        .with_ai("easy", |seat, seed| Planner::<4>::new(seat, seed, Level::EASY))
        .with_ai("medium", |seat, seed| Planner::<4>::new(seat, seed, Level::MEDIUM))
        .with_ai("hard", |seat, seed| Planner::<4>::new(seat, seed, Level::HARD))
        .with_ai("expert", |seat, seed| Planner::<4>::new(seat, seed, Level::EXPERT))
        .with_default_ai("medium")
}
