//! The metadata in a replay's first and last blocks.

use bitstep_core::text::sentence;
use bitstep_core::{Crash, Setup};
use serde::{Deserialize, Serialize};

/// A replay's setup and metadata, stored before the first frame. Only the setup affects playback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The game, rules version, seed, config and picks.
    pub setup: Setup,
    /// Each seat's player at frame 0. [`Playback::names`](crate::Playback::names) also applies
    /// hand-overs.
    #[serde(default)]
    pub names: Vec<String>,
    /// When the match began, as RFC 3339.
    #[serde(default)]
    pub date: String,
    /// The version of the program that recorded the replay.
    #[serde(default)]
    pub build: String,
    /// The CPU architecture and operating system that recorded the replay.
    #[serde(default)]
    pub platform: String,
}

impl Header {
    /// Creates a header for this platform, with empty names, date and build.
    pub fn new(setup: Setup) -> Self {
        let platform = platform();
        Self { setup, names: Vec::new(), date: String::new(), build: String::new(), platform }
    }
}

/// This program's CPU architecture and operating system, such as `x86_64-linux`.
pub fn platform() -> String {
    let system = if std::env::consts::OS.is_empty() { "web" } else { std::env::consts::OS };
    format!("{}-{system}", std::env::consts::ARCH)
}

/// The last block of a replay that was closed properly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// Why play stopped.
    pub reason: Reason,
    /// Human-readable detail; often empty.
    #[serde(default)]
    pub detail: String,
}

impl Ending {
    /// An ending with no detail.
    pub fn new(reason: Reason) -> Self {
        Self { reason, detail: String::new() }
    }

    /// The ending that follows [`Recorder::record_crash`](crate::Recorder::record_crash).
    pub fn of_crash(crash: &Crash) -> Self {
        Self { reason: Reason::Crash, detail: sentence(&crash.to_string()) }
    }
}

/// Why play stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The game reached its end.
    Finished,
    /// The match reached its frame limit.
    FrameLimit,
    /// The person at this machine left.
    Quit,
    /// The match could not continue, for example because a peer disconnected.
    BrokenOff,
    /// The peers computed different states.
    Desync,
    /// The rules panicked in the frame after the last. Playing the file tries that frame too.
    Crash,
    /// An unknown reason, written by a later version.
    #[serde(other)]
    Other,
}
