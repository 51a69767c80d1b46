//! The timeouts that both kinds of match have.

use std::time::Duration;

/// How long an ended session repeats its last packet, unless all peers have answered. A session
/// that completed the match may stay longer.
pub const LINGER: Duration = Duration::from_secs(1);
/// The shortest timeout for a peer's first packet, since the peer may still be connecting.
pub const FIRST_PACKET_LIMIT: Duration = Duration::from_secs(30);
/// A longer wait than this is not ordinary network delay.
pub const NOTICEABLE: Duration = Duration::from_secs(1);
/// With no move time limit, quitting is no forfeit once another player has thought for this long.
pub const LONG_THOUGHT: Duration = Duration::from_secs(5);
/// After a crash, our last inputs are repeated for this long before the others hear that we are out.
/// They then meet the same crash, and record it, instead of winning by a forfeit.
pub const LAST_INPUTS_TIME: Duration = Duration::from_millis(400);
