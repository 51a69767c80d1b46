//! What the witness reports about who is connected to it.

use std::time::Duration;

/// The longest silence of a peer that a witness may still count as being in touch.
pub const STEADY_GAP: Duration = Duration::from_millis(2500);

/// What a witness, such as the room's server, says of this peer and of one other.
#[derive(Clone, Copy, Debug)]
pub struct Testimony {
    /// When it arrived.
    pub at: Duration,
    /// For how long the witness has heard this peer, with no silence over [`STEADY_GAP`].
    pub steady_for: Duration,
    /// For how long it has not heard the other. [`Duration::MAX`] is for one that has said goodbye.
    pub absent_for: Duration,
}
