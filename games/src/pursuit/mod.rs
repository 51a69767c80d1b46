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

#[doc(hidden)]
pub use ai::{Exact, Zones};
pub use config::{Config, MOST_CARS};
pub use constants::{EVADER, POLICE};
pub use exact::Solution;
#[doc(hidden)]
pub use exact::Solving;
pub use game::Pursuit;
pub use state::{Car, Evader, Event, Heading, Input, Point, State, Turn};

/// The rules of group pursuit, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Pursuit>().with_ai("zones", |_, _| Zones).with_ai("exact", |_, _| Exact)
}
