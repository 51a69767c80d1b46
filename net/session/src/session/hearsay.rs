//! Which of a member's claims about the other peers are trusted.
//!
//! A regular peer is trusted only about itself. Each member sees for itself that another has quit,
//! fallen silent or come back, and so all honest members reach the same membership.

use super::Session;
use super::waiting::NOTICEABLE;
use crate::contact::Stance;
use crate::membership::Membership;
use crate::open_seat::HOST;
use crate::outcome::Outcome;
use crate::packet::Packet;
use crate::peers::Peers;

impl Session {
    /// Merges the parts of a packet's membership that its sender is trusted about.
    pub(super) fn hear_membership(&mut self, from: u8, packet: &Packet) {
        let news = &packet.membership;
        let is_believed = |peer: &u8| self.believes(from, *peer, news);
        let believed: Peers = (0..self.config.peers).filter(is_believed).collect();
        if self.is_returning() || self.must_believe(from) {
            let quitters =
                packet.quitters().intersection(believed).without(self.config.reserved_peers());
            self.group.quitters = self.group.quitters.union(quitters);
        }
        self.merge_membership(&self.group.membership.with_news_of(believed, news));
    }

    /// A member has continued without us. That ends our session only if the members still with us
    /// are no majority.
    pub(super) fn hear_that_we_are_out(&mut self, from: u8) {
        self.contact_mut(from).stance = Stance::WithoutUs;
        let members = self.group.membership.members.without(self.config.reserved_peers());
        let is_with_us = |peer: &u8| {
            let contact = self.contact(*peer);
            // A returning peer does not know who has left since it restarted.
            let may_have_gone = self.is_returning() && contact.silence(self.now) > NOTICEABLE;
            *peer == self.config.me || (contact.stance != Stance::WithoutUs && !may_have_gone)
        };
        let supporters = members.iter().filter(is_with_us).count() as u32;
        let is_outvoted = !self.config.is_drop_in(from) && supporters * 2 <= members.count();
        if is_outvoted || self.must_believe(from) {
            self.end(Outcome::Lost);
        }
    }

    /// Whether a responsive member has not reached `frame`, at which another member says that all
    /// have finished.
    pub(super) fn is_end_in_doubt(&self, frame: u32) -> bool {
        let has_not_reached = |(peer, silence)| {
            let reached = match self.contact(peer).stance {
                Stance::Playing { confirmed } | Stance::Elsewhere { confirmed } => confirmed,
                Stance::Unknown | Stance::WithoutUs => 0,
                Stance::Returning | Stance::Done => return false,
            };
            // A returning peer got its frames from one member only, so the others must confirm them.
            let is_in_doubt = reached < frame || self.is_returning();
            is_in_doubt && silence < 2 * NOTICEABLE && !self.config.is_drop_in(peer)
        };
        self.silences().any(has_not_reached)
    }

    /// A drop-in player has no vote, and trusts the regular peers.
    fn must_believe(&self, from: u8) -> bool {
        self.config.is_drop_in(self.config.me) && !self.config.is_drop_in(from)
    }

    fn believes(&self, from: u8, about: u8, news: &Membership) -> bool {
        if about == from || self.must_believe(from) {
            return true;
        }
        if about == self.config.me {
            return false;
        }
        let is_unheard =
            |peer| !self.group.others().contains(peer) || self.silence_of(peer) > NOTICEABLE;
        if !self.config.is_drop_in(about) {
            let has_gone = !self.group.others().contains(about);
            return has_gone || (self.is_returning() && is_unheard(about));
        }
        // Any regular peer may remove a drop-in player. Only the host admits one.
        let is_same_drop_in = news.incarnation(about) == self.group.membership.incarnation(about);
        let is_host_away = self.config.me != HOST && is_unheard(HOST);
        let may_say = from == HOST || is_same_drop_in || is_host_away;
        self.is_returning() || (may_say && !self.config.is_drop_in(from))
    }
}
