//! How a member handles each incoming message and notice.

use std::time::Duration;

use bitstep_core::{Rules, Setup, Simulation};
use bitstep_room::Member;
use bitstep_room::protocol::Notice;
use bitstep_session::Authority;

use super::{REASON_LIMIT, Role, RoomClient, refused};
use crate::error::OnlineError;
use crate::link::Incoming;
use crate::link::wire::Closed;
use crate::lobby::chat::clean_line;
use crate::lobby::text::{clean, clean_name};
use crate::lobby::{
    Lobby, Message, Place, Plan, RoomNews, SeatWish, links_under_referee, version_clash,
};
use crate::online::event::RoomEvent;
use crate::online::online_match::OnlineMatch;
use crate::online::phase::{Arrival, Connection};
use crate::online::status::{Awaited, Exit};

/// In bytes. The host keeps each guest's latest request, and saves it with its token.
const GUEST_MESSAGE_LIMIT: usize = 32 << 10;
/// The description of a full room takes about 100 kB.
const HOST_MESSAGE_LIMIT: usize = 1 << 20;

impl RoomClient {
    pub(super) fn handle(&mut self, incoming: Incoming) -> Result<(), OnlineError> {
        match incoming {
            Incoming::Packet { from, packet, at } => {
                let earlier = self.still_watched.iter_mut().filter(|it| it.plan().has_referee());
                for played in earlier.chain(self.matches.current_mut()) {
                    played.handle_packet(from, &packet, &self.links, at);
                }
            }
            Incoming::Spectating(from, packet) => {
                for watched in self.still_watched.iter_mut().chain(self.matches.current_mut()) {
                    watched.handle_spectating(from, &packet, &mut self.links, self.now);
                }
            }
            Incoming::Notice(notice) => self.on_notice(notice)?,
            Incoming::RoomClosed(closed) => self.on_closed(closed),
            Incoming::ServerAddress(from, server) => {
                // A stranger could name a server of their own, and so learn our address.
                let is_trusted = from == self.host() && !self.token.is_among_strangers;
                if is_trusted && !self.is_host() && server != *self.invite.server() {
                    self.set_server(server);
                    self.events.push_back(RoomEvent::Moved(self.invite.clone()));
                }
            }
            Incoming::Lobby(from, bytes) => {
                let limit =
                    if from == self.host() { HOST_MESSAGE_LIMIT } else { GUEST_MESSAGE_LIMIT };
                if let Some(message) = Message::read(&bytes, limit) {
                    self.on_message(from, message)?;
                }
            }
        }
        Ok(())
    }

    fn on_message(&mut self, from: Member, message: Message) -> Result<(), OnlineError> {
        if let Role::Host { lobby, .. } = &mut self.role {
            if self.links.present.contains(&from) {
                lobby.handle(from, message, self.now);
            }
            return Ok(());
        }
        if from != self.host() {
            return Ok(());
        }
        match message {
            Message::Lobby(lobby) => self.on_lobby(*lobby),
            Message::Full => Err(OnlineError::Full),
            Message::Locked => Err(OnlineError::Locked),
            Message::Removed => {
                if let Some(session) = self.matches.current_mut().and_then(OnlineMatch::session_mut)
                {
                    session.withdraw();
                }
                self.leave_match();
                Err(OnlineError::Removed)
            }
            Message::Refusal(reason) => {
                self.leave_match();
                Err(refused(&reason))
            }
            Message::Said { id, name, text, is_for_team } => {
                let (name, text) = (clean_name(&name), clean_line(&text));
                self.tell_player(RoomNews::Said { id, name, text, is_for_team });
                Ok(())
            }
            Message::OtherVersion(version) => {
                // The host will see the version mismatch in this message's envelope.
                self.tell_host(&Message::Refusal(String::new()));
                Err(refused(&format!("cannot join the host: {}", version_clash(version))))
            }
            Message::Request(_)
            | Message::Chat(_)
            | Message::TeamChat(_)
            | Message::Pause
            | Message::GoOn
            | Message::Packed(_) => Ok(()),
        }
    }

