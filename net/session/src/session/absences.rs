//! When a silent peer is put out, and when that is its forfeit.

use std::time::Duration;

use super::Session;
use super::drop_ins::DROP_IN_SILENCE;
use crate::open_seat::HOST;
use crate::outcome::Outcome;
use crate::peers::Peers;
use crate::testimony::Testimony;
use crate::witness::Forfeit;

/// The least that is waited for a peer's first packet, while it may still be connecting.
const FIRST_PACKET_LIMIT: Duration = Duration::from_secs(30);

impl Session {
    /// Takes a witness's word about another peer. Give one for each peer about once a second. Without
    /// them, a match of two is broken off when one drops out; with them, that one forfeits.
    pub fn hear_witness(&mut self, peer: u8, testimony: Testimony) {
        if self.config.is_other_peer(peer) {
            self.contact_mut(peer).testimony = Some(testimony);
        }
    }

    /// Puts no regular peer out for its silence before this time, as when the fault is known to lie
    /// with this machine's own network. Each call replaces the last.
    pub fn wait_until(&mut self, time: Duration) {
        self.waits_until = time;
    }

    /// How much longer a silent peer is waited for.
    pub fn time_left_for(&self, peer: u8) -> Duration {
        let by_silence = self.silence_limit(peer).saturating_sub(self.silence_of(peer));
        by_silence.max(self.waits_until.saturating_sub(self.now))
    }

    /// Counts a peer as gone without waiting out its silence, as when its links have closed.
    /// A drop-in player has no say in who is put out: it ends as lost if it gives up on the last regular
    /// peer, and otherwise leaves the matter to them.
    pub fn give_up_on(&mut self, peer: u8) {
        if !self.config.is_other_peer(peer) {
            return;
        }
        let is_absent_drop_in = self.config.is_drop_in(peer) && !self.group.others().contains(peer);
        if self.phase.has_ended() || is_absent_drop_in {
            self.contact_mut(peer).has_ended = true;
        } else if !self.config.is_drop_in(self.config.me) {
            self.put_out(Peers::only(peer), self.forfeit_of(Peers::only(peer)));
            // A returning peer would otherwise wait for that drop-in player to bring it the match.
            let is_drop_in = self.config.is_drop_in(peer);
            self.contact_mut(peer).has_ended |= is_drop_in;
        } else if self.group.others().without(self.config.reserved_peers()) == Peers::only(peer) {
            self.end(Outcome::Lost);
        }
    }

    pub(super) fn drop_silent_peers(&mut self) {
        if self.config.is_drop_in(self.config.me) {
            self.leave_if_cut_off();
            return;
        }
        if self.config.me == HOST {
            self.drop_unreachable_drop_ins();
        }
        let silent = self.silences().filter(|&(peer, silence)| silence > self.silence_limit(peer));
        let silent: Peers = silent.map(|(peer, _)| peer).collect();
        if silent.is_empty() || self.now < self.waits_until {
            return;
        }
        match self.forfeit_of(silent) {
            Forfeit::Pending => {}
            forfeit => self.put_out(silent, forfeit),
        }
    }

    /// It is asked of the witness only where the members that stay need it to play on.
    fn forfeit_of(&self, leaving: Peers) -> Forfeit {
        let other_half = self.group.other_half(leaving).unwrap_or_default();
        let of_peer = |peer| self.contact(peer).forfeit(self.config.rejoin_time, self.now);
        other_half.iter().map(of_peer).min().unwrap_or(Forfeit::Unproven)
    }

    fn put_out(&mut self, leaving: Peers, forfeit: Forfeit) {
        if forfeit == Forfeit::Proven && self.phase.is_live() {
            self.group.break_tie(leaving);
        }
        self.remove_members(leaving);
    }

    /// A drop-in player puts nobody out. It waits a little longer than the regular peers, to hear what they decide.
    fn leave_if_cut_off(&mut self) {
        let is_too_long = |(peer, silence): (u8, Duration)| {
            silence.saturating_sub(DROP_IN_SILENCE) > self.silence_limit(peer)
        };
        if !self.phase.has_ended()
            && self.now >= self.waits_until
            && self.silences().any(is_too_long)
        {
            self.end(Outcome::Lost);
        }
    }

    fn silence_limit(&self, peer: u8) -> Duration {
        match self.contact(peer).heard_at() {
            Some(_) => self.config.rejoin_time,
            None => self.config.rejoin_time.max(FIRST_PACKET_LIMIT),
        }
    }
}
