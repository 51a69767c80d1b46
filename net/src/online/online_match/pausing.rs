//! Holds a match during a pause, and leaves one that is adjourned.

use std::time::Duration;

use super::{OnlineMatch, Role};
use crate::lobby::pause::{LONGEST_PAUSE, PAUSE_COUNTDOWN, PAUSE_LIMIT, PAUSES_EACH};

/// Everyone learns of an adjournment before anyone leaves, so that nobody seems to drop out.
const ADJOURNING_TIME: Duration = Duration::from_secs(1);
/// How often the host is told that a resumed match is loaded, as a reconnection may lose the message.
const REPORT_GAP: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Pauses {
    /// How long the match has been paused in all.
    total: Duration,
    /// The last update, if the match was paused in it.
    paused_at: Option<Duration>,
    adjourned_at: Option<Duration>,
    reported_at: Option<Duration>,
}

impl OnlineMatch {
    /// Whether the pauses so far are within what the players have between them, with one more for
    /// loading. A host cannot hold the match for longer.
    pub(in crate::online) fn has_time_to_pause(&self) -> bool {
        let machines = self.plan.peers.len() + self.plan.drop_ins.len();
        let pauses = (machines * usize::from(PAUSES_EACH)).min(PAUSE_LIMIT) + 1;
        self.pauses.total < (LONGEST_PAUSE + 2 * PAUSE_COUNTDOWN) * pauses as u32
    }

    pub(in crate::online) fn set_paused(&mut self, is_paused: bool, now: Duration) {
        let pauses = &mut self.pauses;
        let is_paused = is_paused || self.plan.is_adjourned;
        pauses.total += now.saturating_sub(pauses.paused_at.unwrap_or(now));
        pauses.paused_at = is_paused.then_some(now);
        let leaves = self.plan.is_adjourned
            && now >= *pauses.adjourned_at.get_or_insert(now) + ADJOURNING_TIME;
        match &mut self.role {
            Role::Player(session) if leaves => session.withdraw(),
            Role::Player(session) => session.set_paused(is_paused),
            Role::Spectator(spectator) if leaves => spectator.quit(),
            Role::Spectator(_) => {}
        }
    }

    /// Whether to tell the host now that this machine has a resumed match's frames.
    pub(in crate::online) fn should_report_loaded(&mut self, now: Duration) -> bool {
        let has_frames =
            self.plan.hosting.resumed.as_ref().is_some_and(|it| self.settled().frame() >= it.frame);
        let is_due = self.pauses.reported_at.is_none_or(|at| now >= at + REPORT_GAP);
        let should = has_frames && is_due && self.session().is_some_and(|it| !it.is_returning());
        if should {
            self.pauses.reported_at = Some(now);
        }
        should
    }
}
