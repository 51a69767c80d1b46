//! Who plays, matches with every seat on one machine, and the [`determinism`] check. With the feature
//! `bots`, also external bots.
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
//! let mut game = LocalMatch::new(rules.start(&setup)?, None);
//! while game.step(|seat, state, due| players[usize::from(seat)].input(state, due))? {}
//! assert_eq!(game.current().frame(), 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "bots")]
pub mod bot;
mod checkup;
pub mod determinism;
mod local;
mod seat;
mod text;
// Programs get tournaments as a command.
#[cfg(feature = "bots")]
#[doc(hidden)]
pub mod tournament;

pub use checkup::{CheckError, check_game};
pub use local::{Fault, LocalMatch};
pub use seat::{Seat, UnknownSeat};
#[doc(hidden)]
pub use text::spreadsheet_text;
