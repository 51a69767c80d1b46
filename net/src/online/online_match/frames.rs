//! Gives out a match's final frames and hand-overs, each once and in order, through changes of role.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bitstep_core::Simulation;
use bitstep_session::HandOver;

use super::OnlineMatch;
use crate::online::event::Event;

impl OnlineMatch {
    pub(in crate::online) fn take_events(&mut self, events: &mut VecDeque<Event>, now: Duration) {
        let before = self.newest.frame();
        while let Some(frame) = self.role.poll_live_frame() {
            self.note_fork(&frame);
            if frame.frame() > self.newest.frame() && !self.is_forked {
                self.newest = frame.clone();
                events.push_back(Event::LiveFrame { frame, guests: self.guests() });
            }
        }
        self.take_frames_in_order(events);
        if self.newest.frame() > self.given.frame() {
            for (seat, guest) in self.guests() {
                self.rename(seat, guest);
            }
        }
        if self.newest.frame() > before {
            self.moved_at = now;
        }
    }

    /// Each seat that has changed hands by the newest frame, and the name of its guest then.
    fn guests(&self) -> BTreeMap<u8, Option<String>> {
        let latest: BTreeMap<_, _> =
            self.hand_overs_so_far().iter().map(|it| (it.seat, it.guest)).collect();
        latest
            .into_iter()
            .map(|(seat, guest)| (seat, guest.map(|number| self.guest_name(number))))
            .collect()
    }

    fn note_fork(&mut self, replayed: &Simulation) {
        let differs = |given: &Simulation| {
            given.frame() == replayed.frame() && given.history() != replayed.history()
        };
        if differs(&self.given) || differs(&self.newest) {
            self.is_forked = true;
            self.quit();
        }
    }

    /// Gives out each new final frame, after the hand-overs that lead to it.
    fn take_frames_in_order(&mut self, events: &mut VecDeque<Event>) {
        while let Some(frame) = self.role.poll_frame() {
            self.note_fork(&frame);
            if frame.frame() > self.given.frame() && !self.is_forked {
                self.held_back.push_back(frame);
            }
        }
        while let Some(frame) = self.held_back.front() {
            let next = self.role.hand_overs().get(self.hand_overs_given);
            let Some(&HandOver { frame, seat, guest, .. }) =
                next.filter(|next| next.frame < frame.frame())
            else {
                self.given = frame.clone();
                self.newest = self.or_newest(frame).clone();
                self.audience.count(frame);
                events.extend(self.held_back.pop_front().map(Event::Frame));
                continue;
            };
            // The players have gone back, and the inputs happen to have been the same since.
            if frame < self.given.frame() {
                self.is_forked = true;
                self.held_back.clear();
                return self.quit();
            }
            // The host's word comes by the server, and may be slower than the frames.
            let is_unnamed = guest.is_some_and(|number| self.plan.guest(number).is_none());
            if is_unnamed && self.outcome().is_none() {
                return;
            }
            let name = guest.map(|number| self.guest_name(number));
            self.rename(seat, name.clone());
            self.hand_overs_given += 1;
            events.push_back(Event::HandOver { frame, seat, name });
        }
    }

    /// Those that lead to the newest frame that was given out.
    pub(super) fn hand_overs_so_far(&self) -> &[HandOver] {
        let all = self.role.hand_overs();
        &all[..all.partition_point(|hand_over| hand_over.frame < self.newest.frame())]
    }

    fn guest_name(&self, number: u16) -> String {
        self.plan.guest(number).map_or("Guest".to_owned(), |guest| guest.name.clone())
    }

    /// With no guest, the seat is the AI's.
    fn rename(&mut self, seat: u8, guest: Option<String>) {
        if let Some(shown) = self.names.get_mut(usize::from(seat)) {
            *shown = guest.unwrap_or_else(|| self.plan.hosting.ai_label(seat));
        }
    }
}
