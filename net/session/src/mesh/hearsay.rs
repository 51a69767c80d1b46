//! Which of a member's claims about the other peers are trusted.
//!
//! A peer is trusted only about itself. Each member sees for itself that another has quit,
//! fallen silent or come back, and so all honest members reach the same membership.

use super::Mesh;
use crate::contact::Stance;
use crate::outcome::Outcome;
use crate::packet::Packet;
use crate::peers::Peers;
use crate::timeouts::NOTICEABLE;

impl Mesh {
    /// Merges the parts of a packet's membership that its sender is trusted about.
    pub(super) fn hear_membership(&mut self, from: u8, packet: &Packet) {
        let news = &packet.membership;
        let is_believed = |peer: &u8| self.believes(from, *peer);
        let believed: Peers = (0..self.config.peers).filter(is_believed).collect();
        if self.is_returning() {
            let quitters = packet.quitters().intersection(believed);
            self.group.quitters = self.group.quitters.union(quitters);
        }
        self.merge_membership(&self.group.membership.with_news_of(believed, news));
    }

    /// A member has continued without us. That ends our session only if the members still with us
    /// are no majority.
    pub(super) fn hear_that_we_are_out(&mut self, from: u8) {
        self.contact_mut(from).stance = Stance::WithoutUs;
        let members = self.group.membership.members;
        let is_with_us = |peer: &u8| {
            let contact = self.contact(*peer);
            // A returning peer does not know who has left since it restarted.
            let may_have_gone = self.is_returning() && contact.silence(self.now) > NOTICEABLE;
            *peer == self.config.me || (contact.stance != Stance::WithoutUs && !may_have_gone)
        };
        let supporters = members.iter().filter(is_with_us).count() as u32;
        if supporters * 2 <= members.count() {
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
            is_in_doubt && silence < 2 * NOTICEABLE
        };
        self.silences().any(has_not_reached)
    }

    fn believes(&self, from: u8, about: u8) -> bool {
        if about == from || about == self.config.me {
            return about == from;
        }
        let has_gone = !self.group.others().contains(about);
        has_gone || (self.is_returning() && self.silence_of(about) > NOTICEABLE)
    }
}
