//! The loudspeaker, gamepads, and the mouse beyond the window's edge.

#[cfg(not(target_family = "wasm"))]
mod far_mouse;
#[cfg(not(target_family = "wasm"))]
mod pads;
#[cfg(not(target_family = "wasm"))]
mod speaker;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(target_family = "wasm")]
pub use self::web::{FarMouse, Pads, Speaker};
#[cfg(not(target_family = "wasm"))]
pub use self::{far_mouse::FarMouse, pads::Pads, speaker::Speaker};
