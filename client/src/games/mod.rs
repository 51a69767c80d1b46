//! A view for each of Bitstep's games. They use only what the library exports.

mod hockey;
mod ringing;
mod saucers;
mod tanks;

pub use hockey::HockeyView;
pub use saucers::SaucersView;
pub use tanks::TanksView;
