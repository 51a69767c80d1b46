//! External bots: programs in any language that play a seat, through JSON Lines or a [`Protocol`]
//! of their own.

mod check;
mod guard;
mod json_lines;
mod log;
mod options;
mod player;
mod process;
mod protocol;
mod quote;
mod stopwatch;
mod transport;

#[doc(hidden)]
pub use self::check::{SeatReport, check};
pub use self::guard::ProcessGuard;
pub use self::log::LogSink;
pub use self::options::Options;
pub use self::player::Bot;
pub use self::protocol::{Adapter, Heard, Limits, Open, Problem, Protocol};
