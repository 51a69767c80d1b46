//! Tanks, by the rules of CodeTanks, the Russian AI Cup of 2012.
//!
//! Points, ticks and radians. x runs right and y down from the field's top left corner, so positive
//! angles turn clockwise.

mod ai;
mod angles;
mod bonuses;
mod config;
mod constants;
mod contacts;
mod damage;
mod driving;
mod game;
mod learning;
mod play;
mod shapes;
mod shells;
mod start;
mod state;
mod tables;

use bitstep_core::Rules;

pub use game::Tanks;
// For our views, tests and benchmarks.
#[doc(hidden)]
pub use {
    ai::{Basic, Easy, Expert},
    config::{Config, Format},
    constants::OBSTACLE_ID,
    state::{
        Bonus, BonusKind, Effect, Event, Fire, Input, Kind, Move, Shell, ShellKind, State, Tank,
    },
    tables::{Ammunition, Bonuses, Field, Model, Physics, Scoring, Table},
};

/// The rules of tanks, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Tanks>()
        .with_ai("easy", Easy::new)
        .with_ai("basic", |seat, _| Basic::new(seat))
        .with_ai("expert", |seat, _| Expert::new(seat))
        .with_default_ai("basic")
}
