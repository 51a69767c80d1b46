//! A member's side of a pause: asking for one, and holding the match for it.

use super::RoomClient;
use crate::lobby::{Message, Pause};
use crate::online::phase::MatchPhase;

impl RoomClient {
    /// The pause that the running match is in.
    pub fn pause(&self) -> Option<&Pause> {
        let MatchPhase::Playing(running) = &self.matches else { return None };
        let lobby = self.lobby.as_ref()?;
        let is_of_match = lobby.plan.as_ref()?.number == running.plan().number;
        lobby.pause.as_ref().filter(|_| is_of_match && running.has_time_to_pause())
    }

    /// Asks the host for a pause, or to end ours.
    pub fn ask_for_pause(&mut self, is_wanted: bool) {
        self.send_to_lobby(if is_wanted { Message::Pause } else { Message::GoOn });
    }

    pub(super) fn follow_pause(&mut self) {
        let pause = self.pause();
        let is_paused = pause.is_some();
        let is_loading = pause.is_some_and(|it| it.by.is_none() && it.countdown().is_none());
        let MatchPhase::Playing(running) = &mut self.matches else { return };
        running.set_paused(is_paused, self.now);
        if is_loading && running.should_report_loaded(self.now) {
            self.send_to_lobby(Message::GoOn);
        }
    }
}
