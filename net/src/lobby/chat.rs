//! The limits on chat.

use std::time::Duration;

use super::text::clean;

/// In characters.
const LINE_LIMIT: usize = 200;
/// A member may say one line in this time, once it has used up its burst.
const LINE_GAP: Duration = Duration::from_secs(2);
/// How many lines may come at once.
pub const BURST: u32 = 5;

pub fn clean_line(text: &str) -> String {
    clean(text, LINE_LIMIT)
}

/// How much one member may still say.
#[derive(Clone, Default)]
pub struct Allowance {
    /// When its lines so far are paid for.
    paid_at: Duration,
}

impl Allowance {
    /// Counts a line, unless it is one too many.
    pub fn spend(&mut self, burst: u32, now: Duration) -> bool {
        let paid_at = self.paid_at.max(now) + LINE_GAP;
        let is_allowed = paid_at <= now + burst * LINE_GAP;
        if is_allowed {
            self.paid_at = paid_at;
        }
        is_allowed
    }
}
