//! From asking for a match to its result.

use bitstep_core::{Rules, Simulation};
use bitstep_net::RoomNews;
use bitstep_replays::{HandOver, Header};

use super::Driver;
use crate::ending::Ending;
use crate::error::Error;
use crate::event::{Event, Warning};
use crate::matches::Match;
use crate::online::OnlineSource;
use crate::options::Options;
use crate::players::Players;
use crate::recording::Recording;
use crate::source_event::{MatchStart, PeersState, SourceEvent};
use crate::state::{Preparation, State};

impl Driver {
    /// Handles what the source has to tell, and then the `result` of the call that led to it.
    pub(super) fn take_in(&mut self, result: Result<(), Error>) {
        while let Some(event) = self.source.poll() {
            match event {
                SourceEvent::Entered(rules) => self.enter(rules),
                SourceEvent::Started(start) => {
                    if let Err(error) = self.begin_match(start) {
                        self.state.fail(error);
                    }
                }
                SourceEvent::RulesChanged(rules) => self.change_rules(rules),
                SourceEvent::LocalSeats(seats) => {
                    if let Err(error) = self.change_seats(&seats) {
                        self.source.quit();
                        self.state.fail(error);
                    }
                }
                SourceEvent::HandOver(hand_over, names) => self.hand_over(hand_over, names),
                SourceEvent::Frame(frame) => self.settle(frame),
                SourceEvent::LiveFrame(frame, names) => self.settle_ahead(frame, names),
                SourceEvent::Ended { ending, peers_state } => self.end_match(ending, peers_state),
                SourceEvent::PassOn(event) => self.events.push_back(event),
            }
        }
        if let Err(error) = result {
            self.state.fail(error);
        }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        self.events.push_back(Event::Warning(warning));
    }

    fn enter(&mut self, rules: Rules) {
        match self.lineup.check(&rules) {
            Ok(()) => self.state.enter(),
            Err(error) => self.state.fail(error.into()),
        }
        self.rules = Some(rules);
        self.events.push_back(Event::Entered);
    }

    /// A person sees the new rules before getting ready for them. A program plays whatever comes.
    fn change_rules(&mut self, rules: Rules) {
        self.rules = Some(rules);
        self.lineup.preferences.pick = None;
        if self.lineup.has_people() {
            self.set_ready(false);
        }
        self.events.push_back(Event::Room(RoomNews::RulesChanged));
    }

    fn change_seats(&mut self, seats: &[u8]) -> Result<(), Error> {
        let (Some(rules), Some(current)) = (&self.rules, &mut self.current) else { return Ok(()) };
        let faults = std::mem::take(&mut current.players.faults);
        current.players =
            Players::start(rules, &current.setup, seats, &self.lineup, &self.options.start_bot)?;
        current.players.faults = faults;
        current.seat(seats, &self.lineup);
        Ok(())
    }

    fn hand_over(&mut self, hand_over: HandOver, names: Vec<String>) {
        let Some(current) = &mut self.current else { return };
        current.names = names;
        if let Err(warning) = current.hand_over(&hand_over) {
            self.warn(warning);
        }
        self.events.push_back(Event::HandOver(hand_over));
    }

    /// Starts the players of the match that has been asked for. Once all have chosen, this machine
    /// is ready.
    pub(super) fn prepare(&mut self) -> Result<(), Error> {
        let (State::Ready(preparation), Some(rules)) = (&mut self.state, &self.rules) else {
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

    fn begin_match(&mut self, start: MatchStart) -> Result<(), Error> {
        let Some(rules) = &self.rules else { return Ok(()) };
        let MatchStart { setup, local_seats, .. } = &start;
        let mut players = match self.state.take_players() {
            Some(prepared) if prepared.are_for(setup, local_seats) => *prepared,
            _ => Players::start(rules, setup, local_seats, &self.lineup, &self.options.start_bot)?,
        };
        players.add_stand_ins(rules, &start.stand_ins);
        let recording = self.begin_recording(&start).unwrap_or_else(|error| {
            self.warn(Warning::NotRecorded(error));
            None
        });
        if let Some(source) = self.source.online_mut() {
            source.set_recording(recording.as_ref().map(|recording| recording.name.clone()));
        }
        let number = self.current.as_ref().map_or(1, |last| last.number + 1);
        self.current = Some(Match::new(number, start, &self.lineup, players, recording));
        self.settled.clear();
        self.state.begin_match();
        self.events.push_back(Event::Started);
        Ok(())
    }

    fn begin_recording(&mut self, start: &MatchStart) -> std::io::Result<Option<Recording>> {
        let Options { replays: Some(store), games, build, date, .. } = &mut self.options else {
            return Ok(None);
        };
        let mut header = Header::new(start.setup.clone());
        header.names = start.names.clone();
        header.date = date();
        header.build = build.clone();
        if let Some(unfinished) = self.source.online().and_then(OnlineSource::recording)
            && let Some(resumed) =
                Recording::resume(&mut **store, unfinished, games, &header, &start.start)
        {
            return Ok(Some(resumed));
        }
        Recording::start(&mut **store, &header, &start.start).map(Some)
    }

    fn settle(&mut self, frame: Simulation) {
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
        if self.lineup.has_screen() && frame.frame() > current.newest().frame() {
            self.settled.push(frame.clone());
        }
        if let Err(warning) = current.settle(frame) {
            self.warn(warning);
        }
    }

    /// It is shown now, and recorded when its turn comes.
    fn settle_ahead(&mut self, frame: Simulation, names: Vec<String>) {
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
        if self.lineup.has_screen() {
            self.settled.push(frame.clone());
        }
        current.names = names;
        current.ahead = Some(frame);
    }

    fn end_match(&mut self, ending: Ending, peers_state: Option<PeersState>) {
        let connection = self.connection();
        let is_replaced = self.source.online().is_some_and(|source| source.online.is_replaced());
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
        if is_replaced {
            current.leave_recording();
        }
        let replay =
            current.close_recording(&ending, peers_state.as_ref()).unwrap_or_else(|warning| {
                self.events.push_back(Event::Warning(warning));
                None
            });
        let report = current.end(ending, connection, replay).clone();
        self.events.push_back(Event::Ended(Box::new(report)));
        if let Some(source) = self.source.online_mut() {
            source.set_recording(None);
        }
        self.state.end_match();
    }
}
