//! Matches in a room.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_arena::Seat;
use bitstep_net::{
    Awaited, Event as RoomEvent, Exit, Hosting, Invite, Online, OnlineError, OnlineMatch, Outcome,
    Profile, RecordedFrames, RejoinToken, RoomNews, ServerUrl, Session, Status,
};
use bitstep_replays::{HandOver, skim};
use serde_json::Value;

use crate::ending::Ending;
use crate::event::{Event, Warning};
use crate::lineup::Lineup;
use crate::options::Options;
use crate::players::Choice;
use crate::report::Connection;
use crate::saved_seat::{SavedSeat, Slot};
use crate::source_event::{Ask, MatchStart, PeersState, SourceEvent};

/// Of a state with more bytes than this, a replay keeps only the fields that differ.
const WHOLE_STATE_LIMIT: usize = 16 << 10;

pub struct OnlineSource {
    pub online: Online,
    /// The room, at the address that this machine uses.
    pub invite: Invite,
    /// Whether an earlier run of the program was in this room.
    pub is_returning: bool,
    saved: SavedSeat,
    slot: Slot,
    has_entered: bool,
    events: VecDeque<SourceEvent>,
}

impl OnlineSource {
    pub fn host(
        server: ServerUrl,
        mut hosting: Hosting,
        lineup: &Lineup,
        options: &Options,
    ) -> Result<Self, OnlineError> {
        hosting.open_seats.extend(lineup.open_seats());
        let (token, invite) = RejoinToken::for_host(server, hosting)?;
        let slot = Slot::open(options.tokens.as_deref(), &invite);
        Self::enter(invite, slot, new_seat(token, lineup), lineup, options)
    }

    /// Takes the seats that an earlier run had in the room, if no running program has them, and else
    /// new ones. A default `lineup` becomes the one of that run.
    pub fn join(
        invite: Invite,
        lineup: &mut Lineup,
        options: &mut Options,
    ) -> Result<Self, OnlineError> {
        let is_watching = lineup.seats().is_empty();
        let mut slot = Slot::open_for(lineup, options.tokens.as_deref(), &invite);
        let Some(mut saved) = slot.read() else {
            let saved = new_seat(RejoinToken::for_guest()?, lineup);
            return Self::enter(invite, slot, saved, lineup, options);
        };
        let seats: Vec<Seat> = saved.seats.iter().filter_map(|seat| seat.parse().ok()).collect();
        if (lineup.is_default || (is_watching && !seats.is_empty()))
            && let Ok(earlier) = Lineup::guest(&seats, lineup.preferences().clone())
        {
            *lineup = earlier;
        }
        if seats.is_empty() && !saved.token.is_hosts() {
            saved = SavedSeat {
                last_replay: saved.last_replay,
                recording: saved.recording,
                note: saved.note,
                parts: saved.parts,
                ..new_seat(saved.token, lineup)
            };
        }
        saved.token = saved.token.returning();
        let mut source = Self::enter(invite, slot, saved, lineup, options)?;
        source.is_returning = true;
        source.recall_recording(options);
        source.save();
        Ok(source)
    }

    fn recall_recording(&mut self, options: &mut Options) {
        let Some(store) = &mut options.replays else { return };
        for bytes in self.recording().iter().filter_map(|name| store.read(name)) {
            if let Some(file) = skim(&bytes, &options.games) {
                self.online
                    .recall(&file.header.setup, RecordedFrames::new(file.start, file.frames));
            }
        }
    }

    fn enter(
        invite: Invite,
        slot: Slot,
        saved: SavedSeat,
        lineup: &Lineup,
        options: &Options,
    ) -> Result<Self, OnlineError> {
        let mut profile = Profile::default();
        profile.names = saved.names.clone();
        let is_spectator = lineup.seats().is_empty();
        let has_name = lineup.has_screen() || !lineup.preferences().name.trim().is_empty();
        profile.spectator_name = (is_spectator && has_name).then(|| spectator_name(lineup));
        profile.is_person = lineup.has_people() || (is_spectator && lineup.has_screen());
        profile.watches_if_full = lineup.has_people();
        profile.starts_from_snapshot = true;
        profile.build = options.build.clone();
        let token = saved.token.clone();
        Ok(Self {
            online: Online::new(&invite, token, profile, &options.games, options.links.clone())?,
            invite,
            is_returning: false,
            saved,
            slot,
            has_entered: false,
            events: VecDeque::new(),
        })
    }

