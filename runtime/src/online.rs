//! Matches in a room.

use std::io;

use bitstep_arena::{Seat, fingerprint};
use bitstep_core::Simulation;
use bitstep_net::internal::{Profile, RejoinToken, RoomClient};
use bitstep_net::{Exit, Hosting, Invite, OnlineError, ServerUrl, Status};
use bitstep_replays::skim;
use bitstep_session::{RecordedFrames, Session};
use serde_json::Value;

use crate::lineup::Lineup;
use crate::match_start::MatchStart;
use crate::options::Options;
use crate::players::Choice;
use crate::report::Connection;
use crate::resumable::Resumable;
use crate::saved_seat::{SavedSeat, Slot};

/// A room's client, with what is saved for a return to the room.
pub struct OnlineSource {
    pub online: RoomClient,
    /// The room, at the address that this machine uses.
    pub invite: Invite,
    /// Whether an earlier run of the program was in this room.
    pub is_returning: bool,
    saved: SavedSeat,
    slot: Slot,
    /// The first error in saving the token, until the driver takes it.
    pub save_error: Option<io::Error>,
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

    /// Takes the seats that an earlier run had in the room, unless a running program has them.
    /// Otherwise takes new seats. A default `lineup` is replaced by that run's lineup.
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

    pub fn resume(&mut self, unfinished: Resumable) {
        self.saved.resumed = Some(unfinished.name);
        self.online.resume(Some(unfinished.frames));
    }

    fn recall_recording(&mut self, options: &mut Options) {
        let read = |name: &String| {
            Resumable::open(name, &options.replays.as_mut()?.read(name)?, &options.games).ok()
        };
        self.online.resume(self.saved.resumed.as_ref().and_then(read).map(|it| it.frames));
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
        // The fingerprint plays the rules, which may panic.
        #[cfg(target_family = "wasm")]
        bitstep_arena::catch_traps();
        let mut profile = Profile::default();
        profile.names = saved.names.clone();
        let is_spectator = lineup.seats().is_empty();
        let has_name = lineup.has_screen() || !lineup.preferences().name.trim().is_empty();
        profile.spectator_name = (is_spectator && has_name).then(|| spectator_name(lineup));
        profile.is_person = lineup.has_people() || (is_spectator && lineup.has_screen());
        profile.watches_if_full = lineup.has_people();
        profile.starts_from_snapshot = true;
        profile.build = format!("{} (rules {})", options.build, fingerprint(&options.games));
        let token = saved.token.clone();
        Ok(Self {
            online: RoomClient::new(
                &invite,
                token,
                profile,
                &options.games,
                options.links.clone(),
            )?,
            invite,
            is_returning: false,
            saved,
            slot,
            save_error: None,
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
        // After a reload, use the lineup that the program is started with.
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
        if !self.online.is_host() {
            self.invite = self.invite.through(server.clone());
        }
        self.online.set_server(server);
    }

    /// Describes the match that has just started.
    pub fn match_start(&self, local_seats: Vec<u8>, start: Simulation) -> Option<MatchStart> {
        let plan = self.online.current_match()?.plan();
        let stand_ins = Some(plan.hosting.open_seats.clone());
        let (setup, names) = (plan.hosting.setup.clone(), plan.names.clone());
        Some(MatchStart { setup, names, local_seats, stand_ins, start })
    }

    /// The files that this run or an earlier one is recording to in this room. The main file is first.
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

    /// Whether another program has taken this one's place, and continues its files.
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

    /// Discards the token, for a machine that has left of its own accord.
    pub fn give_up_seat(&mut self) {
        self.slot.discard();
    }

    pub fn save(&mut self) {
        self.saved.token = self.online.token().clone();
        if let Err(error) = self.slot.write(&self.saved) {
            self.save_error.get_or_insert(error);
        }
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
        resumed: None,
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
