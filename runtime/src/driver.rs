//! Runs matches, local or online, one after another.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Reply, Rules, Simulation};
use bitstep_net::{Hosting, Invite, Online, OnlineMatch, ServerUrl};
use bitstep_replays::Header;
use serde_json::Value;

use crate::ending::Ending;
use crate::error::Error;
use crate::event::{Event, Warning};
use crate::frames::Frames;
use crate::lineup::Lineup;
use crate::local::{LocalOptions, LocalSource};
use crate::matches::Match;
use crate::online::OnlineSource;
use crate::options::Options;
use crate::players::Players;
use crate::recording::Recording;
use crate::report::{Connection, Report};
use crate::source::Source;
use crate::source_event::{MatchStart, SourceEvent};
use crate::state::{Preparation, State};

/// What a [`Driver`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It is opening or entering the room.
    Entering,
    /// It is between matches, and the next has not been asked for.
    Resting,
    /// The next match has been asked for, and waits for the others.
    Ready,
    /// A match is running.
    Playing,
    /// It has [quit](Driver::quit).
    Leaving,
    /// No further match can be played; [`Driver::error`] says why.
    Failed,
}

/// Runs matches on this machine or in a room, and records them. It is given the time.
///
/// It asks for the first match at once. To let a person say when, call
/// [`set_ready(false)`](Self::set_ready) before the first update. The crate's front page has an example.
pub struct Driver {
    source: Source,
    state: State,
    lineup: Lineup,
    options: Options,
    /// Known once the room has been entered.
    rules: Option<Rules>,
    /// The running match, or the last one.
    current: Option<Match>,
    /// The final frames that the front end has yet to take.
    settled: Vec<Simulation>,
    events: VecDeque<Event>,
}

/// Starting and leaving.
impl Driver {
    /// Matches with every seat on this machine.
    ///
    /// # Errors
    ///
    /// If the game is not among the `options`, or lacks an AI of the `lineup`.
    pub fn local(local: LocalOptions, lineup: Lineup, options: Options) -> Result<Self, Error> {
        let rules = options.games.find(&local.setup.game, local.setup.rules)?;
        lineup.check(rules)?;
        let source = LocalSource::new(rules, local, &lineup);
        Ok(Self::new(Source::Local(Box::new(source)), lineup, options))
    }

    /// Opens a room on a server. Its [`invite`](Self::invite) works from [`Event::Entered`] on.
    ///
    /// # Errors
    ///
    /// As for [`local`](Self::local), or if the match cannot be played online. A server that cannot
    /// be reached is a later [`error`](Self::error).
    pub fn host(
        server: ServerUrl,
        hosting: Hosting,
        lineup: Lineup,
        options: Options,
    ) -> Result<Self, Error> {
        lineup.check(options.games.find(&hosting.setup.game, hosting.setup.rules)?)?;
        let source = OnlineSource::host(server, hosting, &lineup, &options)?;
        Ok(Self::new(Source::Online(Box::new(source)), lineup, options))
    }

    /// Takes free seats in a room, or watches. If an earlier run has left a token for the room, this
    /// takes that run's seats again, and goes on with its replay.
    ///
    /// # Errors
    ///
    /// If the system refuses a thread or random bytes. A room that cannot be entered is a later
    /// [`error`](Self::error).
    pub fn join(invite: Invite, mut lineup: Lineup, options: Options) -> Result<Self, Error> {
        let source = OnlineSource::join(invite, &mut lineup, &options)?;
        Ok(Self::new(Source::Online(Box::new(source)), lineup, options))
    }

    /// Leaves, and so forfeits an online match that is running. Keep updating until
    /// [`is_idle`](Self::is_idle), so that the peers hear of it.
    pub fn quit(&mut self) {
        self.state.leave();
        self.source.quit();
    }

    /// Gives up the seat in a room for good. Merely dropping the driver keeps the rejoin token.
    pub fn close(mut self) {
        let never_got_in = self.current.is_none() && self.error().is_some();
        if let Some(source) = self.source.online_mut() {
            // After a failure to get back in, the seat may still be waiting.
            if !(source.is_returning && never_got_in) {
                source.give_up_seat();
            }
        }
    }

    fn new(source: Source, lineup: Lineup, options: Options) -> Self {
        Self {
            source,
            state: State::Entering { wants_match: true },
            lineup,
            options,
            rules: None,
            current: None,
            settled: Vec::new(),
            events: VecDeque::new(),
        }
    }
}

/// What a front end does on every frame.
impl Driver {
    /// Plays what is due. `now` counts from any fixed moment.
    ///
    /// `ask(seat, state, due)` gives a person's input for the frame after `state`, which is due at
    /// that time. It is not called for AIs and bots.
    pub fn update(
        &mut self,
        now: Duration,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        let current = &mut self.current;
        let mut ask_anyone = |seat, state: &Simulation, due| {
            let Some(current) = current else { return Reply::Wait };
            current.players.ask(seat, state, due, now).unwrap_or_else(|| ask(seat, state, due))
        };
        let updated = self.source.update(now, &mut ask_anyone);
        self.take_in(updated);
        while let Some(fault) =
            self.current.as_mut().and_then(|current| current.players.next_new_fault())
        {
            self.warn(Warning::SeatIsOut(fault));
        }
        let prepared = self.prepare();
        self.take_in(prepared);
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The frames since the last call, for a [`Presenter`](crate::Presenter); `None` before the first
    /// match. Where there is a screen, final frames pile up until this takes them.
    pub fn frames(&mut self) -> Option<Frames<'_>> {
        let (current, due) = self.source.current()?;
        let online_match = self.source.online().and_then(|source| source.online.current_match());
        Some(Frames {
            run: self.current.as_ref()?.number,
            settled: std::mem::take(&mut self.settled),
            current,
            due,
            session: online_match.and_then(OnlineMatch::session),
        })
    }
}