    pub fn connection(&self) -> Option<Connection> {
        let stats = self.online.current_match()?.session().map(Session::stats).unwrap_or_default();
        Some(Connection {
            link: self.online.link(),
            rollbacks: stats.rollbacks,
            stalls: stats.stalls,
            rtt_ms: (stats.round_trip.as_secs_f64() * 1e4).round() / 10.0,
            input_delay: stats.input_delay,
        })
    }

    pub fn rename(&mut self, lineup: &Lineup) {
        self.saved.names = names(&self.saved.token, lineup);
        match &self.saved.names[..] {
            [] => self.online.set_names(&[spectator_name(lineup)]),
            names => self.online.set_names(names),
        }
        self.save();
    }

    pub fn sit_down(&mut self, lineup: &Lineup) {
        self.saved.seats = lineup.own().map(Seat::to_string).collect();
        self.saved.names = names(&self.saved.token, lineup);
        self.online.sit_down(self.saved.names.clone());
        self.save();
    }

    pub fn stand_up(&mut self) {
        // After a reload, the lineup that the program is started with counts.
        self.saved.seats.clear();
        self.online.stand_up();
        self.save();
    }

    pub fn submit_choices(&mut self, choices: Vec<Choice>) {
        let mut names = Vec::new();
        let mut picks = Vec::new();
        for (name, choice) in self.saved.names.iter().zip(choices) {
            names.push(choice.name.unwrap_or_else(|| name.clone()));
            picks.push(choice.pick);
        }
        self.online.set_names(&names);
        self.online.set_picks(picks);
        self.online.set_ready(true);
    }

    pub fn set_server(&mut self, server: ServerUrl) {
        if !self.online.token().is_hosts() {
            self.invite = self.invite.through(server.clone());
        }
        self.online.set_server(server);
    }

    pub fn update(&mut self, now: Duration, ask: Ask) -> Result<(), OnlineError> {
        let is_link_dead = |online: &Online| online.status().awaited() == Some(Awaited::Link);
        let was_link_dead = is_link_dead(&self.online);
        self.online.update(now, ask)?;
        if is_link_dead(&self.online) && !was_link_dead {
            self.events.push_back(SourceEvent::PassOn(Event::LinkDead));
        }
        Ok(())
    }

    pub fn poll(&mut self) -> Option<SourceEvent> {
        while self.events.is_empty() {
            let event = self.online.poll_event()?;
            if let Some(event) = self.take_in(event) {
                return Some(event);
            }
        }
        self.events.pop_front()
    }

    /// The files that an earlier run was recording to here, or that this one is. The main one is first.
    pub fn recording(&self) -> Vec<String> {
        self.saved.recording.iter().chain(&self.saved.parts).cloned().collect()
    }

    pub fn set_recording(&mut self, names: Vec<String>) {
        if names == self.recording() {
            return;
        }
        let mut names = names.into_iter();
        self.saved.recording = names.next();
        self.saved.parts = names.collect();
        self.set_last_replay(self.saved.recording.clone());
    }

    pub fn set_last_replay(&mut self, name: Option<String>) {
        self.saved.last_replay = name.or(self.saved.last_replay.take());
        self.save();
    }

    /// Whether another program has this one's place, and goes on with its files.
    pub fn is_replaced(&self) -> bool {
        self.online.status() == Status::Out(Exit::Replaced) || self.slot.is_taken_over()
    }

    pub fn last_replay(&self) -> Option<&str> {
        self.saved.last_replay.as_deref()
    }

