//! What a machine does with news from its room.

use bitstep_room::RoomCode;
use std::time::Duration;

use super::{Event, Game, Online};
use crate::link::{Closed, Incoming};
use crate::lobby::{self, Message, Output};
use crate::{Lobby, OnlineError, PEER_LIMIT};
use bitstep_room::Member;
use bitstep_room::protocol::{HOST_PATIENCE, Notice};

/// How long a lost connection to the room is tried again, between matches.
const RECONNECT_LIMIT: Duration = Duration::from_secs(30);
/// How long a program waits for a host to describe its room. A person waits for [`HOST_PATIENCE`].
const ANSWER_LIMIT: Duration = Duration::from_secs(5);
/// The most characters shown of a reason from another machine.
const REASON_LIMIT: usize = 300;

impl Online {
    pub(super) fn handle(&mut self, incoming: Incoming) -> Result<(), OnlineError> {
        let host = RoomCode::of(&self.invite).host();
        match (incoming, &mut self.game, &mut self.host) {
            (Incoming::Packet { from, packet, at }, Some(game), _) => {
                game.handle_packet(from, &packet, at)
            }
            (Incoming::Spectating(from, packet), Some(game), _) => {
                game.handle_spectating(from, &packet, &self.links, self.now);
            }
            (Incoming::Notice(notice), ..) => self.on_notice(notice)?,
            (Incoming::RoomClosed(closed), ..) => self.on_closed(closed)?,
            (Incoming::ServerAddress(member, server), _, None)
                if member == host && server != *self.invite.server() =>
            {
                self.set_server(server);
                self.events.push_back(Event::Moved(self.invite.clone()));
            }
            (Incoming::Lobby(member, message), _, Some(lobby))
                if self.links.present.contains(&member) =>
            {
                let outputs = lobby.handle(member, message);
                self.carry_out(outputs);
            }
            (Incoming::Lobby(member, message), _, None) if member == host => match message {
                Message::Lobby(lobby) => self.on_lobby(*lobby)?,
                Message::Full => return Err(OnlineError::Full),
                Message::Refusal(reason) => return Err(refused(&reason)),
                Message::Foreign(why) => {
                    // The host will see from its envelope what is wrong.
                    self.links.send_lobby(host, &Message::Refusal(String::new()));
                    return Err(OnlineError::Refused(format!("cannot join the host: {why}")));
                }
                Message::Wish(_) => {}
            },
            _ => {}
        }
        Ok(())
    }

    /// Runs the host's lobby, and gives up on a room or a host that stays away.
    pub(super) fn keep_room(&mut self) -> Result<(), OnlineError> {
        let may_run = self.links.is_in_room() && !self.presence.is_quitting;
        if let Some(lobby) =
            self.host.as_mut().filter(|_| may_run).and_then(|it| it.update(self.now))
        {
            let message = Message::Lobby(Box::new(lobby.clone()));
            self.links.present.iter().for_each(|member| self.links.send_lobby(*member, &message));
            self.on_lobby(lobby)?;
        }
        if self.is_playing() {
            return Ok(());
        }
        let has_lasted =
            |since: Option<Duration>, limit| since.is_some_and(|since| self.now > since + limit);
        let is_patient = self.wish.profile.is_person || self.lobby.is_some();
        if has_lasted(self.presence.cut_off_at, RECONNECT_LIMIT) {
            match self.presence.is_link_dead {
                true => Err(OnlineError::DeadLink),
                false => Err(OnlineError::RoomLost),
            }
        } else if has_lasted(
            self.presence.hostless_at,
            if is_patient { HOST_PATIENCE } else { ANSWER_LIMIT },
        ) {
            Err(OnlineError::HostAway)
        } else {
            Ok(())
        }
    }

    fn on_notice(&mut self, notice: Notice) -> Result<(), OnlineError> {
        let host = RoomCode::of(&self.invite).host();
        match notice {
            Notice::Welcome { .. } => self.on_welcome()?,
            Notice::Entered(member) => {
                self.presence.gone.remove(&member);
                self.host.iter_mut().for_each(lobby::HostLobby::repeat);
                if let Some(server) = &self.presence.public_server {
                    self.links.send_server_address(member, server);
                }
                if member == host {
                    self.send_wish();
                }
            }
            Notice::Left { member, for_good } => self.on_left(member, for_good)?,
            Notice::NoRoom if self.presence.was_welcome => {}
            Notice::NoRoom => return Err(OnlineError::NoRoom),
            Notice::Refused(reason) => return Err(refused(&reason)),
            Notice::Replaced => {
                self.links.reach(&[], self.now);
                self.failure = Some(OnlineError::Replaced);
            }
            Notice::Pong => {}
        }
        Ok(())
    }

