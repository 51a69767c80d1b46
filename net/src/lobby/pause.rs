//! A pause in a room's match, and its limits.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How many pauses each player has in a match.
pub const PAUSES_EACH: u8 = 3;
/// The longest pause, before its countdown.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// The countdown that ends each pause.
pub const PAUSE_COUNTDOWN: Duration = Duration::from_secs(3);
/// In a match of more machines than this, only the host can pause.
pub const SMALL_MATCH: usize = 8;
/// The most pauses in one match, since drop-in players may come and go.
pub const PAUSE_LIMIT: usize = PAUSES_EACH as usize * SMALL_MATCH;

/// A pause in the running match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pause {
    /// The [id](crate::Person::id) of whoever paused, and can go on; `None` while the machines load a
    /// resumed match.
    pub by: Option<u64>,
    /// Their name.
    pub name: String,
    /// The longest time until play goes on, the countdown included.
    pub left: Duration,
}

impl Pause {
    /// The time until play goes on, once the countdown has begun.
    pub fn countdown(&self) -> Option<Duration> {
        (self.left <= PAUSE_COUNTDOWN).then_some(self.left)
    }
}