    pub fn set_note(&mut self, note: Value) {
        self.saved.note = note;
        self.save();
    }

    /// For a machine that has left of its own accord.
    pub fn give_up_seat(&mut self) {
        self.slot.discard();
    }

    fn save(&mut self) {
        self.saved.token = self.online.token().clone();
        // One warning, on the way in, is enough.
        if let Err(error) = self.slot.write(&self.saved)
            && !self.has_entered
        {
            let warning = Event::Warning(Warning::TokenNotSaved(error));
            self.events.push_back(SourceEvent::PassOn(warning));
        }
    }

    fn take_in(&mut self, event: RoomEvent) -> Option<SourceEvent> {
        match event {
            RoomEvent::Entered => {
                self.has_entered = true;
                Some(SourceEvent::Entered(self.online.rules()?.clone()))
            }
            RoomEvent::TicketChanged => {
                self.save();
                None
            }
            RoomEvent::Room(RoomNews::RulesChanged) => {
                Some(SourceEvent::RulesChanged(self.online.rules()?.clone()))
            }
            RoomEvent::LocalSeats(seats) => Some(SourceEvent::LocalSeats(seats)),
            RoomEvent::HandOver { frame, seat, name, .. } => {
                let names = self.online.current_match()?.names().to_vec();
                Some(SourceEvent::HandOver(HandOver::new(frame, seat, name), names))
            }
            RoomEvent::Room(news) => Some(SourceEvent::PassOn(Event::Room(news))),
            RoomEvent::Moved(invite) => {
                self.invite = invite.clone();
                Some(SourceEvent::PassOn(Event::Moved(invite)))
            }
            RoomEvent::Started { mut local_seats, start } => {
                self.online.set_ready(false);
                let plan = self.online.current_match()?.plan();
                let setup = plan.hosting.setup.clone();
                let names = plan.names.clone();
                let mut stand_ins = Vec::new();
                if self.online.token().is_hosts() {
                    stand_ins.extend(plan.hosting.open_seats.clone());
                    local_seats.retain(|seat| !plan.hosting.open_seats.contains_key(seat));
                }
                Some(SourceEvent::Started(MatchStart {
                    setup,
                    names,
                    local_seats,
                    stand_ins,
                    start,
                }))
            }
            RoomEvent::Frame(frame) => Some(SourceEvent::Frame(frame)),
            RoomEvent::LiveFrame { frame, guests, .. } => {
                let names = self.online.current_match()?.names().to_vec();
                Some(SourceEvent::LiveFrame { frame, names, guests })
            }
            RoomEvent::Ended => {
                let ended = self.online.current_match()?;
                let peers_state = peers_state(ended);
                Some(SourceEvent::Ended { ending: Ending::of_online(ended), peers_state })
            }
            _ => None,
        }
    }
}

/// After a desync, what the replay keeps of the other side's state.
fn peers_state(ended: &OnlineMatch) -> Option<PeersState> {
    let Outcome::Desync { theirs, .. } = ended.outcome()? else { return None };
    match theirs {
        Some(state) if ended.settled().state_bytes().len() <= WHOLE_STATE_LIMIT => {
            Some(PeersState::Whole(state.clone()))
        }
        _ => Some(PeersState::Fields(ended.session()?.disputed_fields()?.ok()?.to_vec())),
    }
}

fn new_seat(token: RejoinToken, lineup: &Lineup) -> SavedSeat {
    let seats = lineup.own().map(Seat::to_string).collect();
    SavedSeat {
        names: names(&token, lineup),
        token,
        seats,
        recording: None,
        last_replay: None,
        note: Value::Null,
        parts: Vec::new(),
    }
}

fn names(token: &RejoinToken, lineup: &Lineup) -> Vec<String> {
    lineup.names(if token.is_hosts() { "Host" } else { "Guest" })
}

fn spectator_name(lineup: &Lineup) -> String {
    match lineup.preferences().name.trim() {
        "" => "Guest".to_owned(),
        chosen => chosen.to_owned(),
    }
}
