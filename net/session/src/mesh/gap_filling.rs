//! The progress of fetching the frames from before a snapshot.

use std::time::Duration;

use crate::packet::Missing;

#[derive(Default)]
pub struct GapFilling {
    /// The peer that last sent earlier frames or the snapshot, and when.
    pub giver: (u8, Duration),
    pub last_request: Option<(Missing, Duration)>,
    /// Whether a member other than the snapshot's sender has confirmed its hash.
    pub has_second_voucher: bool,
}
