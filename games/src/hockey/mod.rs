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

pub use config::{Config, Drill};
pub use constants::FRAME_RATE;
pub use game::Hockey;
pub use state::{Body, Call, Event, Input, State};
#[doc(hidden)]
pub use {
    classic::{Classic, Scenario},
    planner::{Level, Planner},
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
