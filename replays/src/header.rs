//! What the first and the last block of a replay say about its match.

use bitstep_core::Setup;
use serde::{Deserialize, Serialize};

/// What a replay says about its match before the first frame. Only the setup decides how it plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The game, rules version, seed, config and picks.
    pub setup: Setup,
    /// Who sat in each seat at frame 0. [`Playback::names`](crate::Playback::names) follows the hand-overs.
    #[serde(default)]
    pub names: Vec<String>,
    /// When the match began, as RFC 3339.
    #[serde(default)]
    pub date: String,
    /// The version of the program that recorded it.
    #[serde(default)]
    pub build: String,
    /// The processor and system that it ran on.
    #[serde(default)]
    pub platform: String,
}

impl Header {
    /// A header for this platform, so far without names, date or build.
    pub fn new(setup: Setup) -> Self {
        let platform = platform();
        Self { setup, names: Vec::new(), date: String::new(), build: String::new(), platform }
    }
}

/// This program's processor and system, such as `x86_64-linux`.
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
    /// More about that, for people; often empty.
    #[serde(default)]
    pub detail: String,
}

impl Ending {
    /// An ending with no detail.
    pub fn new(reason: Reason) -> Self {
        Self { reason, detail: String::new() }
    }
}

/// Why play stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The game reached its end.
    Finished,
    /// The match was set to stop after so many frames.
    FrameLimit,
    /// The person at this machine left.
    Quit,
    /// The match could not go on, as when a peer is lost.
    BrokenOff,
    /// The peers computed different states.
    Desync,
    /// A reason from a later version.
    #[serde(other)]
    Other,
}
