//! The limits on chat.

use std::time::Duration;

use bitstep_room::Rate;

use super::text::clean;

/// In characters.
const LINE_LIMIT: usize = 200;
/// The rate limit on a member's chat lines.
pub const SAID_LINES: Rate = Rate { gap: Duration::from_secs(2), burst: 5 };
/// The host accepts one more line, as the network may bunch them up.
pub const HEARD_LINES: Rate = Rate { burst: SAID_LINES.burst + 1, ..SAID_LINES };

pub fn clean_line(text: &str) -> String {
    clean(text, LINE_LIMIT)
}
