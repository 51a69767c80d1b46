//! What a member does in a room.

use bitstep_net::{HostCommand, Place};
use serde_json::Value;

use super::Driver;
use crate::error::Error;
#[cfg(doc)]
use bitstep_net::Online;

/// What a member does in a room. With local matches these do nothing.
impl Driver {
    /// As [`Online::sit_down`], for the lineup's seats. A spectator asks for one.
    pub fn sit_down(&mut self) {
        let Some(source) = self.source.online_mut() else { return };
        if self.lineup.own().next().is_none() {
            self.lineup.reduce_to_player();
        }
        source.sit_down(&self.lineup);
    }

    /// As [`Online::stand_up`].
    pub fn stand_up(&mut self) {
        let Some(source) = self.source.online_mut() else { return };
        source.stand_up();
        self.set_ready(false);
    }

    /// Keeps a note of the front end's with the rejoin token, as privately and for as long. A later
    /// run finds it by [`note_for`](crate::note_for) or [`notes_left_behind`](crate::notes_left_behind).
    pub fn set_note(&mut self, note: Value) {
        if let Some(source) = self.source.online_mut() {
            source.set_note(note);
        }
    }

    /// As [`Online::try_again`].
    pub fn try_again(&mut self) {
        if let Some(source) = self.source.online_mut() {
            source.online.try_again();
        }
        self.clear_passed_error();
    }

    /// As [`Online::lose_server`].
    pub fn lose_server(&mut self) {
        if let Some(source) = self.source.online_mut() {
            source.online.lose_server();
        }
    }

    /// As [`Online::say`].
    #[must_use]
    pub fn say(&mut self, text: &str) -> bool {
        self.source.online_mut().is_some_and(|source| source.online.say(text))
    }

    /// As [`Online::command`]. In a match of another game or size, the host keeps one seat.
    ///
    /// # Errors
    ///
    /// If the room cannot do that now.
    pub fn command(&mut self, command: HostCommand) -> Result<(), Error> {
        let Some(source) = self.source.online_mut() else { return Ok(()) };
        if let (HostCommand::SetMatch(new), Some(lobby)) = (&command, source.online.lobby()) {
            let old = &lobby.hosting.setup;
            let has_other_seats = new.game != old.game || new.picks.len() != old.picks.len();
            let plays = lobby.me().is_some_and(|me| me.place != Place::Watching);
            if has_other_seats && plays && lobby.plan.is_none() {
                self.lineup.reduce_to_player();
                source.sit_down(&self.lineup);
            }
        }
        Ok(source.online.command(command)?)
    }
}
