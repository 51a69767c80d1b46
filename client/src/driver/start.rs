//! From asking for a match to its first frame.

use bitstep_arena::Seat;
use bitstep_core::{Setup, Simulation};
use bitstep_replays::Header;

use super::players::Players;
use super::recording::Recording;
use super::{Driver, Round};
use crate::failure::Failure;
use crate::platform;

impl Driver {
    /// Starts the players of the match that has been asked for. Once all have chosen, this machine
    /// is ready.
    pub(super) fn prepare(&mut self) -> Result<(), Failure> {
        let is_wanted =
            self.is_waiting && !self.is_playing() && !self.is_quitting && self.failure.is_none();
        let (Some(rules), true) = (&self.rules, is_wanted) else { return Ok(()) };
        let Some((setup, seats)) = self.source.next_match() else { return Ok(()) };
        self.next.take_if(|(players, _)| !players.are_for(&setup, &seats));
        let (players, is_ready) = match &mut self.next {
            Some(next) => next,
            None => self.next.insert((
                Players::start(rules, &setup, &seats, &self.lineup, &self.start_bot)?,
                false,
            )),
        };
        if !*is_ready && let Some(choices) = players.choices(rules, &self.lineup)? {
            *is_ready = true;
            self.source.set_ready(choices)?;
        }
        Ok(())
    }

    /// Gives a warning, if there is one.
    pub(super) fn start(
        &mut self,
        setup: Setup,
        names: Vec<String>,
        seats: &[u8],
        start: Simulation,
    ) -> Option<String> {
        let rules = self.rules.as_ref()?;
        let prepared =
            self.next.take().map(|(players, _)| players).filter(|it| it.are_for(&setup, seats));
        let players = match prepared
            .map_or_else(|| Players::start(rules, &setup, seats, &self.lineup, &self.start_bot), Ok)
        {
            Ok(players) => players,
            Err(error) => {
                self.failure = Some(error.into());
                return None;
            }
        };
        let seating = seats.iter().zip(self.lineup.own().cycle());
        let people: Vec<_> =
            seating.filter(|(_, who)| **who == Seat::Human).map(|(seat, _)| *seat).collect();

        let mut header = Header::new(setup.clone());
        (header.names, header.date, header.build) =
            (names.clone(), platform::date(), self.build.clone());
        let earlier = self.source.online().and_then(|source| source.pass.recording.as_deref());
        let earlier = earlier.filter(|name| self.destination.allows(name));
        let recording =
            match earlier.and_then(|name| Recording::resume(name, rules, &header, &start)) {
                Some(resumed) => Ok(Some(resumed)),
                None => Recording::start(&mut self.destination, &header, &start),
            };
        let warning =
            recording.as_ref().err().map(|error| format!("this match is not recorded: {error:#}"));
        let recording = recording.ok().flatten();
        self.note_recording(recording.as_ref().map(|it| it.name.clone()));

        (self.news, self.is_waiting, self.finals) = (None, false, Vec::new());
        self.round = Some(Round {
            number: self.round.as_ref().map_or(1, |last| last.number + 1),
            viewpoint: people.iter().chain(seats).next().copied().unwrap_or(0),
            setup,
            names,
            people,
            players,
            recording,
            settled: start,
            report: None,
        });
        warning
    }
}
