//! The loudspeaker, gamepads, the keyboard, and the mouse beyond the window's edge.

#[cfg(not(target_family = "wasm"))]
mod far_mouse;
#[cfg(not(target_family = "wasm"))]
mod mixer;
#[cfg(not(target_family = "wasm"))]
mod pads;
#[cfg(not(target_family = "wasm"))]
mod speaker;
#[cfg(target_family = "wasm")]
mod web;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(target_os = "linux"))]
mod keyboard;
#[cfg(target_os = "linux")]
mod x11_keyboard;

#[cfg(not(target_os = "linux"))]
pub use self::keyboard::Keyboard;
#[cfg(target_os = "linux")]
pub use self::x11_keyboard::Keyboard;

#[cfg(target_family = "wasm")]
pub use self::web::{FarMouse, Pads, Speaker, pointer_age};
#[cfg(not(target_family = "wasm"))]
pub use self::{far_mouse::FarMouse, pads::Pads, speaker::Speaker};

/// miniquad gives no event's time.
#[cfg(not(target_family = "wasm"))]
pub fn pointer_age() -> Option<std::time::Duration> {
    None
}
