//! From asking for a match to its result.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use bitstep_core::{Rules, Simulation};
use bitstep_net::internal::OnlineMatch;
use bitstep_net::{Place, RoomNews};
use bitstep_replays::{HandOver, Header};
use bitstep_session::Session;

use super::Driver;
use crate::ending::Ending;
use crate::error::Error;
use crate::event::{Event, Warning};
use crate::evidence::Evidence;
use crate::match_start::MatchStart;
use crate::matches::Match;
use crate::online::OnlineSource;
use crate::options::Options;
use crate::players::{Players, StandIns};
use crate::recording::{InMemory, Recording, save_desync};
use crate::report::Refereeing;
use crate::state::{Preparation, State};
use crate::storage::ReplayStore;

/// Once an online match has stalled for this long, its recording is flushed. If this machine is the
/// next to fail, it then loses no frames.
const FLUSH_AFTER: Duration = Duration::from_millis(250);
/// The most replays of desyncs that one match leaves. Each takes the time to play the match up to there.
const DESYNC_REPLAYS: usize = 3;

impl Driver {
    /// Records an error. Only a room's error can be replaced or cleared. A person must then get ready again.
    pub(super) fn fail(&mut self, error: Error) {
        if matches!(self.error, None | Some(Error::Online(_))) {
            self.error = Some(error);
        }
        if self.lineup.has_people() {
            self.set_ready(false);
        }
    }

    pub(super) fn clear_passed_error(&mut self) {
        if self.status().is_some_and(|status| !status.is_failure()) && !self.has_quit() {
            self.error.take_if(|error| matches!(error, Error::Online(_)));
        }
    }

    pub(super) fn flush_if_held_up(&mut self, now: Duration) {
        let Some(current) = self.current.as_mut().filter(|_| self.source.online().is_some()) else {
            return;
        };
        if current.standstill(now) >= FLUSH_AFTER {
            self.record(|recording, _| recording.flush());
        }
    }

    /// Writes to the recording. If that fails, the recording stops and the match continues.
    fn record(
        &mut self,
        write: impl FnOnce(&mut Recording, &mut dyn ReplayStore) -> io::Result<()>,
    ) {
        let (Some(current), Some(store)) = (&mut self.current, &mut self.options.replays) else {
            return;
        };
        let Some(recording) = &mut current.recording else { return };
        let written = write(recording, &mut **store);
        let name = written.is_err().then(|| recording.name().to_owned());
        // Do this even after an error, as a restart still needs the frames that the files have.
        self.note_recording();
        if let (Err(cause), Some(name), Some(current)) = (written, name, &mut self.current) {
            current.recording = None;
            self.warn(Warning::RecordingStopped { name, cause });
        }
    }

    pub(super) fn leave_recording_if_replaced(&mut self) {
        if let Some(current) = self.current.as_mut().filter(|current| current.recording.is_some())
            && self.source.online().is_some_and(OnlineSource::is_replaced)
        {
            current.recording = None;
        }
    }

    /// Keeps the names of the recording's files with the rejoin token.
    fn note_recording(&mut self) {
        let recording = self.current.as_ref().and_then(|current| current.recording.as_ref());
        if let (Ok(source), Some(recording)) = (self.source.online_mut(), recording) {
            source.set_recording(recording.names());
        }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        self.events.push_back(Event::Warning(warning));
    }

    pub(super) fn enter(&mut self, rules: Rules) {
        match self.lineup.check(&rules) {
            Ok(()) => self.state.enter(),
            Err(error) => self.fail(error.into()),
        }
        self.rules = Some(rules);
        self.events.push_back(Event::Entered);
    }

    /// A person sees the new rules before getting ready for them. A program stays ready.
    pub(super) fn change_rules(&mut self, rules: Rules) {
        self.rules = Some(rules);
        self.lineup.preferences.pick = None;
        if self.lineup.has_people() {
            self.set_ready(false);
        }
        self.events.push_back(Event::Room(RoomNews::RulesChanged));
    }

