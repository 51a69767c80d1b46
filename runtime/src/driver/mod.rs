//! Runs matches, local or online, one after another.

mod events;
mod in_room;
mod progress;

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Reply, Rules, Simulation};
use bitstep_net::{Hosting, Invite, ServerUrl};
use serde_json::Value;

use crate::error::{Error, WrongMode};
use crate::event::{Event, Warning};
use crate::frames::Frames;
use crate::lineup::Lineup;
use crate::local::{LocalOptions, LocalSource};
use crate::matches::Match;
use crate::online::OnlineSource;
use crate::options::Options;
use crate::report::Report;
use crate::resumable::Resumable;
use crate::source::Source;
use crate::state::State;

/// What a [`Driver`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The driver is opening or entering the room.
    Entering,
    /// The driver is between matches, and the next has not been asked for.
    Resting,
    /// The next match has been asked for, and waits for the others.
    Ready,
    /// A match is running.
    Playing,
    /// The driver has [quit](Driver::quit).
    Leaving,
    /// No further match can be played; [`Driver::error`] says why. In a room, that may be temporary.
    Failed,
}

/// Runs matches on this machine or in a room, and records them. The caller passes in the time.
///
/// It asks for the first match at once. To let a person say when, call
/// [`set_ready(false)`](Self::set_ready) before the first update. The crate's front page has an example.
pub struct Driver {
    source: Source,
    state: State,
    /// An error takes effect once the running match has ended.
    error: Option<Error>,
    lineup: Lineup,
    options: Options,
    /// Known once the room has been entered.
    rules: Option<Rules>,
    /// The running match, or the last one.
    current: Option<Match>,
    /// The final frames that the front end has not taken yet.
    settled: Vec<Simulation>,
    events: VecDeque<Event>,
}

/// Starting and leaving.
impl Driver {
    /// Creates a driver for matches with every seat on this machine.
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

    /// As [`host`](Self::host), but the room's first match plays an unfinished one on, whose setup replaces
    /// the `hosting`'s. The guests are sent its frames, so every machine records the whole match.
    ///
    /// # Errors
    ///
    /// As for [`host`](Self::host).
    pub fn resume(
        server: ServerUrl,
        unfinished: Resumable,
        mut hosting: Hosting,
        lineup: Lineup,
        options: Options,
    ) -> Result<Self, Error> {
        hosting.setup = unfinished.setup().clone();
        hosting.resumed = Some(unfinished.for_room());
        let mut driver = Self::host(server, hosting, lineup, options)?;
        driver.source.online_mut()?.resume(unfinished);
        Ok(driver)
    }

    /// Takes free seats in a room, or watches. A person also watches if the room is full. If an earlier run
    /// has left a token for the room, this takes that run's seats again, and continues its replay.
    ///
    /// # Errors
    ///
    /// If the system cannot provide a thread or random bytes. A room that cannot be entered is a
    /// later [`error`](Self::error).
    pub fn join(invite: Invite, mut lineup: Lineup, mut options: Options) -> Result<Self, Error> {
        let source = OnlineSource::join(invite, &mut lineup, &mut options)?;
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
        if let Ok(source) = self.source.online_mut() {
            // After a failure to get back in, the seat may still be waiting.
            if !(source.is_returning && never_got_in) {
                source.online.quit();
                source.give_up_seat();
            }
        }
    }

