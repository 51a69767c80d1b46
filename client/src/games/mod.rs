//! A view for each of Bitstep's games. They use only what the library exports.

mod hockey;
mod saucers;

pub use hockey::HockeyView;
pub use saucers::SaucersView;