    pub(super) fn change_seats(&mut self, seats: &[u8]) -> Result<(), Error> {
        let (Some(rules), Some(current)) = (&self.rules, &mut self.current) else { return Ok(()) };
        let faults = std::mem::take(&mut current.players.faults);
        let stand_ins = current.players.stand_ins.take();
        current.players =
            Players::start(rules, &current.setup, seats, &self.lineup, &self.options.start_bot)?;
        (current.players.faults, current.players.stand_ins) = (faults, stand_ins);
        current.seat(seats, &self.lineup);
        Ok(())
    }

    pub(super) fn hand_over(&mut self, hand_over: HandOver, names: Vec<String>) {
        let Some(current) = &mut self.current else { return };
        current.names = names;
        current.in_memory.take_if(|kept| kept.hand_over(&hand_over).is_err());
        self.record(|recording, _| recording.hand_over(&hand_over));
        self.events.push_back(Event::HandOver(hand_over));
    }

    /// Starts the players of the match that has been asked for. Once all have chosen, this machine
    /// is ready.
    pub(super) fn prepare(&mut self) -> Result<(), Error> {
        let (State::Ready(preparation), Some(rules), None) =
            (&mut self.state, &self.rules, &self.error)
        else {
            return Ok(());
        };
        let Some((setup, seats)) = self.source.next_match() else { return Ok(()) };
        let mut players = match std::mem::take(preparation) {
            Preparation::Chosen(players) if players.are_for(&setup, &seats) => {
                *preparation = Preparation::Chosen(players);
                return Ok(());
            }
            Preparation::Choosing(players) if players.are_for(&setup, &seats) => players,
            _ => Box::new(Players::start(
                rules,
                &setup,
                &seats,
                &self.lineup,
                &self.options.start_bot,
            )?),
        };
        let Some(choices) = players.choices(rules, &self.lineup)? else {
            *preparation = Preparation::Choosing(players);
            return Ok(());
        };
        *preparation = Preparation::Chosen(players);
        self.source.submit_choices(choices)
    }

    pub(super) fn begin_match(&mut self, start: MatchStart) -> Result<(), Error> {
        let Some(rules) = &self.rules else { return Ok(()) };
        let MatchStart { setup, local_seats, .. } = &start;
        let mut players = match self.state.take_players() {
            Some(prepared) if prepared.are_for(setup, local_seats) => *prepared,
            _ => Players::start(rules, setup, local_seats, &self.lineup, &self.options.start_bot)?,
        };
        players.stand_ins =
            start.stand_ins.clone().map(|names| StandIns { rules: rules.clone(), names });
        let recording = self.begin_recording(&start).unwrap_or_else(|error| {
            self.warn(Warning::NotRecorded(error));
            None
        });
        let number = self.current.as_ref().map_or(1, |last| last.number + 1);
        let keeps_crashes = recording.is_none() && self.options.crash_replays.is_some();
        let in_memory = keeps_crashes.then(|| InMemory::begin(&self.header(&start), &start.start));
        let current = Match::new(number, start, &self.lineup, players, recording);
        self.current.insert(current).in_memory = in_memory.and_then(Result::ok);
        self.note_recording();
        self.settled.clear();
        self.state.begin_match();
        self.events.push_back(Event::Started);
        Ok(())
    }

    fn header(&self, start: &MatchStart) -> Header {
        let mut header = Header::new(start.setup.clone());
        header.names = start.names.clone();
        header.date = (self.options.date)();
        header.build = self.options.build.clone();
        header
    }

    fn begin_recording(&mut self, start: &MatchStart) -> io::Result<Option<Recording>> {
        let header = self.header(start);
        let Options { replays: Some(store), games, .. } = &mut self.options else {
            return Ok(None);
        };
        let earlier = self.source.online().map(OnlineSource::recording).unwrap_or_default();
        Recording::begin(&mut **store, &earlier, games, header, &start.start).map(Some)
    }

    pub(super) fn settle(&mut self, frame: Simulation) {
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
        if self.lineup.has_screen() && frame.frame() > current.settled().frame() {
            self.settled.push(frame.clone());
        }
        if !frame.notes().is_empty() {
            self.events.push_back(Event::Notes(frame.frame(), frame.notes().to_vec()));
        }
        current.settle(frame.clone());
        self.record(|recording, store| recording.record(store, &frame));
    }

