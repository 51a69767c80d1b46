//! Tasks and WebSockets, on a thread of their own or in a browser.

#[cfg_attr(any(test, feature = "test-support"), path = "pretend.rs")]
#[cfg_attr(all(not(any(test, feature = "test-support")), target_family = "wasm"), path = "web.rs")]
#[cfg_attr(not(any(test, feature = "test-support", target_family = "wasm")), path = "native.rs")]
mod system;

#[cfg(any(test, feature = "test-support"))]
pub use system::{Instant, Line};
pub use system::{Tasks, can_use_webrtc, carry, contain};
#[cfg(not(any(test, feature = "test-support")))]
pub use web_time::Instant;

/// A WebSocket message.
pub enum Wire {
    Text(String),
    Binary(Vec<u8>),
}

/// Why a WebSocket ended.
pub enum Closed {
    /// The machine is there, and nothing listens on the port.
    Refused(String),
    /// Something answers with an error page, as a tunnel does for a server that it cannot reach.
    ErrorPage,
    Other(String),
}

impl Closed {
    pub fn because(cause: impl ToString) -> Self {
        Self::Other(cause.to_string())
    }
}
