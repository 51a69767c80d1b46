//! The progress of fetching the frames from before a snapshot.

use std::time::Duration;

use crate::packet::Missing;

#[derive(Default)]
pub struct GapFilling {
    /// The peer that last gave some, or gave the snapshot, and when.
    pub giver: (u8, Duration),
    pub last_request: Option<(Missing, Duration)>,
    /// Whether a member other than its sender has vouched for the snapshot.
    pub has_second_voucher: bool,
}
