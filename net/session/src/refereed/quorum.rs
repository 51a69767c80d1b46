//! Majorities. Any two share a peer, so two sides of a split never both settle a frame.

use super::Refereed;
use super::member::Exit;
use crate::outcome::Leaving;
use crate::witness::Forfeit;

/// How many of the peers that count are on one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    Minority,
    Half,
    Majority,
}

impl Refereed {
    /// The peers that count toward a majority at a frame.
    pub(super) fn counted_at(&self, frame: u32) -> impl Iterator<Item = u8> + Clone {
        self.ledger.voters_at(frame).filter(|peer| !self.is_excused(*peer))
    }

    /// A peer that has said goodbye takes no further part on any side.
    fn is_excused(&self, peer: u8) -> bool {
        let has_quit = |(_, cause)| cause != Leaving::Lost;
        matches!(self.member(peer).exit, Some(Exit::Excused(_)))
            || self.ledger.departure(peer).is_some_and(has_quit)
    }

    /// The least share that `is_on_side` has, among the voters of any frame that is not settled.
    pub(super) fn share(&self, is_on_side: impl Fn(u8) -> bool) -> Share {
        self.share_without(|_| false, is_on_side)
    }

    pub(super) fn share_without(
        &self,
        is_left_out: impl Fn(u8) -> bool,
        is_on_side: impl Fn(u8) -> bool,
    ) -> Share {
        let share_at = |frame| {
            share_of(self.counted_at(frame).filter(|peer| !is_left_out(*peer)), &is_on_side)
        };
        self.ledger
            .frames_with_new_voters()
            .into_iter()
            .map(share_at)
            .min()
            .unwrap_or(Share::Minority)
    }

    /// At the referee: settles the frames that a majority has acknowledged.
    pub(super) fn settle_acknowledged(&mut self) {
        let mut frame = self.ledger.settled().frame();
        while frame < self.ledger.newest().frame() {
            let has_next =
                |peer| peer == self.config.me || self.member(peer).player.acknowledged > frame;
            if share_of(self.counted_at(frame), has_next) != Share::Majority {
                break;
            }
            frame += 1;
        }
        if frame > self.ledger.settled().frame() {
            self.ledger.settle(frame);
            if self.period.is_none() {
                self.send_at_next_update();
            }
        }
    }

    /// Whether the peers that are not on our side forfeit, if they are exactly half. Only the witness can tell.
    pub(super) fn forfeit_of_other_half(&self, is_on_side: impl Fn(u8) -> bool) -> Forfeit {
        let others =
            self.counted_at(self.ledger.settled().frame()).filter(|peer| !is_on_side(*peer));
        let forfeit = |peer| {
            let member = self.member(peer);
            let mut attendance = member.attendance;
            if !self.is_refereeing() {
                // A player is in touch with the others through its referee.
                attendance.in_touch_at = self.member(self.referee()).attendance.in_touch_at;
            }
            match member.exit {
                Some(Exit::Withdrawn) => Forfeit::Unproven,
                _ => {
                    attendance.forfeit(member.silence(self.now), self.config.rejoin_time, self.now)
                }
            }
        };
        others.map(forfeit).min().unwrap_or(Forfeit::Unproven)
    }

    /// Counts majorities without the peers that are not on our side.
    pub(super) fn excuse_other_half(&mut self, is_on_side: impl Fn(u8) -> bool) {
        let counted: Vec<_> = self.counted_at(self.ledger.settled().frame()).collect();
        for peer in counted.into_iter().filter(|peer| !is_on_side(*peer)) {
            self.member_mut(peer).exit = Some(Exit::Excused(Leaving::Lost));
        }
    }
}

fn share_of(peers: impl Iterator<Item = u8>, is_on_side: impl Fn(u8) -> bool) -> Share {
    let lead: i32 = peers.map(|peer| if is_on_side(peer) { 1 } else { -1 }).sum();
    match lead {
        ..0 => Share::Minority,
        0 => Share::Half,
        1.. => Share::Majority,
    }
}