    fn on_notice(&mut self, notice: Notice) -> Result<(), OnlineError> {
        let away_for =
            if let Notice::Welcome { away_for, .. } = notice { away_for } else { Duration::ZERO };
        let rejoin_time =
            self.token.plan.as_ref().map_or(Duration::MAX, |plan| plan.hosting.patience());
        self.witness.note_notice(away_for, rejoin_time, self.now);
        match notice {
            Notice::Welcome { is_public, .. } => {
                if is_public {
                    self.expect_strangers();
                }
                self.on_welcome()?;
            }
            Notice::Public => self.expect_strangers(),
            Notice::Entered(member) => self.on_entered(member),
            Notice::Left { member, for_good } => self.on_left(member, for_good)?,
            // The server may have been restarted, and the host may yet open the room again.
            Notice::NoRoom => self.connection.lose(Awaited::Room, self.now),
            Notice::Refused(reason) if self.connection == Connection::Up => {
                self.connection.lose(Awaited::Server, self.now);
                self.tell_player(RoomNews::PutOut { reason: clean(&reason, REASON_LIMIT) });
            }
            Notice::Refused(reason) => {
                self.is_refused_by_server |= self.exit.is_none();
                return Err(refused(&reason));
            }
            Notice::Replaced => {
                self.links.reach(&[], self.now);
                return Err(OnlineError::Replaced);
            }
            Notice::Witness { steady_for, quiet } => self.on_witness(steady_for, &quiet),
            Notice::Pong
            | Notice::IceServers(_)
            | Notice::Inquiry
            | Notice::Rooms(_)
            | Notice::Found(_) => {}
        }
        Ok(())
    }

    fn on_welcome(&mut self) -> Result<(), OnlineError> {
        let is_first = !std::mem::replace(&mut self.has_been_welcome, true);
        self.reconnected_at = (!is_first).then_some(self.now);
        self.connection = Connection::Up;
        if self.is_refused_by_server {
            self.clear_exit();
        }
        self.witness.start_over();
        self.gone.retain(|member, _| !self.links.present.contains(member));
        // The host counts as away until it describes the room again.
        self.note_host_away(Some(self.now));
        if let Role::Host { lobby, .. } = &mut self.role {
            lobby.note_own_return(&self.links.present, self.now);
        }
        self.send_request();
        if !is_first {
            return Ok(());
        }
        for url in self.links.unusable_ice_servers() {
            self.tell_player(RoomNews::UnusableIceServer { url });
        }
        if self.is_host() || self.links.present.contains(&self.host()) {
            return Ok(());
        }
        self.enter_without_host()
    }

    /// Enters while the host is away, and takes the running match's plan from the token.
    pub(super) fn enter_without_host(&mut self) -> Result<(), OnlineError> {
        let Some(plan) = self.token.plan.clone() else {
            self.tell_player(RoomNews::HostIsAway);
            return Ok(());
        };
        self.learn_rules(&plan.hosting.setup)?;
        self.enter();
        self.agree_to(plan, Arrival::UnderWay)
    }

    fn on_entered(&mut self, member: Member) {
        self.gone.remove(&member);
        self.witness.note_entered(member);
        self.note_presence();
        if let Role::Host { lobby, public_server } = &mut self.role {
            lobby.repeat();
            if let Some(server) = public_server {
                self.links.send_server_address(member, server);
            }
        }
        if member == self.host() {
            self.send_request();
        }
    }

    fn on_left(&mut self, member: Member, for_good: bool) -> Result<(), OnlineError> {
        // A match that has ended here may still be waiting for its peers to answer.
        let plan = self.token.plan.as_ref().or(self.matches.current().map(OnlineMatch::plan));
        if plan.is_some_and(|plan| plan.depends_on(member)) {
            self.witness.note_left(member, for_good, self.now);
            self.gone.extend(for_good.then_some((member, self.now)));
        }
        self.note_presence();
        if for_good && let Role::Host { lobby, .. } = &mut self.role {
            lobby.stop_waiting_for(member);
        }
        if member != self.host() {
            return Ok(());
        }
        self.note_host_away(Some(self.now));
        match (for_good, self.admission.has_entered()) {
            (true, _) => Err(OnlineError::HostLeft),
            (false, false) => self.enter_without_host(),
            (false, true) => Ok(()),
        }
    }

    fn on_closed(&mut self, closed: Closed) {
        let hosting = self.lobby.as_ref().map(|lobby| &lobby.hosting);
        let hosting = hosting.or(self.token.plan.as_ref().map(|plan| &plan.hosting));
        // Only a host's own server changes its address. Any other may only be restarting.
        let may_have_moved = !self.is_host() && hosting.is_none_or(|hosting| hosting.runs_server);
        let (awaited, cause) = match closed {
            Closed::ErrorPage if may_have_moved => (Awaited::Link, String::new()),
            closed => (Awaited::Server, closed.cause()),
        };
        self.closed_because = cause;
        self.connection.lose(awaited, self.now);
    }

