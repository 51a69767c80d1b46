//! External bots: programs in any language that play a seat, through JSON Lines or a [`Protocol`]
//! of their own.
//!
//! This crate is internal to Bitstep. Programs get bots through their seats.
#![doc(hidden)]

mod check;
mod guard;
mod json_lines;
mod log;
mod options;
mod player;
mod process;
mod protocol;
mod quote;
#[cfg(all(target_os = "linux", target_pointer_width = "64", target_endian = "little"))]
mod sandbox;
#[cfg(not(all(target_os = "linux", target_pointer_width = "64", target_endian = "little")))]
#[path = "no_sandbox.rs"]
mod sandbox;
mod stopwatch;
mod transport;
mod wrapper;

pub use self::check::{SeatReport, check};
pub use self::guard::ProcessGuard;
pub use self::log::LogSink;
pub use self::options::Options;
pub use self::player::Bot;
pub use self::protocol::{Adapter, Heard, Limits, Open, Problem, Protocol};
pub use self::sandbox::{Sandbox, enter_sandbox_if_asked};
