//! Delivers a match's final frames and hand-overs, each once and in order.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bitstep_session::HandOver;

use super::OnlineMatch;
use crate::online::event::RoomEvent;

impl OnlineMatch {
    pub(in crate::online) fn take_events(
        &mut self,
        events: &mut VecDeque<RoomEvent>,
        now: Duration,
    ) {
        let before = self.newest.frame();
        while let Some(frame) = self.role.poll_live_frame() {
            if frame.frame() > self.newest.frame() {
                self.newest = frame.clone();
                events.push_back(RoomEvent::LiveFrame { frame, drop_ins: self.drop_ins() });
            }
        }
        self.take_frames_in_order(events);
        if self.newest.frame() > self.given.frame() {
            for (seat, drop_in) in self.drop_ins() {
                self.rename(seat, drop_in);
            }
        }
        if self.newest.frame() > before {
            self.moved_at = now;
        }
    }

    /// Each seat that has changed hands up to the newest frame, with its drop-in player's name at that frame.
    fn drop_ins(&self) -> BTreeMap<u8, Option<String>> {
        let latest: BTreeMap<_, _> =
            self.hand_overs_so_far().iter().map(|it| (it.seat, it.drop_in)).collect();
        latest
            .into_iter()
            .map(|(seat, drop_in)| (seat, drop_in.map(|number| self.drop_in_name(number))))
            .collect()
    }

    /// Delivers each new final frame, after the hand-overs that lead to it.
    fn take_frames_in_order(&mut self, events: &mut VecDeque<RoomEvent>) {
        self.held_back.extend(std::iter::from_fn(|| self.role.poll_frame()));
        while let Some(frame) = self.held_back.front() {
            let next = self.role.hand_overs().get(self.hand_overs_given);
            let Some(&HandOver { frame, seat, drop_in, .. }) =
                next.filter(|next| next.frame < frame.frame())
            else {
                self.given = frame.clone();
                self.newest = self.or_newest(frame).clone();
                self.audience.count(frame);
                events.extend(self.held_back.pop_front().map(RoomEvent::Frame));
                continue;
            };
            // The player's name comes from the host through the server, and may arrive after the frames.
            let is_unnamed = drop_in.is_some_and(|number| self.plan.drop_in(number).is_none());
            if is_unnamed && self.outcome().is_none() {
                return;
            }
            let name = drop_in.map(|number| self.drop_in_name(number));
            self.rename(seat, name.clone());
            self.hand_overs_given += 1;
            events.push_back(RoomEvent::HandOver { frame, seat, name });
        }
    }

    /// The hand-overs that lead to the newest delivered frame.
    pub(super) fn hand_overs_so_far(&self) -> &[HandOver] {
        let all = self.role.hand_overs();
        &all[..all.partition_point(|hand_over| hand_over.frame < self.newest.frame())]
    }

    fn drop_in_name(&self, number: u16) -> String {
        self.plan.drop_in(number).map_or("Guest".to_owned(), |drop_in| drop_in.name.clone())
    }

    /// Sets the name shown for a seat: its drop-in player's, or else its AI's.
    fn rename(&mut self, seat: u8, drop_in: Option<String>) {
        if let Some(shown) = self.names.get_mut(usize::from(seat)) {
            *shown = drop_in.unwrap_or_else(|| self.plan.hosting.ai_label(seat));
        }
    }
}
