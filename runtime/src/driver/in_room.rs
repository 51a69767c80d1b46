//! What a member reads and does in a room.

use bitstep_net::internal::{OnlineMatch, RoomClient};
use bitstep_net::{HostCommand, Invite, Lobby, MatchResult, Pause, Place, Plan, ServerUrl, Status};
use bitstep_session::Session;
use serde_json::Value;

use super::Driver;
use crate::error::{Error, WrongMode};
use crate::report::Connection;

/// The state of the room. For a local driver, these methods return `None` or `false`.
impl Driver {
    /// This machine's status in its room.
    pub fn status(&self) -> Option<Status> {
        Some(self.room()?.status())
    }

    /// Who is in the room, and who is ready. It is known once the host has described the room.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.room()?.lobby()
    }

    /// Whether this machine is the room's host.
    pub fn is_host(&self) -> bool {
        self.room().is_some_and(RoomClient::is_host)
    }

    /// The room's link, at the server's address that this machine uses.
    pub fn invite(&self) -> Option<&Invite> {
        Some(&self.source.online()?.invite)
    }

    /// The result of the room's last match, even if this machine missed its end.
    pub fn last_result(&self) -> Option<&MatchResult> {
        self.room()?.last_result()
    }

    /// The name of the latest replay that was begun in this room, perhaps by an earlier run.
    pub fn last_replay(&self) -> Option<&str> {
        self.source.online()?.last_replay()
    }

    /// Who plays which seat in the running match, or in the last.
    pub fn plan(&self) -> Option<&Plan> {
        Some(self.online_match()?.plan())
    }

    /// This machine's session in that match; `None` for a spectator of a match among equals.
    pub fn session(&self) -> Option<&Session> {
        self.online_match()?.session()
    }

    /// The pause that the running match is in.
    pub fn pause(&self) -> Option<&Pause> {
        self.room()?.pause()
    }

    /// Whether this machine only watches that match.
    pub fn is_watching(&self) -> bool {
        self.online_match().is_some_and(OnlineMatch::is_watching)
    }

    /// Whether this machine keeps to the relay, so that strangers in a public room do not learn its address.
    pub fn is_hiding_address(&self) -> bool {
        self.room().is_some_and(RoomClient::is_hiding_address)
    }

    /// The network statistics of that match.
    pub fn connection(&self) -> Option<Connection> {
        self.source.online()?.connection()
    }

    pub(super) fn online_match(&self) -> Option<&OnlineMatch> {
        self.room()?.current_match()
    }

    fn room(&self) -> Option<&RoomClient> {
        Some(&self.source.online()?.online)
    }
}

/// What a member does in a room. For a local driver, these methods fail with [`WrongMode::NotInRoom`].
impl Driver {
    /// Asks for the lineup's seats, or for one if this machine is watching, and waits in the queue
    /// until they are free. An open seat can be taken in mid-match.
    pub fn sit_down(&mut self) -> Result<(), WrongMode> {
        let source = self.source.online_mut()?;
        if self.lineup.own().next().is_none() {
            self.lineup.reduce_to_player();
        }
        source.sit_down(&self.lineup);
        Ok(())
    }

    /// As [`sit_down`](Self::sit_down), for this many people at the screen in place of the lineup. They
    /// are put in one team, and keep the seats that they have if there is no room for that many.
    pub fn sit_down_together(&mut self, people: usize) -> Result<(), WrongMode> {
        let source = self.source.online_mut()?;
        self.lineup.seat_people(people);
        source.sit_down(&self.lineup);
        Ok(())
    }

    /// Asks for seats in the [team](Lobby::teams) of this name, in any case of letters. If that is full, the
    /// wish stands until it has room, or one of its players asks for ours. Call it before the first update
    /// to be seated there.
    pub fn choose_team(&mut self, name: &str) -> Result<(), WrongMode> {
        self.source.online_mut()?.online.choose_team(name);
        Ok(())
    }

    /// Asks the host to [pause](Self::pause) the running match, or to end the pause that this machine asked
    /// for. It is granted if this machine has [pauses left](bitstep_net::Person::pauses_left).
    pub fn ask_for_pause(&mut self, is_wanted: bool) -> Result<(), WrongMode> {
        self.source.online_mut()?.online.ask_for_pause(is_wanted);
        Ok(())
    }

    /// Leaves the queue, or gives up this machine's seats to watch. An open seat goes back to its AI at
    /// once. Any other is played to the end of the match.
    pub fn stand_up(&mut self) -> Result<(), WrongMode> {
        self.source.online_mut()?.stand_up();
        self.set_ready(false);
        Ok(())
    }

    /// Stops [hiding this machine's address](Self::is_hiding_address). From the next match on, it links
    /// directly to each peer that has done the same.
    pub fn allow_direct_links(&mut self) -> Result<(), WrongMode> {
        self.source.online_mut()?.online.allow_direct_links();
        Ok(())
    }

    /// After a failure: reconnects at once, or asks the host again. This machine keeps its place.
    pub fn try_again(&mut self) -> Result<(), WrongMode> {
        self.source.online_mut()?.online.try_again();
        self.clear_passed_error();
        Ok(())
    }

    /// Sets the address at which guests now reach the room server, as when a tunnel has a new name.
    ///
    /// A host passes it on to the guests that it can still reach, who get
    /// [`Event::Moved`](crate::Event::Moved). A guest uses it the next time that it connects.
    pub fn set_server(&mut self, server: ServerUrl) -> Result<(), WrongMode> {
        self.source.online_mut()?.set_server(server);
        Ok(())
    }

    /// For a host: declares that guests cannot reach the server until the next
    /// [`set_server`](Self::set_server). A match waits for them meanwhile, and none of them forfeits.
    pub fn lose_server(&mut self) -> Result<(), WrongMode> {
        self.source.online_mut()?.online.lose_server();
        Ok(())
    }

    /// Saves a front end's note with the rejoin token, with the same privacy and lifetime. A later
    /// run finds it by `note_for` or `notes_left_behind`.
    #[doc(hidden)]
    pub fn set_note(&mut self, note: Value) -> Result<(), WrongMode> {
        self.source.online_mut()?.set_note(note);
        Ok(())
    }

    /// Sends a line of chat, cut to 200 characters. Everyone gets it as
    /// [`RoomNews::Said`](bitstep_net::RoomNews::Said), this machine too.
    ///
    /// Returns `false` if it was not sent: there is no room to reach, or this machine is over the rate
    /// limit of five lines at once and then one every two seconds.
    #[must_use]
    pub fn say(&mut self, text: &str) -> bool {
        self.source.online_mut().is_ok_and(|source| source.online.say(text))
    }

    /// As [`say`](Self::say), for this machine's team alone. The line passes through the host's program.
    #[must_use]
    pub fn say_to_team(&mut self, text: &str) -> bool {
        self.source.online_mut().is_ok_and(|source| source.online.say_to_team(text))
    }

    /// Runs a host's command. If it changes the game or the number of seats, the host keeps one seat.
    ///
    /// # Errors
    ///
    /// For a guest, for a match that cannot be played online, and for a command that must wait for the
    /// running match to end. The room stays as it was.
    pub fn command(&mut self, command: HostCommand) -> Result<(), Error> {
        let source = self.source.online_mut()?;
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
