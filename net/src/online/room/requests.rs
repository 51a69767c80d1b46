//! What a member asks of the host: seats, picks, names and readiness.

use super::RoomClient;
use crate::lobby::{Profile, SeatWish, TeamWish};

impl RoomClient {
    /// Sets a pick for each local seat. `None`, or a pick that the game refuses, keeps the host's pick.
    pub fn set_picks(&mut self, picks: Vec<Option<serde_json::Value>>) {
        self.request.picks = picks;
        self.send_request();
    }

    /// Sets whether this machine is ready for the next match, which starts when all are.
    pub fn set_ready(&mut self, is_ready: bool) {
        let number = self.lobby().map_or(self.token().next_number, |lobby| lobby.next_number);
        self.request.ready_for = is_ready.then_some(number);
        self.send_request();
    }

    /// Renames the players of this machine's seats from the next match on, or else its spectator.
    pub fn set_names(&mut self, names: &[String]) {
        let Profile { names: players, spectator_name, .. } = &mut self.request.profile;
        for (old, new) in players.iter_mut().chain(spectator_name).zip(names) {
            old.clone_from(new);
        }
        self.send_request();
    }

    /// Asks for a seat for each name, and waits in the queue until they are free. An open seat can be
    /// taken in mid-match.
    pub fn sit_down(&mut self, names: Vec<String>) {
        self.request.profile.names = names;
        self.request.wish = SeatWish::Queue;
        self.send_request();
    }

    /// Asks for seats in the team of this name.
    pub fn choose_team(&mut self, name: &str) {
        let number = self.request.team.as_ref().map_or(0, |last| last.number.wrapping_add(1));
        self.request.team = Some(TeamWish { name: name.to_owned(), number });
        self.send_request();
    }

    /// Leaves the queue, or gives up our seats to watch. An open seat goes back to its AI at once; any
    /// other is played to the end of the match.
    pub fn stand_up(&mut self) {
        self.request.wish = SeatWish::Watch;
        self.send_request();
    }
}
