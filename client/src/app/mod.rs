//! All that a window or a browser's canvas shows: the menu, a match, or the replay viewer.

mod choices;
mod devices;
mod help;
#[cfg(not(target_family = "wasm"))]
mod lab;
mod menu;
mod notes;
mod order;
mod page;
mod play;
mod played;
mod rebinding;
mod replays;
mod root;
mod settings;
mod shared;
mod toast;
mod viewer;

pub use self::devices::Devices;
#[cfg(not(target_family = "wasm"))]
pub use self::lab::LabWindow;
#[cfg(target_family = "wasm")]
pub use self::order::{Joining, Order, Origin};
pub use self::root::App;
