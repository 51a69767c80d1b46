//! When a silent peer is removed, and when that counts as a forfeit.

use std::time::Duration;

use super::Session;
use super::drop_ins::DROP_IN_SILENCE;
use crate::open_seat::HOST;
use crate::outcome::Outcome;
use crate::peers::Peers;
use crate::testimony::Testimony;
use crate::witness::Forfeit;

/// The shortest timeout for a peer's first packet, since the peer may still be connecting.
const FIRST_PACKET_LIMIT: Duration = Duration::from_secs(30);

impl Session {
    /// Takes the witness's report about another peer. Call it for each peer about once a second. Without
    /// reports, a two-peer match is aborted when one peer disconnects. With them, that peer forfeits.
    #[doc(hidden)]
    pub fn hear_witness(&mut self, peer: u8, testimony: Testimony) {
        if self.config.is_other_peer(peer) {
            self.contact_mut(peer).testimony = Some(testimony);
        }
    }

    /// Suspends the regular peers' timeouts until `time`, for example when this machine's own
    /// network is known to be down. Each call replaces the last.
    #[doc(hidden)]
    pub fn wait_until(&mut self, time: Duration) {
        self.waits_until = time;
    }

    /// The time left until a silent peer times out.
    #[doc(hidden)]
    pub fn time_left_for(&self, peer: u8) -> Duration {
        let by_silence = self.silence_limit(peer).saturating_sub(self.silence_of(peer));
        by_silence.max(self.waits_until.saturating_sub(self.now))
    }

    /// Removes a peer without waiting for its timeout, for example when its links have closed. A
    /// drop-in player cannot remove peers. If it gives up on the last regular peer, its session
    /// ends as lost. Otherwise it leaves the decision to the regular peers.
    pub fn give_up_on(&mut self, peer: u8) {
        if !self.config.is_other_peer(peer) {
            return;
        }
        let is_absent_drop_in = self.config.is_drop_in(peer) && !self.group.others().contains(peer);
        if self.phase.has_ended() || is_absent_drop_in {
            self.contact_mut(peer).has_ended = true;
        } else if !self.config.is_drop_in(self.config.me) {
            self.put_out(Peers::only(peer), self.forfeit_of(Peers::only(peer)));
            // A returning peer would otherwise wait for that drop-in player to send it the match.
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

    /// Whether the `leaving` peers forfeit. The witness is consulted only to break a tie.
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

    /// A drop-in player can't remove a peer. It waits a little longer than the regular peers, to
    /// hear their decision.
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
