//! Replay files: a match's setup and inputs, with a checksum for every frame.
//!
//! A [`Recorder`] writes a replay during the match, a [`Playback`] plays and verifies it, a
//! [`Timeline`] seeks in it, and [`diff`] finds where two replays diverge. A replay that begins
//! after frame 0 is a *part* of its match. `docs/replay-format.md` describes the bytes.
//!
//! ```
//! // `bitstep_toy` is a small card game, which stands for yours.
//! use bitstep_replays::{Ending, Header, Playback, Reason, Recorder};
//!
//! let games = bitstep_toy::registry();
//! let rules = games.latest("cards")?;
//! let setup = rules.setup(&serde_json::json!({"seats": 2}), 7)?;
//! let mut live = rules.start(&setup)?;
//!
//! let mut recorder = Recorder::new(Vec::new(), &Header::new(setup), &live)?;
//! live.step(&[Some(live.neutral_input(0)), None])?;
//! recorder.record(&live)?;
//! let file = recorder.finish(&Ending::new(Reason::Finished))?;
//!
//! let mut playback = Playback::open(&file[..], &games)?;
//! playback.play_to_end()?;
//! assert_eq!(playback.simulation().checksum(), live.checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod columns;
mod comparison;
mod contents;
mod diff;
mod error;
mod first_frame;
mod format;
mod hand_over;
mod header;
mod json;
mod playback;
mod reader;
mod recorder;
mod rerun;
mod skim;
mod stored_state;
mod timeline;

pub use comparison::{Cause, Comparison, DiffError, Difference, Effect};
pub use diff::diff;
pub use error::ReplayError;
pub use format::FORMAT;
pub use hand_over::HandOver;
pub use header::{Ending, Header, Reason};
pub use playback::{Playback, digest};
pub use recorder::Recorder;
pub use timeline::Timeline;
// For the determinism check, and for a recording that is resumed.
#[doc(hidden)]
pub use {
    contents::Contents, diff::Comparer, header::platform, rerun::Rerun, rerun::bless,
    skim::Skimmed, skim::skim,
};