    /// Takes a live frame. It is shown now, and arrives again in order later.
    pub(super) fn settle_ahead(
        &mut self,
        frame: Simulation,
        names: Vec<String>,
        drop_ins: BTreeMap<u8, Option<String>>,
    ) {
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
        if self.lineup.has_screen() {
            self.settled.push(frame.clone());
        }
        current.names = names;
        current.ahead = Some(frame.clone());
        current.in_memory.take_if(|kept| kept.record(&frame).is_err());
        self.record(|recording, store| recording.record_ahead(store, &frame, drop_ins));
    }

    pub(super) fn end_match(&mut self, ending: Ending, evidence: Option<Evidence>) {
        let connection = self.connection();
        let is_replaced = self.source.online().is_some_and(OnlineSource::is_replaced);
        let result = self.online_match().map(OnlineMatch::result);
        let refereeing = self.online_match().map(Refereeing::of).unwrap_or_default();
        self.keep_survived_desyncs();
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
        let mut replay = current.recording.take().and_then(|recording| {
            let name = recording.name().to_owned();
            let stopped = |cause| {
                self.events.push_back(Event::Warning(Warning::RecordingStopped { name, cause }))
            };
            recording.finish(&ending, evidence.as_ref()).map_err(stopped).ok()
        });
        if let (Some(in_memory), Ending::Crashed(_), Some(store)) =
            (current.in_memory.take(), &ending, &mut self.options.crash_replays)
        {
            match in_memory.save(&mut **store, &ending, evidence.as_ref()) {
                Ok(name) => replay = Some(name),
                Err(error) => self.events.push_back(Event::Warning(Warning::NotRecorded(error))),
            }
        }
        let is_called_off = ending == Ending::CalledOff;
        let report = current.end(ending, result, connection, refereeing, replay.clone()).clone();
        self.events.push_back(Event::Ended(Box::new(report)));
        if !is_replaced && let Ok(source) = self.source.online_mut() {
            source.set_recording(Vec::new());
            source.set_last_replay(replay);
        }
        self.state.end_match();
        if is_called_off {
            self.ready_after_warm_up();
        }
    }

    /// Warns of each desync that the match went on from, and leaves a replay that ends in it.
    fn keep_survived_desyncs(&mut self) {
        let Some(ended) = self.online_match() else { return };
        let mut desyncs = ended.session().map(Session::survived_desyncs).unwrap_or_default();
        desyncs.sort_by_key(|desync| desync.frame);
        desyncs.dedup_by_key(|desync| desync.frame);
        let desyncs: Vec<_> =
            desyncs.into_iter().map(|it| (ended.name_of(it.peer).to_owned(), it)).collect();
        for (name, desync) in desyncs.into_iter().take(DESYNC_REPLAYS) {
            self.record(|recording, _| recording.flush());
            let (Some(current), Options { replays, crash_replays, games, .. }) =
                (&mut self.current, &mut self.options)
            else {
                return;
            };
            let whole = match (&current.recording, &mut current.in_memory) {
                (Some(recording), _) => {
                    replays.as_mut().and_then(|store| store.read(recording.name()))
                }
                (None, in_memory) => in_memory.as_mut().and_then(|it| it.bytes().ok()),
            };
            let store = if replays.is_some() { replays } else { crash_replays };
            let saved = whole.zip(store.as_mut());
            let saved = saved
                .map(|(whole, store)| save_desync(&mut **store, games, &whole, &name, &desync));
            let replay = saved
                .and_then(|saved| saved.map_err(|it| self.warn(Warning::NotRecorded(it))).ok()?);
            self.warn(Warning::Desync { name, frame: desync.frame, replay });
        }
    }

    /// After a warm-up, gets ready for the next match if two or more members are seated. A host
    /// that is alone returns to the lobby.
    fn ready_after_warm_up(&mut self) {
        let Some(lobby) = self.lobby() else { return };
        let seated = lobby.people.iter().filter(|person| person.place == Place::Seated);
        self.set_ready(seated.count() > 1);
    }
}