    fn on_welcome(&mut self) -> Result<(), OnlineError> {
        let is_first = !std::mem::replace(&mut self.presence.was_welcome, true);
        self.presence.cut_off_at = None;
        self.presence.is_link_dead = false;
        if is_first {
            self.events.extend(self.links.unusable_ice_servers().map(|url| {
                Event::Warning(format!(
                    "{url} is not used here: only browsers can use TURN over TLS or TCP. \
                     Give a turn: server over UDP as well."
                ))
            }));
        }
        self.presence.hostless_at = self.host.is_none().then_some(self.now);
        self.free_seats();
        self.send_wish();
        // With no host to say what is being played, the ticket does.
        let is_hostless =
            self.host.is_none() && !self.links.present.contains(&RoomCode::of(&self.invite).host());
        match self.ticket.plan.clone() {
            Some(plan) if is_first && is_hostless => {
                self.learn_rules(&plan.hosting.setup)?;
                self.enter();
                self.begin(plan, true)
            }
            None if is_first && is_hostless => {
                self.events.push_back(Event::News("Waiting for the host to come back.".to_owned()));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn on_left(&mut self, member: Member, for_good: bool) -> Result<(), OnlineError> {
        // A match that has ended here may still be waiting for its peers' word.
        let plan = self.ticket.plan.as_ref().or(self.game.as_ref().map(Game::plan));
        if for_good && plan.is_some_and(|plan| plan.peer_of(member).is_some()) {
            self.presence.gone.insert(member);
        }
        self.free_seats();
        if member != RoomCode::of(&self.invite).host() {
            return Ok(());
        }
        self.presence.hostless_at = Some(self.now);
        if for_good { Err(OnlineError::HostLeft) } else { Ok(()) }
    }

    fn on_closed(&mut self, closed: Closed) -> Result<(), OnlineError> {
        if !self.presence.was_welcome {
            let server = self.invite.server().to_string();
            return Err(match closed {
                Closed::ErrorPage if self.host.is_none() => OnlineError::DeadLink,
                Closed::ErrorPage => {
                    let cause = "an error page answers in its place".to_owned();
                    OnlineError::Unreachable { server, cause }
                }
                Closed::Refused(cause) | Closed::Other(cause) => {
                    OnlineError::Unreachable { server, cause }
                }
            });
        }
        self.presence.cut_off_at.get_or_insert(self.now);
        // Before another server, an error page means only that it is being restarted.
        let is_hosts_server = self.lobby.as_ref().is_some_and(|lobby| lobby.hosting.runs_server);
        // A tunnel shows the same page while the host's network is down, so the tries go on.
        self.presence.is_link_dead = is_hosts_server && matches!(closed, Closed::ErrorPage);
        if is_hosts_server && matches!(closed, Closed::Refused(_)) {
            return self.on_left(RoomCode::of(&self.invite).host(), true);
        }
        Ok(())
    }

    fn on_lobby(&mut self, mut lobby: Lobby) -> Result<(), OnlineError> {
        self.presence.hostless_at = None;
        let is_first = self.rules.is_none();
        if is_first {
            self.learn_rules(&lobby.hosting.setup)?;
            let warning = lobby::other_build("The host", &lobby.build, &self.wish.profile.build);
            self.events.extend(warning.map(Event::Warning));
        }
        lobby.seats.truncate(u8::MAX.into());
        for sitter in lobby.seats.iter_mut().flatten() {
            (sitter.name, sitter.is_local) =
                (lobby::plain_name(&sitter.name), sitter.member == self.links.me);
        }
        let is_seated =
            self.host.is_some() || lobby.seats.iter().flatten().any(|sitter| sitter.is_local);
        // Links come up while people get ready.
        if is_seated && !self.is_playing() {
            let mut peers: Vec<_> =
                lobby.seats.iter().flatten().map(|it| (it.member, it.link)).collect();
            peers.insert(0, (RoomCode::of(&self.invite).host(), lobby.host_link));
            peers.dedup();
            self.links.reach(&peers[..peers.len().min(2 * usize::from(PEER_LIMIT))], self.now);
        }
        let plan = self.lobby.insert(lobby).plan.clone();
        if !is_seated && !self.wish.profile.names.is_empty() {
            // A seat that was freed while our connection was down is asked for again.
            self.send_wish();
            return Ok(());
        }
        self.enter();
        plan.map_or(Ok(()), |plan| self.begin(plan, is_first))
    }

    fn learn_rules(&mut self, offer: &bitstep_core::Setup) -> Result<(), OnlineError> {
        let find = || -> Result<_, OnlineError> {
            let rules = self.games.find(&lobby::plain(&offer.game, REASON_LIMIT), offer.rules)?;
            // A later program may have config keys that this one lacks.
            let unplayable = |error| {
                refused(&format!(
                    "update this program, which cannot play the host's config: {error}"
                ))
            };
            rules.start(offer).map_err(unplayable).and(Ok(rules.clone()))
        };
        let host = RoomCode::of(&self.invite).host();
        let refuse = |error: &_| self.links.send_lobby(host, &Message::Refusal(format!("{error}")));
        self.rules = Some(find().inspect_err(refuse)?);
        self.send_wish();
        Ok(())
    }

    fn enter(&mut self) {
        if !std::mem::replace(&mut self.presence.has_entered, true) {
            self.events.extend([Event::TicketChanged, Event::Entered]);
        }
    }

    fn free_seats(&mut self) {
        let outputs = self.host.as_mut().map(|lobby| lobby.keep_only(&self.links.present));
        self.carry_out(outputs.unwrap_or_default());
    }

    fn carry_out(&mut self, outputs: Vec<Output>) {
        for output in outputs {
            match output {
                Output::Send(member, message) => self.links.send_lobby(member, &message),
                Output::Say(news) => self.events.push_back(Event::News(news)),
                Output::Warn(warning) => self.events.push_back(Event::Warning(warning)),
            }
        }
    }
}

fn refused(reason: &str) -> OnlineError {
    OnlineError::Refused(lobby::plain(reason, REASON_LIMIT))
}
