//! Matches in a room.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_arena::Seat;
use bitstep_net::{
    Event, Hosting, Invite, LinkKind, LinkOptions, Online, OnlineError, Profile, Ticket,
};
use serde::Serialize;

use super::pass::{Pass, Wallet};
use super::players::Choice;
use super::source::{Ask, Happening};
use super::{Address, AddressNews, Invitation, Lineup, Venue, ending};
use crate::Program;
use crate::failure::Failure;

pub struct OnlineSource {
    pub online: Online,
    /// The room, at the address that this machine uses.
    pub room: Invite,
    /// Whether an earlier run of the program was in this room.
    pub is_returning: bool,
    pub(super) pass: Pass,
    wallet: Wallet,
    /// Dropped after `online`, which says goodbye through it.
    venue: Option<Venue>,
    has_entered: bool,
    happenings: VecDeque<Happening>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Connection {
    pub link: LinkKind,
    pub rollbacks: u64,
    pub stalls: u64,
    pub rtt_ms: f64,
    pub input_delay: u8,
}

impl OnlineSource {
    pub fn host(
        program: &Program,
        venue: Venue,
        mut hosting: Hosting,
        lineup: &Lineup,
        options: LinkOptions,
    ) -> Result<Self, Failure> {
        hosting.runs_server = venue.own.is_some();
        let (ticket, room) = Ticket::for_host(venue.inner.clone(), hosting)?;
        let (wallet, pass) = (Wallet::open(&room), new_pass(ticket, lineup, "Host"));
        let mut source = Self::enter(program, room, wallet, pass, lineup, options)?;
        source.venue = Some(venue);
        Ok(source)
    }

    /// Takes the seats that this account had in the room, if no running program has them, and else
    /// new ones. If `seats` is empty, those are played as they were before.
    pub fn join(
        program: &Program,
        room: Invite,
        seats: &[Seat],
        lineup: &mut Lineup,
        options: LinkOptions,
    ) -> Result<Self, Failure> {
        let mut wallet = if lineup.seats.is_empty() { Wallet::none() } else { Wallet::open(&room) };
        let Some(mut pass) = wallet.pass() else {
            let pass = new_pass(Ticket::for_guest()?, lineup, "Guest");
            return Ok(Self::enter(program, room, wallet, pass, lineup, options)?);
        };
        let before: Vec<Seat> = pass.seats.iter().filter_map(|seat| seat.parse().ok()).collect();
        if let Some(same) =
            Lineup::guest(&before, lineup.company.clone()).ok().filter(|_| seats.is_empty())
        {
            *lineup = same;
        }
        pass.ticket = pass.ticket.returning();
        let mut source = Self::enter(program, room, wallet, pass, lineup, options)?;
        source.is_returning = true;
        source.keep_pass();
        Ok(source)
    }

    /// The replay of a match that an earlier run was playing in this room.
    pub fn earlier_recording(room: &Invite) -> Option<String> {
        Wallet::open(room).pass()?.recording
    }

    fn enter(
        program: &Program,
        room: Invite,
        wallet: Wallet,
        pass: Pass,
        lineup: &Lineup,
        options: LinkOptions,
    ) -> Result<Self, OnlineError> {
        let mut profile = Profile::default();
        profile.names.clone_from(&pass.names);
        (profile.is_person, profile.build) = (lineup.has_people(), program.build());
        let online = Online::new(&room, pass.ticket.clone(), profile, &program.games, options)?;
        let (is_returning, venue, has_entered, happenings) = Default::default();
        Ok(Self { online, room, is_returning, pass, wallet, venue, has_entered, happenings })
    }

    pub fn is_host(&self) -> bool {
        self.pass.ticket.is_hosts()
    }

    pub fn connection(&self) -> Option<Connection> {
        let stats = self.online.game()?.session().map(|it| it.stats()).unwrap_or_default();
        Some(Connection {
            link: self.online.link(),
            rollbacks: stats.rollbacks,
            stalls: stats.stalls,
            rtt_ms: (stats.round_trip.as_secs_f64() * 1e4).round() / 10.0,
            input_delay: stats.input_delay,
        })
    }

