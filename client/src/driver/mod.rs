//! Runs matches, local or online, and records them. It knows nothing of windows and reads no clock.

mod lineup;
mod local;
mod online;
mod recordings;
mod round;
mod source;

use std::time::Duration;

use bitstep_arena::Seat;
use bitstep_core::{Rules, Setup, Simulation};
use bitstep_net::Invite;
use bitstep_replays::Reason;
use serde_json::json;

pub use self::lineup::Lineup;
pub use self::local::LocalSource;
pub use self::online::OnlineSource;
pub use self::recordings::Recordings;
pub use self::round::{Report, Round};
use self::source::{Ask, Happening, Source};
pub use self::source::{Connection, Frames};
use crate::failure::{Failure, Status};
use crate::output::Output;

pub struct Driver {
    source: Box<dyn Source>,
    rules: Rules,
    lineup: Lineup,
    recordings: Recordings,
    out: Output,
    /// A host's invite, and from where it works if that is known.
    pub invite: Option<(Invite, Option<&'static str>)>,
    /// The running match, or the last one.
    pub round: Option<Round>,
    /// The latest news from the room since a match began.
    pub news: Option<String>,
    /// Whether the next match has been asked for, and has not begun.
    pub is_waiting: bool,
    /// Why no further match can be played.
    pub failure: Option<Failure>,
    is_quitting: bool,
}

impl Driver {
    pub fn new(
        source: Box<dyn Source>,
        rules: &Rules,
        lineup: Lineup,
        recordings: Recordings,
        out: Output,
    ) -> Self {
        Self {
            source,
            rules: rules.clone(),
            lineup,
            recordings,
            out,
            invite: None,
            round: None,
            news: None,
            is_waiting: false,
            failure: None,
            is_quitting: false,
        }
    }

    pub fn inviting(self, invite: Invite, reach: Option<&'static str>) -> Self {
        Self { invite: Some((invite, reach)), ..self }
    }

    /// Prints the invite, if there is one, and asks for the first match.
    pub fn open(&mut self) {
        if let Some((invite, reach)) = &self.invite {
            let lines = [format!("Invite: {invite}")];
            self.out.result(&json!({"invite": invite.to_string()}), &lines);
            reach.iter().for_each(|reach| self.out.note(reach));
            self.out.note("Your friend runs `bitstep join` with that link. Waiting for them.");
        }
        self.ask_for_match();
    }

    pub fn ask_for_match(&mut self) {
        self.is_waiting = true;
        let asked = self.source.set_ready();
        self.take_in(asked);
    }

    /// Plays what is due. The person's inputs come from `human`.
    pub fn update(&mut self, now: Duration, human: Ask) {
        let round = &mut self.round;
        let updated = self.source.update(now, &mut |seat, state, due| match round
            .as_mut()?
            .players
            .get_mut(usize::from(seat))?
        {
            Some(player) => player.input(state, due),
            None => human(seat, state, due),
        });
        self.take_in(updated);
    }

    /// Leaves. Keep updating until [`is_done`](Self::is_done), so that the peers hear of it.
    pub fn quit(&mut self) {
        self.is_quitting = true;
        self.source.quit();
    }

    /// Whether there is nothing to do until another match is asked for.
    pub fn is_done(&self) -> bool {
        let is_playing = self.round.is_some() && self.report().is_none();
        let has_stopped = self.is_quitting || !self.is_waiting;
        !is_playing && (self.failure.is_some() || has_stopped && self.source.is_idle())
    }

    /// Whether the program has no reason to wait for a rematch.
    pub fn is_last(&self) -> bool {
        let at_limit = self.report().is_some_and(|it| it.ending.reason == Reason::FrameLimit);
        self.is_quitting || at_limit || self.round.is_none()
    }

    /// The status of the last match; `after_quit` if it was left, or not waited for.
    pub fn close(&mut self, after_quit: Status) -> Result<Status, Failure> {
        match (self.report().map(|report| report.status(after_quit)), self.failure.take()) {
            (Some(status), _) => Ok(status),
            (None, Some(failure)) => Err(failure),
            (None, None) => Ok(after_quit),
        }
    }

    pub fn game(&self) -> &'static str {
        self.rules.name()
    }

    pub fn report(&self) -> Option<&Report> {
        self.round.as_ref()?.report.as_ref()
    }

    pub fn frames(&self) -> Option<Frames<'_>> {
        self.source.frames()
    }

    pub fn is_online(&self) -> bool {
        self.source.is_online()
    }

    pub fn connection(&self) -> Option<Connection> {
        self.source.connection()
    }

    fn take_in(&mut self, result: Result<(), Failure>) {
        while let Some(happening) = self.source.poll() {
            match (happening, &mut self.round) {
                (Happening::News(news), _) => {
                    self.out.note(&news);
                    self.news = Some(news);
                }
                (Happening::Started { setup, names, local_seats, start }, _) => {
                    self.start(setup, names, &local_seats, start);
                }
                (Happening::Frame(frame), Some(round)) => round.record(frame, self.out),
                (Happening::Ended(ending), Some(round)) => {
                    round.end(ending, self.source.connection(), self.out);
                }
                (_, None) => {}
            }
        }
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
        }
    }

    fn start(&mut self, setup: Setup, names: Vec<String>, local_seats: &[u8], start: Simulation) {
        let mut players: Vec<_> = (0..start.seats()).map(|_| None).collect();
        let mut human = None;
        for (&seat, who) in local_seats.iter().zip(self.lineup.own().cycle()) {
            // The lineup was checked, so every AI in it is known.
            players[usize::from(seat)] = who.player(&self.rules, seat, setup.seed).ok().flatten();
            human = human.or((*who == Seat::Human).then_some(seat));
        }
        let recording = self.recordings.start(&setup, &names, &start).unwrap_or_else(|error| {
            self.out.warning(&format!("this match is not recorded: {error:#}"));
            None
        });
        (self.news, self.is_waiting) = (None, false);
        self.round = Some(Round {
            number: self.round.as_ref().map_or(1, |last| last.number + 1),
            viewpoint: human.or(local_seats.first().copied()).unwrap_or(0),
            setup,
            names,
            human,
            players,
            recording,
            settled: start,
            report: None,
        });
    }
}