/// What the player chooses.
impl Driver {
    /// Asks for the next match, or takes that back.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.state.set_ready(is_ready);
        if !is_ready && let Some(source) = self.source.online_mut() {
            source.online.set_ready(false);
        }
    }

    /// Renames the player in a room, from the next match on.
    pub fn set_name(&mut self, name: &str) {
        self.lineup.preferences.name = name.to_owned();
        if let Some(source) = self.source.online_mut() {
            source.rename(&self.lineup);
        }
    }

    /// Changes the player's pick. It counts from the next time that they get ready.
    pub fn set_pick(&mut self, pick: Option<Value>) {
        self.lineup.preferences.pick = pick;
    }

    /// Pauses a local match, or goes on with it. An online match cannot be paused.
    pub fn set_paused(&mut self, is_paused: bool) {
        if let Source::Local(local) = &mut self.source {
            local.is_paused = is_paused;
        }
    }

    /// As [`Online::set_server`]: guests now reach the room's server at this address.
    pub fn set_server(&mut self, server: ServerUrl) {
        if let Some(source) = self.source.online_mut() {
            source.set_server(server);
        }
    }
}

/// How things stand.
impl Driver {
    /// What it is doing.
    pub fn phase(&self) -> Phase {
        match self.state {
            State::Entering { .. } => Phase::Entering,
            State::Resting => Phase::Resting,
            State::Ready(_) => Phase::Ready,
            State::Playing { .. } => Phase::Playing,
            State::Leaving => Phase::Leaving,
            State::Failed(_) => Phase::Failed,
        }
    }

    /// Why no further match can be played. One that is running is still played out.
    pub fn error(&self) -> Option<&Error> {
        self.state.error()
    }

    /// Whether no match is running or asked for, and no peer waits for a packet. It can then be
    /// dropped. To stay in a room, go on updating it.
    pub fn is_idle(&self) -> bool {
        match self.state {
            State::Failed(_) => true,
            State::Resting | State::Leaving => self.source.is_idle(),
            State::Entering { .. } | State::Ready(_) | State::Playing { .. } => false,
        }
    }

    /// Whether a local match is paused.
    pub fn is_paused(&self) -> bool {
        matches!(&self.source, Source::Local(local) if local.is_paused)
    }

    /// Who plays here.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// What is played, from [`Event::Entered`] on.
    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    /// The match that is running, or the last one.
    pub fn current_match(&self) -> Option<&Match> {
        self.current.as_ref()
    }

    /// The last match's result, until the next begins.
    pub fn report(&self) -> Option<&Report> {
        self.current.as_ref()?.report.as_ref()
    }

    /// The room, for its lobby and its links; `None` for local matches.
    pub fn online(&self) -> Option<&Online> {
        Some(&self.source.online()?.online)
    }

    /// The room's link, at the server's address that this machine uses.
    pub fn invite(&self) -> Option<&Invite> {
        Some(&self.source.online()?.invite)
    }

    /// The figures of the online match that is running, or of the last.
    pub fn connection(&self) -> Option<Connection> {
        self.source.online()?.connection()
    }
}

/// From asking for a match to its result.
impl Driver {
    /// Handles what the source has to tell, and then the `result` of the call that led to it.
    fn take_in(&mut self, result: Result<(), Error>) {
        while let Some(event) = self.source.poll() {
            match event {
                SourceEvent::Entered(rules) => self.enter(rules),
                SourceEvent::Started(start) => {
                    if let Err(error) = self.begin_match(start) {
                        self.state.fail(error);
                    }
                }
                SourceEvent::Frame(frame) => self.settle(frame),
                SourceEvent::Ended { ending, peers_state } => self.end_match(ending, peers_state),
                SourceEvent::PassOn(event) => self.events.push_back(event),
            }
        }
        if let Err(error) = result {
            self.state.fail(error);
        }
    }

    fn warn(&mut self, warning: Warning) {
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

    /// Starts the players of the match that has been asked for. Once all have chosen, this machine
    /// is ready.
    fn prepare(&mut self) -> Result<(), Error> {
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
        let players = match self.state.take_players() {
            Some(prepared) if prepared.are_for(setup, local_seats) => *prepared,
            _ => Players::start(rules, setup, local_seats, &self.lineup, &self.options.start_bot)?,
        };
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
        if self.lineup.has_screen() {
            self.settled.push(frame.clone());
        }
        if let Err(warning) = current.settle(frame) {
            self.warn(warning);
        }
    }

    fn end_match(&mut self, ending: Ending, peers_state: Option<Value>) {
        let connection = self.connection();
        let (State::Playing { .. }, Some(current)) = (&self.state, &mut self.current) else {
            return;
        };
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