    /// Handles a description of the room. The host handles its own description here too.
    pub(super) fn on_lobby(&mut self, mut lobby: Lobby) -> Result<(), OnlineError> {
        match self.exit {
            // The host describes the room only to members that it would admit.
            Some(Exit::Locked | Exit::Removed | Exit::HostLeft) => {
                self.clear_exit();
                self.send_request();
            }
            Some(Exit::Replaced | Exit::Full | Exit::Refused) if !self.is_host() => return Ok(()),
            _ => {}
        }
        self.note_host_away(None);
        let is_first = self.admission.rules().is_none();
        if is_first {
            self.learn_rules(&lobby.hosting.setup)?;
            let ours = &self.request.profile.build;
            if let Some(warning) = RoomNews::of_build("The host", &lobby.build, ours) {
                self.tell_player(warning);
            }
        }
        lobby.receive(self.links.me);
        let setup = &lobby.hosting.setup;
        if self.lobby.as_ref().is_some_and(|last| last.hosting.setup != *setup) {
            self.request.picks.clear();
            self.learn_rules(setup)?;
            self.tell_player(RoomNews::RulesChanged);
        }
        lobby.teams.clone_from(&self.teams);
        let is_seated =
            self.is_host() || lobby.seats.iter().flatten().any(|occupant| occupant.is_local);
        if is_seated && self.matches.is_between() {
            self.link_up_early(&lobby);
        }
        let is_over =
            |plan: &Plan| lobby.plan.as_ref().is_none_or(|running| running.number != plan.number);
        if self.matches.is_between() && self.token.plan.as_ref().is_some_and(is_over) {
            self.forget_match();
        }
        let place = lobby.me().map(|person| person.place);
        self.lobby = Some(lobby);

        if place.is_none() && !is_seated && self.request.seats() > 0 {
            // The host has not heard of us yet, or dismissed us while our connection was down.
            self.send_request();
            return Ok(());
        }
        // `IfFree` applies only on entering, so replace it with the place that we got.
        match (self.request.wish, place) {
            (SeatWish::IfFree, Some(Place::Watching)) => self.request.wish = SeatWish::Watch,
            (SeatWish::IfFree, Some(Place::Queued(_))) => self.request.wish = SeatWish::Queue,
            _ => {}
        }
        // If the description that admits us has a match, that match began without us.
        let is_under_way = self.enter() || self.has_lost_sight_of_match();
        let arrival = if is_under_way { Arrival::UnderWay } else { Arrival::FromTheStart };
        self.follow_plan(arrival)
    }

    /// Connects the links while people get ready. The last match's links stay while it is still closing.
    fn link_up_early(&mut self, lobby: &Lobby) {
        let mut peers = vec![(self.host(), lobby.host_link)];
        let mut drop_ins = Vec::new();
        for (seat, occupant) in (0..=u8::MAX).zip(&lobby.seats) {
            let is_open = lobby.hosting.open_seats.contains_key(&seat);
            if let Some(it) =
                occupant.as_ref().filter(|it| peers.iter().all(|known| known.0 != it.member))
            {
                if is_open { &mut drop_ins } else { &mut peers }.push((it.member, it.link));
            }
        }
        let count = peers.len();
        peers.extend(drop_ins);
        peers.truncate(lobby.hosting.machine_limit());
        if lobby.hosting.authority(count) == Authority::Referee {
            peers = links_under_referee(self.links.me, peers, count);
        }
        if let Some(last) = self.matches.current().filter(|_| !self.is_match_closed()) {
            peers.extend(last.links());
        }
        self.links.reach(&peers, self.now);
    }

    /// If this program cannot play the host's game, the host is told why.
    fn learn_rules(&mut self, offer: &Setup) -> Result<(), OnlineError> {
        match self.find_rules(offer) {
            Ok((rules, start)) => {
                self.teams = start.teams().to_vec();
                self.admission.learn(rules);
            }
            Err(error) => {
                self.tell_host(&Message::Refusal(error.to_string()));
                return Err(error);
            }
        }
        self.send_request();
        Ok(())
    }

    fn find_rules(&self, offer: &Setup) -> Result<(Rules, Simulation), OnlineError> {
        let rules = self.games.find(&clean(&offer.game, REASON_LIMIT), offer.rules)?;
        // A later program may have config keys that this one lacks.
        match rules.start(offer) {
            Ok(start) => Ok((rules.clone(), start)),
            Err(error) => Err(refused(&format!(
                "update this program, which cannot play the host's config: {error}"
            ))),
        }
    }

    /// Marks this member as admitted. Returns whether it was not yet.
    fn enter(&mut self) -> bool {
        let is_new = self.admission.enter();
        if is_new {
            self.events.extend([RoomEvent::TokenChanged, RoomEvent::Entered]);
        }
        is_new
    }

    fn note_presence(&mut self) {
        if let Role::Host { lobby, .. } = &mut self.role {
            lobby.note_presence(&self.links.present, self.now);
        }
    }
}
