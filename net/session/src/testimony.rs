//! What the witness reports about who is connected to it.

use std::time::Duration;

/// The longest silence after which a witness may still count a peer as connected.
pub const STEADY_GAP: Duration = Duration::from_millis(2500);

/// What a witness, such as the room server, reports about this peer and one other.
#[derive(Clone, Copy, Debug)]
pub struct Testimony {
    /// When the report arrived.
    pub at: Duration,
    /// How long the witness has heard this peer with no silence over [`STEADY_GAP`].
    pub steady_for: Duration,
    /// How long the witness has not heard the other peer. [`Duration::MAX`] if that peer has said goodbye.
    pub absent_for: Duration,
}
