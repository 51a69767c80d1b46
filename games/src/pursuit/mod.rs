//! Group pursuit: police cars that turn only right chase an evader through endless streets.
//!
//! It is Rufus Isaacs' hamstrung squad car, with up to eight cars, and is played in turns. North is
//! +y and east is +x.

mod ai;
mod bitboard;
mod config;
mod constants;
mod exact;
mod game;
mod learning;
mod play;
mod solver;
mod state;
mod strategy;
mod zone;

use bitstep_core::Rules;

pub use game::Pursuit;
// For our views, tests and benchmarks.
#[doc(hidden)]
pub use {
    ai::{Exact, Zones},
    config::{Config, MOST_CARS},
    constants::{EVADER, POLICE},
    exact::Solution,
    exact::Solving,
    state::{Car, Evader, Event, Heading, Input, Point, State, Turn},
};

/// The rules of group pursuit, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Pursuit>().with_ai("zones", |_, _| Zones).with_ai("exact", |_, _| Exact)
}
