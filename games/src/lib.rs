//! Bitstep's games: rules, config and built-in AIs, a module each.
//!
//! They use only what `bitstep-core` exports, as an external game would. A game's API is its type
//! and its `rules()`, which has the AIs by name. Its config, states and inputs are promised as JSON,
//! and not as Rust types.
//!
//! ```
//! use bitstep_core::Game;
//! use bitstep_games::hockey::Hockey;
//!
//! let game = Hockey::new(&Default::default())?;
//! let mut state = game.start(7, &[(), ()])?;
//! game.step(&mut state, &[Some(Default::default()), None], &mut Vec::new());
//! assert_eq!(game.standing(&state).winner(), Some(0), "a seat that has gone loses");
//! # Ok::<(), bitstep_core::ConfigError>(())
//! ```
#![deny(clippy::float_arithmetic)]

pub mod hockey;
pub mod pursuit;
pub mod saucers;
mod sides;
pub mod tanks;
