//! The queries that the runtime makes of a room.

use bitstep_core::{Rules, Setup};

use super::RoomClient;
use crate::link::LinkKind;
use crate::lobby::{Lobby, MatchResult};
use crate::online::event::RoomEvent;
use crate::online::online_match::OnlineMatch;
use crate::online::phase::MatchPhase;
use crate::online::token::RejoinToken;

impl RoomClient {
    /// The rules that are played in this room.
    pub fn rules(&self) -> Option<&Rules> {
        self.admission.rules()
    }

    /// Who is in the room, and who is ready.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// The token with which this machine can rejoin after a crash.
    pub fn token(&self) -> &RejoinToken {
        &self.token
    }

    /// Between matches: the next match's setup before its picks, and the seats that are played here.
    pub fn next_match(&self) -> Option<(Setup, Vec<u8>)> {
        if !self.matches.is_between() {
            return None;
        }
        let lobby = self.lobby()?;
        let is_local = |seat: &u8| matches!(lobby.seats.get(usize::from(*seat)), Some(Some(occupant)) if occupant.is_local);
        let local_seats = lobby.hosting.seats().filter(is_local).collect();
        Some((lobby.next_setup(), local_seats))
    }

    /// The result of the room's last match. The host has it from whichever player saw most of it.
    pub fn last_result(&self) -> Option<&MatchResult> {
        let own = self.token.result.as_ref();
        let is_shown = |result: &&MatchResult| !result.was_called_off;
        let Some(lobby) = self.lobby() else {
            // If a match is being rejoined, our own result is of an earlier match.
            return own.filter(is_shown).filter(|_| self.token().plan.is_none());
        };
        let hosts = lobby.last_result.as_ref();
        // The host's result is of the previous match, if the host has not seen this one end yet.
        let is_running = |own: &MatchResult| {
            lobby.plan.as_ref().is_some_and(|plan| plan.hosting.setup.seed == own.seed)
        };
        own.filter(|own| is_running(own)).or(hosts).filter(is_shown)
    }

    /// Returns the next event.
    pub fn poll_event(&mut self) -> Option<RoomEvent> {
        self.events.pop_front()
    }

    /// The match that is running, or the last one.
    pub fn current_match(&self) -> Option<&OnlineMatch> {
        self.matches.current()
    }

    /// The kind of link in use; the relay if any peer's packets arrive that way.
    pub fn link(&self) -> LinkKind {
        self.links.kind(self.matches.current().and_then(OnlineMatch::other_referee))
    }

    /// Whether this can be dropped without leaving a peer waiting for a packet.
    pub fn is_idle(&self) -> bool {
        !matches!(self.matches, MatchPhase::Linking { .. })
            && self.is_match_closed()
            && self.still_watched.is_empty()
    }
}
