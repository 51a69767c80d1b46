//! When a silent peer is removed, and when that counts as a forfeit.

use std::time::Duration;

use super::Mesh;
use crate::peers::Peers;
use crate::testimony::Testimony;
use crate::timeouts::FIRST_PACKET_LIMIT;
use crate::witness::Forfeit;

impl Mesh {
    pub fn hear_witness(&mut self, peer: u8, testimony: Testimony) {
        if self.config.is_other_peer(peer) {
            self.contact_mut(peer).attendance.testimony = Some(testimony);
        }
    }

    pub fn wait_until(&mut self, time: Duration) {
        self.waits_until = time;
    }

    pub fn time_left_for(&self, peer: u8) -> Duration {
        let by_silence = self.silence_limit(peer).saturating_sub(self.silence_of(peer));
        by_silence.max(self.no_timeout_before().saturating_sub(self.now))
    }

    /// A peer that falls silent in a pause still has its whole rejoin time after it.
    fn no_timeout_before(&self) -> Duration {
        let after_pause = self.paused_at.map(|at| at.saturating_add(self.config.rejoin_time));
        self.waits_until.max(after_pause.unwrap_or_default())
    }

    pub fn give_up_on(&mut self, peer: u8) {
        if !self.config.is_other_peer(peer) {
            return;
        }
        if self.phase.has_ended() {
            self.contact_mut(peer).has_ended = true;
        } else {
            self.put_out(Peers::only(peer), self.forfeit_of(Peers::only(peer)));
        }
    }

    pub(super) fn drop_silent_peers(&mut self) {
        let silent = self.silences().filter(|&(peer, silence)| silence > self.silence_limit(peer));
        let silent: Peers = silent.map(|(peer, _)| peer).collect();
        if silent.is_empty() || self.now < self.no_timeout_before() {
            return;
        }
        match self.forfeit_of(silent) {
            Forfeit::Pending => {}
            forfeit => self.put_out(silent, forfeit),
        }
    }

    /// Whether the `leaving` peers forfeit. The witness is consulted only to break a tie.
    fn forfeit_of(&self, leaving: Peers) -> Forfeit {
        let other_half = self.group.other_half(leaving).unwrap_or_default();
        let of_peer = |peer| {
            let contact = self.contact(peer);
            contact.attendance.forfeit(contact.silence(self.now), self.config.rejoin_time, self.now)
        };
        other_half.iter().map(of_peer).min().unwrap_or(Forfeit::Unproven)
    }

    fn put_out(&mut self, leaving: Peers, forfeit: Forfeit) {
        if forfeit == Forfeit::Proven && self.phase.is_live() {
            self.group.break_tie(leaving);
        }
        self.remove_members(leaving);
    }

    fn silence_limit(&self, peer: u8) -> Duration {
        match self.contact(peer).heard_at() {
            Some(_) => self.config.rejoin_time,
            None => self.config.rejoin_time.max(FIRST_PACKET_LIMIT),
        }
    }
}
