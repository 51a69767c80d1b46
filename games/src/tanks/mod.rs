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

#[doc(hidden)]
pub use ai::{Basic, Easy, Expert};
pub use config::{Config, Format};
pub use constants::OBSTACLE_ID;
pub use game::Tanks;
pub use state::{
    Bonus, BonusKind, Effect, Event, Fire, Input, Kind, Move, Shell, ShellKind, State, Tank,
};
pub use tables::{Ammunition, Bonuses, Field, Model, Physics, Scoring, Table};

/// The rules of tanks, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Tanks>()
        .with_ai("easy", Easy::new)
        .with_ai("basic", |seat, _| Basic::new(seat))
        .with_ai("expert", |seat, _| Expert::new(seat))
        .with_default_ai("basic")
}
