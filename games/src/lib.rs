//! Bitstep's games: rules, config and built-in AIs, a module each.
//!
//! They use only what `bitstep-core` exports, as an external game would. The AIs' own types are not
//! part of the API: ask a game's `rules()` for an AI by name.
//!
//! ```
//! use bitstep_core::Game;
//! use bitstep_games::hockey::{Config, Hockey, Input};
//!
//! let game = Hockey::new(&Config::default())?;
//! let mut state = game.start(7, &[(), ()])?;
//! game.step(&mut state, &[Some(Input::default()), None], &mut Vec::new());
//! assert_eq!(game.standing(&state).winner(), Some(0), "a seat that has gone loses");
//! # Ok::<(), bitstep_core::ConfigError>(())
//! ```
#![deny(clippy::float_arithmetic)]

pub mod hockey;
pub mod pursuit;
pub mod saucers;
pub mod tanks;
