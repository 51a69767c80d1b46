//! A view for each of Bitstep's games. They use only the API that any game has.
//!
//! This crate is internal to the `bitstep` program.
#![doc(hidden)]

mod actions;
mod buttons;
mod gesture;
mod hockey;
mod pursuit;
mod saucers;
mod scenery;
mod stopwatch;
mod synth;
mod tanks;
mod text;

pub use hockey::HockeyView;
pub use pursuit::PursuitView;
pub use saucers::SaucersView;
pub use tanks::TanksView;

/// Pursuit's capture maps, for the command line.
pub mod capture_map {
    pub use crate::pursuit::map::Map;
    pub use crate::pursuit::picture;
}
