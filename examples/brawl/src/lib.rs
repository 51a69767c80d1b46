//! Brawl: two to four robots shoot each other off a crumbling map and into the sea.
//!
//! Units are metres, seconds and frames, and y is up. A tile is one metre, and the sea is at y = 0.
#![deny(clippy::float_arithmetic)]

mod ai;
mod category;
mod event;
mod fighter;
mod gun;
mod impact;
mod level;
mod pace;
mod pickup;
mod prop;
mod rules;
mod shot;
mod state;
mod terrain;

use bitstep_core::{Registry, Rules};

pub use event::{Event, EventKind};
pub use fighter::{Fighter, Input, Life};
pub use gun::{FULL_CHARGE, Gun};
pub use level::{Level, Tile};
pub use pace::FRAME_RATE;
pub use pickup::{Gift, Pickup};
pub use prop::{Prop, PropKind};
pub use rules::{Brawl, Config};
pub use shot::trace;
pub use state::State;
pub use terrain::Terrain;

pub const GOLDENS: &[(&str, &[u8])] = &[
    ("brawl/islands.bsr", include_bytes!("../golden/islands.bsr")),
    ("brawl/quarry.bsr", include_bytes!("../golden/quarry.bsr")),
];

pub fn games() -> Registry {
    Registry::default().with(rules::<1>()).with(rules::<2>())
}

fn rules<const RULES: u32>() -> Rules {
    Rules::of::<Brawl<RULES>>()
        .with_ai::<Brawl<RULES>, _>("easy", |seat, seed| ai::Robot::new(ai::EASY, seat, seed))
        .with_ai::<Brawl<RULES>, _>("normal", |seat, seed| ai::Robot::new(ai::NORMAL, seat, seed))
        .with_ai::<Brawl<RULES>, _>("hard", |seat, seed| ai::Robot::new(ai::HARD, seat, seed))
        .with_default_ai("normal")
}
