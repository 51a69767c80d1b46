//! Seats, local matches, and the checks of a game: [`check_game`] and [`determinism`].
//!
//! ```
//! // `bitstep_toy` is a small card game, which stands for yours.
//! let (games, config) = (bitstep_toy::registry(), serde_json::json!({"seats": 2}));
//! bitstep_arena::check_game_quickly::<bitstep_toy::Cards<2>>(&games, &config, &[])?;
//! # Ok::<(), bitstep_arena::CheckError>(())
//! ```

mod checkup;
pub mod determinism;
#[doc(hidden)]
pub mod explain;
mod local;
mod seat;
#[cfg(target_family = "wasm")]
mod traps;

#[cfg(not(target_family = "wasm"))]
pub use checkup::check_online;
#[doc(hidden)]
pub use checkup::fingerprint;
pub use checkup::{CheckError, check_game, check_game_quickly};
pub use local::Fault;
#[doc(hidden)]
pub use local::LocalMatch;
pub use seat::{Seat, UnknownSeat};
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use traps::catch_traps;