    pub(super) fn rename(&mut self, lineup: &Lineup) {
        self.pass.names = lineup.names(if self.is_host() { "Host" } else { "Guest" });
        self.online.set_names(&self.pass.names);
        self.keep_pass();
    }

    pub(super) fn set_ready(&mut self, choices: Vec<Choice>) {
        let names = self.pass.names.iter().zip(&choices);
        let names: Vec<_> =
            names.map(|(name, it)| it.name.as_ref().unwrap_or(name).clone()).collect();
        self.online.set_names(&names);
        self.online.set_picks(choices.into_iter().map(|it| it.pick).collect());
        self.online.set_ready(true);
    }

    pub(super) fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Failure> {
        let was_link_dead = self.online.is_link_dead();
        self.online.update(now, ask)?;
        if self.online.is_link_dead() && !was_link_dead {
            let warning = format!("{}. Still trying the old one", OnlineError::DeadLink);
            self.happenings.push_back(Happening::Note(warning));
        }
        let venue = self.venue.as_ref().filter(|_| self.has_entered);
        let invitation = match venue.and_then(|venue| venue.news.try_recv().ok()) {
            None => return Ok(()),
            Some(AddressNews::Failed(error)) => return Err(Failure::failed(error)),
            Some(AddressNews::Waiting { reason, time }) => {
                Invitation::Waiting { reason, until: time.map(|time| now + time) }
            }
            Some(AddressNews::Ready(address)) => {
                if address.may_change {
                    self.online.set_server(address.server.clone());
                }
                Invitation::Ready(address.invites_to(&self.room))
            }
        };
        self.happenings.push_back(Happening::Invitation(invitation));
        Ok(())
    }

    /// Takes the new link that a guest has been sent. Gives `false` if it is to another room.
    pub fn follow_link(&mut self, invite: Invite) -> bool {
        let is_this_room = invite.code() == self.room.code();
        if is_this_room {
            self.online.set_server(invite.server().clone());
            self.room = invite;
        }
        is_this_room
    }

    pub(super) fn poll(&mut self) -> Option<Happening> {
        while self.happenings.is_empty() {
            let event = self.online.poll_event()?;
            let happening = self.take_in(event);
            self.happenings.extend(happening);
        }
        self.happenings.pop_front()
    }

    pub(super) fn keep_pass(&mut self) {
        self.pass.ticket = self.online.ticket().clone();
        if let Err(error) = self.wallet.keep(&self.pass)
            && !self.has_entered
        {
            let warning = format!("after a crash you could not come back to your seat: {error:#}");
            self.happenings.push_back(Happening::Warning(warning));
        }
    }

    /// For a machine that has left of its own accord.
    pub(super) fn discard_pass(&mut self) {
        self.wallet.discard();
    }

    fn take_in(&mut self, event: Event) -> Option<Happening> {
        match event {
            Event::Entered => {
                self.has_entered = true;
                if self.is_host() && self.venue.is_none() {
                    let address = Address::new(self.room.server().clone(), Vec::new());
                    let invitation = Invitation::Ready(address.invites_to(&self.room));
                    self.happenings.push_back(Happening::Invitation(invitation));
                }
                Some(Happening::Entered(self.online.rules()?.clone()))
            }
            Event::TicketChanged => {
                self.keep_pass();
                None
            }
            Event::News(news) => Some(Happening::News(news)),
            Event::Warning(warning) => Some(Happening::Warning(warning)),
            Event::Started { local_seats, start } => {
                let plan = self.online.game()?.plan();
                let (setup, names) = (plan.hosting.setup.clone(), plan.names.clone());
                self.online.set_ready(false);
                Some(Happening::Started { setup, names, local_seats, start })
            }
            Event::Frame(frame) => Some(Happening::Frame(frame)),
            Event::Ended => Some(ending::of(self.online.game()?)),
            Event::Moved(invite) => {
                self.room = invite.clone();
                Some(Happening::Moved(invite))
            }
            _ => None,
        }
    }
}

fn new_pass(ticket: Ticket, lineup: &Lineup, person: &str) -> Pass {
    let seats = lineup.own().map(Seat::to_string).collect();
    Pass { ticket, seats, names: lineup.names(person), recording: None }
}
