//! Everything that a front end needs, apart from drawing.
//!
//! - A [`Driver`] runs matches, on this machine or in a room. It asks the AIs, records, keeps the
//!   token for a rejoin, and says how each match [ended](Ending).
//! - A [`ReplayPlayer`] moves through a replay.
//! - A [`Presenter`] takes [`Frames`] from either, and says what to draw and which events are new.
//!
//! Nothing here blocks, or takes over your loop. Call it once for each frame that you draw.
//!
//! ```
//! # use bitstep_games::hockey::{self, Hockey};
//! use std::time::Duration;
//! use bitstep_core::{Registry, Reply};
//! use bitstep_runtime::{Cue, Driver, Ending, Lineup, LocalOptions, Options, Preferences, Presenter};
//!
//! let games = Registry::default().with(hockey::rules());
//! let mut local = LocalOptions::new(hockey::rules().setup(&serde_json::json!({}), 7)?);
//! local.frame_limit = Some(300);
//! // A person against the AI.
//! let lineup = Lineup::local(&[], 2, Preferences::named("Ann"))?;
//! let mut driver = Driver::local(local, lineup, Options::new(games))?;
//! let mut presenter = Presenter::default();
//!
//! let mut now = Duration::ZERO;
//! while !driver.is_idle() {
//!     now += Duration::from_millis(16);
//!     driver.update(now, |seat, state, _due| Reply::Input(state.neutral_input(seat)));
//!     while let Some(event) = driver.poll_event() {
//!         println!("{event:?}");
//!     }
//!     presenter.follow::<Hockey>(driver.frames(), |cue| {
//!         if let Cue::Event { event, .. } = cue {
//!             println!("make the sound of {event:?}");
//!         }
//!     });
//!     if let Some(picture) = presenter.picture() {
//!         println!("draw frame {} at {}", picture.current.frame(), picture.blend(now));
//!     }
//! }
//! assert!(matches!(driver.report().unwrap().ending, Ending::FrameLimit { .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod browser;
mod driver;
mod easing;
mod ending;
mod error;
mod event;
mod evidence;
#[cfg(not(target_family = "wasm"))]
mod files;
#[cfg(not(target_family = "wasm"))]
mod folders;
mod frames;
mod lineup;
mod local;
mod match_start;
mod matches;
mod online;
mod options;
mod players;
mod presenter;
mod recording;
mod repeats;
mod replay_player;
mod report;
mod resumable;
mod saved_seat;
mod source;
mod state;
mod storage;
mod typed_pick;

// The types that the runtime's functions take and return, so that a front end needs no other dependency.
pub use bitstep_arena::Seat;
pub use {bitstep_core, bitstep_net, bitstep_replays, bitstep_session};

pub use driver::{Driver, Phase};
#[doc(hidden)]
pub use easing::{Easing, Offset};
pub use ending::{Departure, Ending};
pub use error::{Error, WrongMode};
pub use event::{Event, Warning};
#[cfg(not(target_family = "wasm"))]
pub use files::{ReplayFiles, TokenFiles};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use folders::Folders;
pub use frames::Frames;
pub use lineup::{Lineup, LineupError, Preferences};
pub use local::LocalOptions;
pub use matches::Match;
pub use options::{Options, StartBot};
pub use presenter::{Cue, Picture, Presenter};
pub use replay_player::ReplayPlayer;
pub use report::{Connection, Refereeing, Report};
pub use resumable::{Resumable, ResumeError};
pub use saved_seat::unfinished_replay;
#[doc(hidden)]
pub use saved_seat::{note_for, notes_left_behind};
pub use storage::{ReplaySink, ReplayStore, TokenSlot, TokenStore};
