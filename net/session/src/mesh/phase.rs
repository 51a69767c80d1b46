//! The phases of a session, each with the data that only it needs.
//!
//! ```text
//!              all have said where they froze
//!   Agreeing  ------------------------------->  Playing
//!    |    |   <-------------------------------   |    |
//!    |    |        the membership changes        |    |
//!    |    |                                      |    |
//!    |    +------------> Disputing <-------------+    |    checksums differ, here or at a peer
//!    |                       |                        |
//!    +------------------>  Ended  <-------------------+    with an `Outcome`
//! ```
//!
//! Only `transitions.rs` changes the phase.

use std::time::Duration;

use bitstep_core::Row;

use crate::dispute::Dispute;
use crate::epoch::Epoch;
use crate::outcome::Outcome;

#[derive(Default)]
pub enum Phase {
    /// Play is frozen while the members agree on the frame that the next epoch starts from. A
    /// returning peer is sent the match so far in this phase.
    #[default]
    Agreeing,
    Playing {
        epoch: Box<Epoch>,
        /// The local inputs that have come in for the next frame.
        gathered: Row,
    },
    /// Play has stopped for good, and the peers exchange desync evidence.
    Disputing {
        dispute: Dispute,
        /// The epoch that was cut short, if any. Its frames are still shown.
        interrupted: Option<Box<Epoch>>,
    },
    Ended(Ended),
}

/// A session that has its outcome, and stays only until the others know.
pub struct Ended {
    pub outcome: Outcome,
    pub since: Duration,
    /// When the session stops waiting for the others to end.
    pub closes_at: Duration,
    /// Whether the match was aborted for everyone, since no peer can be blamed for its stall.
    pub is_broken_off: bool,
    /// The dispute that the session ended in, if any. Other peers may still need our evidence.
    pub dispute: Option<Dispute>,
    /// The epoch in which the rules panicked, if they did.
    pub crashed: Option<Box<Epoch>>,
}

impl Phase {
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Agreeing | Self::Playing { .. })
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Ended(_))
    }

    pub fn epoch(&self) -> Option<&Epoch> {
        match self {
            Self::Playing { epoch, .. } => Some(epoch),
            Self::Agreeing | Self::Disputing { .. } | Self::Ended(_) => None,
        }
    }

    pub fn shown_epoch(&self) -> Option<&Epoch> {
        match self {
            Self::Playing { epoch, .. } => Some(epoch),
            Self::Disputing { interrupted, .. } => interrupted.as_deref(),
            Self::Agreeing | Self::Ended(_) => None,
        }
    }

    pub fn dispute(&self) -> Option<&Dispute> {
        match self {
            Self::Disputing { dispute, .. } => Some(dispute),
            Self::Ended(ended) => ended.dispute.as_ref(),
            Self::Agreeing | Self::Playing { .. } => None,
        }
    }

    pub fn dispute_mut(&mut self) -> Option<&mut Dispute> {
        match self {
            Self::Disputing { dispute, .. } => Some(dispute),
            Self::Ended(ended) => ended.dispute.as_mut(),
            Self::Agreeing | Self::Playing { .. } => None,
        }
    }
}
