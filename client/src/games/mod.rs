//! A view for each of Bitstep's games. They use only what the library exports.

mod hockey;

pub use hockey::HockeyView;
