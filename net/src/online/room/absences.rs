//! What a member tells its session about absent peers: who has forfeited, who will not be back, and
//! who must be waited for because the fault is not theirs.

use std::time::Duration;

use bitstep_room::Member;
use bitstep_room::protocol::HOST_PATIENCE;

use super::{Role, RoomClient};
use crate::lobby::{Lobby, Plan};
use crate::online::phase::{Access, Connection, MatchPhase};
use crate::online::status::Status;
use crate::online::witness::Venue;

/// The timeout for a peer that cannot come back.
const LAST_SILENCE: Duration = Duration::from_millis(1500);
/// How long the witness's report is awaited after a goodbye. The report makes it a forfeit.
const WITNESS_TIME: Duration = Duration::from_secs(2);
/// After this silence of a peer, a calm server is asked for a witness.
const WORRYING_SILENCE: Duration = Duration::from_millis(700);
/// With a shorter rejoin time, the gap between calm pings would look like an absence.
const CALM_REJOIN_TIME: Duration = Duration::from_secs(25);
/// The time that a suspended program needs to find its connection dead, and to reconnect.
const WAKING_TIME: Duration = Duration::from_secs(8);

impl RoomClient {
    pub fn lose_server(&mut self) {
        if self.is_host() && !matches!(self.access, Access::Closed { .. }) {
            self.access = Access::Closed { since: self.now };
        }
    }

    pub(super) fn follow_absences(&mut self) {
        let is_running = matches!(self.matches, MatchPhase::Playing(_));
        self.links.room.is_watchful = self.needs_witness();
        let may_ask = self.links.room.is_watchful || !self.links.room.is_calm();
        if is_running && may_ask && self.witness.is_due(self.now) {
            self.links.room.ask_for_witness();
        }
        let Some(current) = self.matches.current() else { return };
        let plan = current.plan();
        let silences: Vec<_> =
            current.session().into_iter().flat_map(|session| session.silences()).collect();
        let is_back = |&(peer, silence): &(u8, Duration)| {
            silence < LAST_SILENCE && self.links.present.contains(&plan.member_of(peer))
        };
        if let Access::Moved { since } = self.access
            && self.now > since + 2 * LAST_SILENCE
            && (!is_running || silences.iter().all(is_back))
        {
            self.access = Access::Open;
        }
        let is_lost = |&(peer, silence): &(u8, Duration)| {
            silence > LAST_SILENCE && self.has_left_match(plan.member_of(peer), plan)
        };
        // Cap the wait, however often it is extended.
        let longest_silence =
            silences.iter().map(|(_, silence)| *silence).max().unwrap_or_default();
        let latest =
            (self.now + HOST_PATIENCE + plan.hosting.patience()).saturating_sub(longest_silence);
        let lost: Vec<u8> = silences.into_iter().filter(is_lost).map(|(peer, _)| peer).collect();
        let awake_by = self.woke_at.map_or(Duration::ZERO, |at| at + WAKING_TIME);
        let waits_until = self.excused_until(plan.hosting.patience()).max(awake_by).min(latest);

        // A spectator waits as long as the players may, if the host's last description still has the match.
        let is_on = self
            .lobby
            .as_ref()
            .and_then(|it| it.plan.as_ref())
            .is_some_and(|it| it.number == plan.number);
        let stays = is_on
            && self.exit.is_none()
            && (self.request.profile.is_person || self.status() == Status::InRoom);
        let patience = plan.hosting.patience() + if stays { HOST_PATIENCE } else { Duration::ZERO };
        let is_visitor = !plan.depends_on(self.links.me);
        let waits_until = if is_visitor && stays { latest } else { waits_until };

        let Some(current) = self.matches.current_mut() else { return };
        if let Some(spectator) = current.spectator_mut() {
            spectator.set_patience(patience);
        }
        let Some(session) = current.session_mut() else { return };
        session.wait_until(waits_until);
        for peer in lost {
            session.give_up_on(peer);
        }
    }

    /// Whether a forfeit may have to be proven soon. Until then, a calm server is left in peace.
    fn needs_witness(&self) -> bool {
        if self.lobby.as_ref().is_some_and(|it| it.hosting.patience() < CALM_REJOIN_TIME) {
            return true;
        }
        let MatchPhase::Playing(current) = &self.matches else { return false };
        let has_just_left = |at: &Duration| self.now < *at + 2 * WITNESS_TIME;
        let mut silences = current.session().into_iter().flat_map(|session| session.silences());
        silences.any(|(_, silence)| silence > WORRYING_SILENCE)
            || self.gone.values().any(has_just_left)
    }

    pub(super) fn on_witness(&mut self, steady_for: Duration, quiet: &[(Member, Duration)]) {
        if self.access != Access::Open {
            return self.witness.forget_absences();
        }
        self.witness.note_quiet(quiet, self.now);
        let Some(current) = self.matches.current_mut() else { return };
        let venue = if current.plan().hosting.runs_server { Venue::Hosts } else { Venue::Neutral };
        let peers = current.plan().peers.clone();
        let Some(session) = current.session_mut() else { return };
        for (peer, (member, _)) in (0..).zip(peers) {
            let testimony =
                self.witness.testimony(member, &self.links.present, (venue, steady_for), self.now);
            session.hear_witness(peer, testimony);
        }
    }

    /// Whether a peer has said goodbye, or has said that its side of this match has ended.
    fn has_left_match(&self, member: Member, plan: &Plan) -> bool {
        let has_ended = match &self.role {
            Role::Host { lobby, .. } => {
                let result = lobby.roster.request(member).and_then(|it| it.result.as_deref());
                result.is_some_and(|result| result.seed == plan.hosting.setup.seed)
            }
            Role::Guest { .. } => {
                let has_moved_on =
                    |lobby: &Lobby| lobby.plan.as_ref().is_none_or(|it| it.number != plan.number);
                member == self.host() && self.lobby.as_ref().is_some_and(has_moved_on)
            }
        };
        has_ended || self.gone.get(&member).is_some_and(|at| self.now > *at + WITNESS_TIME)
    }

    /// Until when the peers' timeouts are suspended, because the fault is at this end. Only a
    /// person waits out a lost connection: a program keeps to the rejoin time.
    fn excused_until(&self, rejoin_time: Duration) -> Duration {
        if let Access::Closed { since } | Access::Moved { since } = self.access {
            return since + HOST_PATIENCE;
        }
        match self.connection {
            _ if !self.request.profile.is_person => Duration::ZERO,
            Connection::Down { since, .. } => since + HOST_PATIENCE,
            _ => self.reconnected_at.map_or(Duration::ZERO, |at| at + rejoin_time),
        }
    }
}
