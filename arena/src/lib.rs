//! Seats, local matches, and the checks of a game: [`check_game`] and [`determinism`].
//!
//! ```
//! // `bitstep_toy` is a small card game, which stands for yours.
//! use bitstep_arena::{LocalMatch, Seat};
//!
//! let rules = bitstep_toy::rules::<1>();
//! let setup = rules.setup(&serde_json::json!({"seats": 2, "frames": 30}), 7)?;
//! let ai = "ai".parse::<Seat>()?.player(&rules, 0, setup.seed)?.expect("an AI plays by itself");
//! let mut players = [ai, Box::new(bitstep_core::Idle(1))];
//!
//! let mut local = LocalMatch::new(rules.start(&setup)?, None);
//! while local.step(|seat, state, due| players[usize::from(seat)].input(state, due))? {}
//! assert_eq!(local.current().frame(), 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkup;
pub mod determinism;
mod local;
mod seat;

#[cfg(not(target_family = "wasm"))]
pub use checkup::check_online;
pub use checkup::{CheckError, check_game, check_game_quickly};
pub use local::{Fault, LocalMatch};
pub use seat::{Seat, UnknownSeat};
