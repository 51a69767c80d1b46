//! A view for each of Bitstep's games. They use only what the library exports.

mod actions;
mod buttons;
mod gesture;
mod hockey;
mod pursuit;
mod saucers;
mod stopwatch;
mod synth;
mod tanks;
mod text;

pub use hockey::HockeyView;
pub use pursuit::PursuitView;
#[cfg(not(target_family = "wasm"))]
pub use pursuit::command::run as pursuit_command;
pub use saucers::SaucersView;
pub use tanks::TanksView;
