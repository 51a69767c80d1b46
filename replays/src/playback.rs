//! Plays a replay from its first frame, and checks it.

use std::io::Read;

use bitstep_core::{
    Checksum, FieldDiff, InputError, Registry, Setup, Simulation, diff_state_texts,
};
use serde_json::json;

use crate::hand_over::holder;
use crate::reader::{Reader, RecordedFrame};
use crate::{Ending, HandOver, Header, ReplayError};

/// Plays a replay frame by frame, and verifies every checksum.
///
/// It holds one block at a time, so memory does not grow with the frames.
pub struct Playback<R> {
    pub(crate) reader: Reader<R>,
    pub(crate) simulation: Simulation,
}

impl<R: Read> Playback<R> {
    /// Reads the header and starts the match under the rules version that recorded it. A part
    /// starts at its [first frame](Self::first_frame).
    ///
    /// # Errors
    /// If the header cannot be read, `games` lacks its rules, or the game rejects its setup or a
    /// part's first frame.
    pub fn open(source: R, games: &Registry) -> Result<Self, ReplayError> {
        let mut reader = Reader::open(source)?;
        let start = start(&reader.header.setup, games)?;
        let simulation = reader.begin(start)?;
        Ok(Self { reader, simulation })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.reader.header
    }

    /// The frame at which the replay begins: 0, unless it is only a part of its match.
    pub fn first_frame(&self) -> u32 {
        self.reader.first_frame
    }

    /// The match at the last frame played.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The hand-overs read so far. A hand-over at frame `n` has been read once frame `n + 1` is
    /// played.
    pub fn hand_overs(&self) -> &[HandOver] {
        &self.reader.hand_overs
    }

    /// Each seat's player at the last frame played: the player whose input led to that frame. At
    /// the first frame it is the player who plays next, according to the hand-overs read so far.
    pub fn names(&self) -> Vec<String> {
        self.names_at(self.simulation.frame())
    }

    pub(crate) fn names_at(&self, frame: u32) -> Vec<String> {
        let (frame, all) = (frame.max(self.first_frame() + 1), self.hand_overs());
        let earlier = &all[..all.partition_point(|hand_over| hand_over.frame < frame)];
        let seats = 0..self.simulation.seats();
        seats.map(|seat| holder(seat, &self.header().names, earlier)).collect()
    }

    /// Why play stopped, once the last frame has been played; `None` if the file is truncated.
    pub fn ending(&self) -> Option<&Ending> {
        self.reader.ending.as_ref()
    }

    /// Plays the next frame. Returns `false` if there is none.
    ///
    /// # Errors
    /// If reading fails, the file is damaged, the frame does not match its recorded checksum, or the
    /// rules panic. A recording that a crash ended gives that crash again, until its cause is mended.
    pub fn advance(&mut self) -> Result<bool, ReplayError> {
        let is_at_start = self.simulation.frame() == 0;
        if is_at_start && self.simulation.checksum() != self.reader.start_checksum {
            return Err(ReplayError::Mismatch { frame: 0, damaged: false });
        }
        let has_played = play_next(&mut self.reader, &mut self.simulation)?;
        if !has_played && let Some(inputs) = &self.reader.crash_inputs {
            let after = self.simulation.frame();
            self.simulation.guess(inputs).map_err(|error| unplayable(after, error))?;
        }
        Ok(has_played)
    }

    /// Plays every frame that is left.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn play_to_end(&mut self) -> Result<(), ReplayError> {
        while self.advance()? {}
        Ok(())
    }

    /// A hash of the stored setup and of every frame played so far. All replays of one match have
    /// the same digest, whatever their names, dates and platforms, and in every release.
    pub fn digest(&self) -> Checksum {
        digest(&self.header().setup, &self.simulation)
    }

    /// At the end of a replay that stopped on a desync: the fields in which the recording machine
    /// (`a`) and its peer (`b`) differed. For a large state, only the first 200.
    pub fn dispute(&self) -> Option<Vec<FieldDiff>> {
        self.reader.dispute(Some(&self.simulation))
    }

    /// After a [mismatch](ReplayError::Mismatch), plays on to the next stored state that differs.
    /// Returns its frame, and the fields in which the file (`a`) and this machine (`b`) differ
    /// there.
    pub fn explain(mut self) -> Option<(u32, Vec<FieldDiff>)> {
        loop {
            // Read the next frame first, because that loads any state stored for the current frame.
            let next = self.reader.next().ok()?;
            let frame = self.simulation.frame();
            if let Some(stored) = self.reader.stored_text(frame, &self.simulation) {
                let fields = diff_state_texts(&stored, &self.simulation.state_text());
                if !fields.is_empty() {
                    return Some((frame, fields));
                }
            }
            step(&mut self.simulation, &next?).ok()?;
        }
    }
}

/// The [digest](Playback::digest) that a replay of this match has, if `last` is its last frame.
pub fn digest(setup: &Setup, last: &Simulation) -> Checksum {
    let mut setup = json!(setup);
    setup.sort_all_objects();
    Checksum::of(format!("{setup}{}", last.history()).as_bytes())
}

pub(crate) fn start(setup: &Setup, games: &Registry) -> Result<Simulation, ReplayError> {
    games.find(&setup.game, setup.rules)?.start(setup).map_err(ReplayError::Setup)
}

/// Plays and verifies a file's next frame. Returns `false` if there is none.
pub(crate) fn play_next(
    reader: &mut Reader<impl Read>,
    simulation: &mut Simulation,
) -> Result<bool, ReplayError> {
    let Some(recorded) = reader.next()? else { return Ok(false) };
    step(simulation, &recorded)?;
    if !recorded.matches(simulation) {
        return Err(ReplayError::Mismatch { frame: recorded.frame, damaged: recorded.damaged });
    }
    Ok(true)
}

pub(crate) fn step(
    simulation: &mut Simulation,
    recorded: &RecordedFrame,
) -> Result<(), ReplayError> {
    simulation.step(&recorded.inputs).map_err(|error| unplayable(recorded.frame - 1, error))
}

fn unplayable(after: u32, error: InputError) -> ReplayError {
    match error {
        InputError::Crashed(crash) => ReplayError::Crashed(crash),
        error => ReplayError::Damaged { after, problem: format!("it holds {error}") },
    }
}