    fn new(source: Source, lineup: Lineup, options: Options) -> Self {
        #[cfg(target_family = "wasm")]
        bitstep_arena::catch_traps();
        Self {
            source,
            state: State::Entering { wants_match: true },
            error: None,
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
    /// Plays the frames that are due. `now` counts from any fixed moment.
    ///
    /// `ask(seat, state, due)` returns a person's input for the frame after `state`, which is due
    /// at `due`. It is not called for AIs and bots.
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
        self.leave_recording_if_replaced();
        self.clear_passed_error();
        self.take_in(updated);
        self.flush_if_held_up(now);
        while let Some(fault) =
            self.current.as_mut().and_then(|current| current.players.next_new_fault())
        {
            self.warn(Warning::SeatIsOut(fault));
        }
        while let Some(fault) =
            self.current.as_mut().and_then(|it| it.players.failed_stand_ins.pop())
        {
            self.warn(Warning::StandInFailed(fault));
        }
        let prepared = self.prepare();
        self.take_in(prepared);
    }

    /// Returns the next event.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The frames since the last call, for a [`Presenter`](crate::Presenter); `None` before the
    /// first match. If there is a screen, final frames accumulate until this takes them.
    pub fn frames(&mut self) -> Option<Frames<'_>> {
        let run = self.current.as_ref()?.number;
        let settled = std::mem::take(&mut self.settled);
        let (current, due) = self.source.current()?;
        Some(Frames {
            run,
            settled,
            current,
            due,
            // After a desync, the session's last frame may be older than one that was delivered.
            session: self.session().filter(|session| session.current().frame() == current.frame()),
        })
    }
}

/// What the player chooses.
impl Driver {
    /// Asks for the next match, or withdraws that request.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.state.set_ready(is_ready);
        if !is_ready && let Ok(source) = self.source.online_mut() {
            source.online.set_ready(false);
        }
    }

    /// Renames the player in a room, from the next match on.
    pub fn set_name(&mut self, name: &str) {
        self.lineup.preferences.name = name.to_owned();
        if let Ok(source) = self.source.online_mut() {
            source.rename(&self.lineup);
        }
    }

    /// Changes the player's pick. It takes effect the next time that they get ready.
    pub fn set_pick(&mut self, pick: Option<Value>) {
        self.lineup.preferences.pick = pick;
    }

    /// Pauses a local match, or resumes it.
    ///
    /// # Errors
    ///
    /// In a room, where one must [ask](Self::ask_for_pause).
    pub fn set_paused(&mut self, is_paused: bool) -> Result<(), WrongMode> {
        self.source.local_mut()?.is_paused = is_paused;
        Ok(())
    }

    /// Sets how long a local match waits before it starts, and after a pause. With a person in the
    /// match, the default is 0.9 s.
    ///
    /// # Errors
    ///
    /// In a room.
    pub fn set_start_delay(&mut self, delay: Duration) -> Result<(), WrongMode> {
        self.source.local_mut()?.delay = delay;
        Ok(())
    }

    /// Plays the rest of a local match without waiting for the clock, a batch of frames in each update.
    ///
    /// # Errors
    ///
    /// In a room.
    pub fn skip_to_end(&mut self) -> Result<(), WrongMode> {
        self.source.local_mut()?.is_skipping = true;
        Ok(())
    }
}

/// Queries.
impl Driver {
    /// What the driver is doing.
    pub fn phase(&self) -> Phase {
        match self.state {
            State::Playing { .. } => Phase::Playing,
            _ if self.error.is_some() => Phase::Failed,
            State::Entering { .. } => Phase::Entering,
            State::Resting => Phase::Resting,
            State::Ready(_) => Phase::Ready,
            State::Leaving => Phase::Leaving,
        }
    }

    /// Why no further match can be played. A running match is still played out. A room's error
    /// clears by itself once its cause has gone, if the driver is still updated.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// Whether no match is running or asked for, and no peer waits for a packet. The driver can
    /// then be dropped. To stay in a room, keep updating it.
    pub fn is_idle(&self) -> bool {
        match self.phase() {
            Phase::Failed => true,
            Phase::Resting | Phase::Leaving => self.source.is_idle(),
            Phase::Entering | Phase::Ready | Phase::Playing => false,
        }
    }

    /// Whether the driver has [quit](Self::quit). The phase stays `Playing` until the match has ended.
    pub fn has_quit(&self) -> bool {
        self.state.has_quit()
    }

    /// Whether the running match is paused.
    pub fn is_paused(&self) -> bool {
        matches!(&self.source, Source::Local(local) if local.is_paused) || self.pause().is_some()
    }

    /// When the delay of a running local match ends, or has ended.
    pub fn starts_at(&self) -> Option<Duration> {
        let Source::Local(local) = &self.source else { return None };
        local.starts_at()
    }

    /// Who plays here.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// The rules that are played, from [`Event::Entered`] on.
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
}
