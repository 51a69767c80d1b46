//! Tasks and WebSockets, on a thread of their own or in a browser.

#[cfg_attr(any(test, fuzzing), path = "pretend.rs")]
#[cfg_attr(all(not(any(test, fuzzing)), target_family = "wasm"), path = "web.rs")]
#[cfg_attr(not(any(test, fuzzing, target_family = "wasm")), path = "native.rs")]
mod system;

#[cfg(any(test, fuzzing))]
pub use system::{Instant, Line};
pub use system::{Tasks, can_use_webrtc, carry, contain};
#[cfg(not(any(test, fuzzing)))]
pub use web_time::Instant;

/// A WebSocket message.
pub enum Wire {
    Text(String),
    Binary(Vec<u8>),
}

/// Why a WebSocket ended.
pub struct Closed {
    pub cause: String,
    /// The machine is there, and nothing listens on the port.
    pub is_refused: bool,
}

impl Closed {
    pub fn because(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), is_refused: false }
    }
}
