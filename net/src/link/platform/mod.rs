//! Tasks and WebSockets: on a thread of their own, or in a browser.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(not(target_family = "wasm"))]
mod tls;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use self::native::{GOODBYE, Tasks, can_use_webrtc, carry, contain};
#[cfg(target_family = "wasm")]
pub use self::web::{GOODBYE, Tasks, can_use_webrtc, carry, contain};
