//! A Bevy plugin for Bitstep's rooms, rollback and replays. `docs/bevy.md` is the guide.
//!
//! Add a [`BitstepPlugin`] for your game, and then:
//!
//! - write a [`Request`] to play, host, join, watch or open a replay;
//! - set the [`LocalInputs`];
//! - draw the [`MatchState`], optionally with a [`MirrorPlugin`];
//! - read the [`Phase`], the [`Room`], each [`GameEvent`], and how the match has [`Ended`].
//!
//! The game's state stays out of the ECS, so a rollback never touches your entities.

#[cfg(target_family = "wasm")]
mod hidden_tab;
mod inputs;
mod match_state;
mod messages;
mod mirror;
mod plugin;
mod replay;
mod runner;
mod status;
mod taps;

pub use bitstep_runtime as runtime;

pub use inputs::{LocalInputs, PlayerName};
pub use match_state::MatchState;
pub use messages::{Ended, Failure, GameEvent, News, Request, Restarted, SettledEvent};
pub use mirror::{Mirror, MirrorPlugin};
pub use plugin::{BitstepPlugin, BitstepSystems};
pub use replay::ReplayClock;
pub use runner::Runner;
pub use status::{Phase, Room};
