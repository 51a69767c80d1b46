//! How a drop-in player joins a match, and when it is removed. The host decides both.

use std::time::Duration;

use super::Session;
use crate::contact::Contact;
use crate::membership::Membership;
use crate::open_seat::HOST;
use crate::outcome::Outcome;
use crate::packet::{Body, Packet};
use crate::packet_error::PacketError;
use crate::peers::Peers;

/// A drop-in player is admitted once it is at most this many frames behind. The others wait while
/// it gets the rest.
const NEAR_FRAMES: u32 = 120;
/// How long the match waits for a silent drop-in player.
pub const DROP_IN_SILENCE: Duration = Duration::from_secs(2);
/// The same timeout before a drop-in player's first packet, since it may still be connecting.
const FIRST_DROP_IN_SILENCE: Duration = Duration::from_secs(5);
/// How long a drop-in player's link may be reported dead before the player is removed. A link is
/// reported this much before the timeouts above, so that the total wait equals them.
const COMPLAINT_TIME: Duration = Duration::from_secs(1);

impl Session {
    /// Handles a packet from the host, at a drop-in player that is not yet a member.
    pub(super) fn on_packet_while_approaching(
        &mut self,
        packet: &Packet,
    ) -> Result<(), PacketError> {
        let me = self.config.me;
        // A host that has restarted may no longer have the frames that it sent us.
        let has_restarted =
            packet.membership.incarnation(HOST) > self.group.membership.incarnation(HOST);
        if matches!(packet.body, Body::CalledOff) {
            self.end(Outcome::CalledOff);
        } else if packet.membership.drop_in(me) == Some(self.config.incarnation) {
            self.take_seat(&packet.membership);
        } else if packet.membership.incarnation(me) >= self.config.incarnation
            || matches!(packet.body, Body::Done { .. } | Body::Desync(_) | Body::Out)
        {
            self.end(Outcome::Lost);
        } else {
            self.group.merge(&packet.membership, self.log.confirmed().frame());
        }
        if has_restarted && self.catch_up.has_received() && !self.phase.has_ended() {
            self.end(Outcome::Lost);
        }
        match &packet.body {
            Body::History(chunk) if !self.phase.has_ended() => self.on_history(HOST, chunk),
            _ => Ok(()),
        }
    }

    /// Whether the sender is a newer drop-in player than any that we know of at its seat.
    pub(super) fn is_from_a_new_drop_in(&self, from: u8, packet: &Packet) -> bool {
        self.config.is_drop_in(from)
            && packet.membership.incarnation(from) > self.group.membership.incarnation(from)
    }

    /// At the host: helps a new drop-in player to catch up, admits it, or rejects it.
    pub(super) fn on_new_drop_in(&mut self, from: u8, packet: &Packet) {
        let with_it = self.group.membership.with_drop_in(from, packet.membership.incarnation(from));
        match &packet.body {
            Body::Approaching { .. } if self.is_returning() => {
                // The seat's previous player will not send us the match.
                self.give_up_on(from);
                self.to_tell.insert(from);
            }
            Body::Approaching { played, want } => {
                // The seat's previous player can no longer be reached.
                self.remove_members(Peers::only(from));
                if self.log.settled().frame().saturating_sub(*played) <= NEAR_FRAMES {
                    self.merge_membership(&with_it);
                } else {
                    self.serve(from, want);
                }
            }
            // Our last incarnation admitted the player, which may be the only peer that has the match.
            _ if self.is_returning() && !self.catch_up.has_received() => {
                self.merge_membership(&with_it)
            }
            // The player has given up, or we have resumed from frames that may differ from its own.
            _ => self.merge_membership(&with_it.without(Peers::only(from))),
        }
    }

    /// Resets the contact of each drop-in player that has joined or left since `before`.
    pub(super) fn renew_drop_in_contacts(&mut self, before: &Membership) {
        for peer in self.config.reserved_peers().iter() {
            if self.group.membership.drop_in(peer) != before.drop_in(peer) {
                *self.contact_mut(peer) = Contact::expected_from(self.now);
            }
        }
    }

    /// The members that have been silent for long enough to be reported to the others.
    pub(super) fn unheard(&self) -> Peers {
        let is_unheard = |&(peer, silence): &(u8, Duration)| {
            silence + COMPLAINT_TIME > self.drop_in_silence_limit(peer)
        };
        self.silences().filter(is_unheard).map(|(peer, _)| peer).collect()
    }

    /// At the host: removes the drop-in players that stall the match.
    pub(super) fn drop_unreachable_drop_ins(&mut self) {
        let (now, blamed) = (self.now, self.drop_ins_with_a_dead_link());
        let mut leaving = Peers::default();
        let drop_ins = self.group.others().intersection(self.config.reserved_peers());
        for drop_in in drop_ins.iter() {
            let is_blamed = blamed.contains(drop_in) && !self.may_alone_have_the_match(drop_in);
            let contact = self.contact_mut(drop_in);
            contact.blamed_since = is_blamed.then(|| contact.blamed_since.unwrap_or(now));
            if contact.blamed_since.is_some_and(|since| now > since + COMPLAINT_TIME) {
                leaving.insert(drop_in);
            }
        }
        self.remove_members(leaving);
    }

    /// Whether a drop-in player that this returning peer does not know of may still send it the match.
    pub(super) fn may_hear_from_a_drop_in(&self) -> bool {
        let absent = self.config.reserved_peers().without(self.group.membership.members);
        self.now.saturating_sub(self.created) < self.config.rejoin_time
            && absent.iter().any(|peer| !self.contact(peer).has_ended)
    }

    /// The drop-in players that the host does not hear, or that have a dead link to a member that it hears.
    fn drop_ins_with_a_dead_link(&self) -> Peers {
        let mut blamed = self.unheard();
        let heard = self.group.membership.members.without(blamed);
        for peer in heard.without(Peers::only(HOST)).iter() {
            // A peer that is itself waiting for a third peer is not the cause.
            let awaited = self.contact(peer).awaited.intersection(heard);
            let missed: Peers =
                awaited.iter().filter(|&other| !self.waits_for_a_third(other, peer)).collect();
            if self.config.is_drop_in(peer) && !missed.is_empty() {
                blamed.insert(peer);
            } else if !missed.contains(HOST) {
                // A peer that does not even hear the host is at fault itself, so its complaints are ignored.
                blamed = blamed.union(missed);
            }
        }
        blamed.intersection(self.config.reserved_peers())
    }

    /// Whether only this drop-in player may have the match. A returning host then waits for it as
    /// for a regular peer.
    fn may_alone_have_the_match(&self, drop_in: u8) -> bool {
        let others = self.group.others().without(Peers::only(drop_in));
        self.is_returning() && !others.iter().any(|peer| self.contact(peer).has_history)
    }

    fn drop_in_silence_limit(&self, peer: u8) -> Duration {
        match self.contact(peer).heard_at() {
            Some(_) => DROP_IN_SILENCE,
            None => FIRST_DROP_IN_SILENCE,
        }
    }
}
