//! Why a replay cannot be played.

use bitstep_core::{ConfigError, Crash, InputError, UnknownRules};

use crate::format::PART_FORMAT;

/// Why a replay cannot be opened, or played any further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file does not start with a replay's magic bytes.
    #[error("this is not a Bitstep replay")]
    NotAReplay,
    /// The file has an unsupported format version.
    #[error(
        "this replay has format {0}, and this program reads formats up to {PART_FORMAT}; \
         update the program"
    )]
    Format(u16),
    /// The header is truncated, damaged or malformed.
    #[error("the replay's header cannot be read: {0}")]
    Header(String),
    /// The file is a part of a match, and its first frame is unreadable or invalid.
    #[error("this replay is a part of a match, and its first frame cannot be used: {0}")]
    FirstFrame(String),
    /// The program lacks the replay's game or rules version.
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    /// The game rejects the replay's setup.
    #[error("the replay's setup cannot be played: {0}")]
    Setup(ConfigError),
    /// The file is corrupt after some frame.
    #[error("the file is damaged after frame {after}: {problem}")]
    Damaged {
        /// The last frame that could be read.
        after: u32,
        /// What is wrong.
        problem: String,
    },
    /// Playing the inputs does not reproduce the recorded checksum.
    #[error("frame {frame} does not match its recorded checksum: {}", mismatch_cause(*.damaged))]
    Mismatch {
        /// The first frame that differs.
        frame: u32,
        /// Whether that frame's block fails its own checksum too.
        damaged: bool,
    },
    /// The rules panic, in a recorded frame or in the one that ended the recording.
    #[error(transparent)]
    Crashed(Box<Crash>),
    /// In a comparison: this replay stops before the other, which is a part, begins.
    #[error(
        "the two replays have no frame in common: one ends at frame {last}, and the other begins at \
         frame {first}"
    )]
    #[non_exhaustive]
    NoCommonFrame {
        /// This replay's last frame.
        last: u32,
        /// The other replay's first frame.
        first: u32,
    },
    /// In a [`Rerun`](crate::Rerun): the new rules or config reject a recorded input.
    #[error("the new rules cannot play frame {frame}, which has {cause}")]
    #[non_exhaustive]
    UnfitInput {
        /// The frame that the input leads to.
        frame: u32,
        /// What is wrong with the input.
        cause: InputError,
    },
}

fn mismatch_cause(damaged: bool) -> &'static str {
    if damaged {
        "the file is damaged there"
    } else {
        "the file was edited, or this machine computes the game differently"
    }
}

impl ReplayError {
    /// The first bad frame, for an error that occurs at a particular frame.
    pub fn frame(&self) -> Option<u32> {
        match self {
            Self::Damaged { after, .. } => Some(after.saturating_add(1)),
            Self::Mismatch { frame, .. } | Self::UnfitInput { frame, .. } => Some(*frame),
            Self::Crashed(crash) => Some(crash.frame),
            _ => None,
        }
    }
}
