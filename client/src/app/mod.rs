//! All that a window or a browser's canvas shows: the menu, a match, or the replay viewer.

mod choices;
mod devices;
mod menu;
mod order;
mod page;
mod play;
mod root;
mod settings;
mod shared;
mod toast;
mod viewer;

pub use self::devices::Devices;
#[cfg(target_family = "wasm")]
pub use self::order::{Joining, Order};
pub use self::root::App;
