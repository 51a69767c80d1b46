//! One match as this machine sees it: its players, its recording and its result.

use std::time::Duration;

use bitstep_arena::Seat;
use bitstep_core::{Intent, Setup, Simulation};
use bitstep_net::MatchResult;

use crate::ending::Ending;
use crate::lineup::Lineup;
use crate::match_start::MatchStart;
use crate::players::Players;
use crate::recording::{InMemory, Recording};
use crate::report::{Connection, Refereeing, Report};

/// A match that is running, or has just been played.
pub struct Match {
    /// The match's number within its driver, counted from 1.
    pub number: u32,
    /// What is played.
    pub setup: Setup,
    /// The players' names, by seat. An open seat's name changes with its player.
    pub names: Vec<String>,
    /// The seats of the people at this screen.
    pub people: Vec<u8>,
    /// The seat from whose side the match is best shown.
    pub viewpoint: u8,
    pub(crate) players: Players,
    pub(crate) report: Option<Report>,
    pub(crate) recording: Option<Recording>,
    /// Stands in for the recording, where only a crash leaves a replay.
    pub(crate) in_memory: Option<InMemory>,
    /// The number of the newest final frame, and when it arrived.
    moved: (u32, Duration),
    /// The last of the final frames that come in order.
    settled: Simulation,
    /// After a start from a snapshot: the latest live frame.
    pub(crate) ahead: Option<Simulation>,
}

impl Match {
    /// What the AIs on this machine have in mind at a frame, by seat.
    pub fn intents(&self, current: &Simulation) -> Vec<(u8, Intent)> {
        self.players.intents(current)
    }

    pub(crate) fn new(
        number: u32,
        start: MatchStart,
        lineup: &Lineup,
        players: Players,
        recording: Option<Recording>,
    ) -> Self {
        let MatchStart { setup, names, local_seats, start, .. } = start;
        let mut new = Self {
            number,
            setup,
            names,
            people: Vec::new(),
            viewpoint: 0,
            players,
            report: None,
            recording,
            in_memory: None,
            moved: (start.frame(), Duration::ZERO),
            settled: start,
            ahead: None,
        };
        new.seat(&local_seats, lineup);
        new
    }

    /// Notes which seats this machine's lineup plays from now on.
    pub(crate) fn seat(&mut self, local_seats: &[u8], lineup: &Lineup) {
        let seating = local_seats.iter().zip(lineup.own().cycle());
        self.people =
            seating.filter(|(_, who)| **who == Seat::Human).map(|(seat, _)| *seat).collect();
        if let Some(seat) = self.people.first().or(local_seats.first()) {
            self.viewpoint = *seat;
        }
    }

    /// The newest final frame.
    pub fn settled(&self) -> &Simulation {
        let ahead = self.ahead.as_ref().filter(|ahead| ahead.frame() > self.settled.frame());
        ahead.unwrap_or(&self.settled)
    }

    /// Takes the next final frame.
    pub(crate) fn settle(&mut self, frame: Simulation) {
        self.players.note_absences(&self.settled, &frame);
        self.in_memory.take_if(|kept| kept.record(&frame).is_err());
        self.settled = frame;
    }

    /// The time since the last new final frame. Call it at each update.
    pub(crate) fn standstill(&mut self, now: Duration) -> Duration {
        let frame = self.settled().frame();
        if self.moved.0 != frame {
            self.moved = (frame, now);
        }
        now.saturating_sub(self.moved.1)
    }

    pub(crate) fn end(
        &mut self,
        ending: Ending,
        result: Option<MatchResult>,
        connection: Option<Connection>,
        refereeing: Refereeing,
        replay: Option<String>,
    ) -> &Report {
        let last = self.settled().clone();
        self.players.finish(&last);
        let (winner, winners) = match (&ending, result) {
            (Ending::Finished { .. }, Some(result)) => (result.winner, result.winners()),
            (Ending::Finished { .. }, None) => {
                (last.standing().winner(), last.standing().winners())
            }
            _ => (None, Vec::new()),
        };
        self.report.insert(Report {
            setup: self.setup.clone(),
            names: self.names.clone(),
            winner,
            winners,
            ending,
            last,
            connection,
            refereeing,
            faults: self.players.faults.clone(),
            replay,
        })
    }
}
