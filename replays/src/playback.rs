use std::io::Read;

use bitstep_core::{Registry, Setup, Simulation};

use crate::reader::{Reader, Recorded};
use crate::{Ending, Header, ReplayError};

/// Plays a replay again, frame by frame, and checks every checksum on the way.
///
/// It holds one block at a time, so memory does not grow with the file.
pub struct Playback<R> {
    reader: Reader<R>,
    simulation: Simulation,
}

impl<R: Read> Playback<R> {
    /// Reads the header and starts the match under the rules version that recorded it.
    pub fn open(source: R, games: &Registry) -> Result<Self, ReplayError> {
        let reader = Reader::open(source)?;
        let simulation = start(&reader.header.setup, games)?;
        Ok(Self { reader, simulation })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.reader.header
    }

    /// The match at the last frame played.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Why play stopped, once the last frame has been played; `None` if the file was cut short.
    pub fn ending(&self) -> Option<&Ending> {
        self.reader.ending.as_ref()
    }

    /// Plays the next frame; `false` when there is none.
    pub fn advance(&mut self) -> Result<bool, ReplayError> {
        if self.simulation.frame() == 0 && self.simulation.checksum() != self.reader.start_checksum
        {
            return Err(ReplayError::Mismatch { frame: 0, damaged: false });
        }
        let Some(recorded) = self.reader.next()? else { return Ok(false) };
        step(&mut self.simulation, &recorded)?;
        if !recorded.matches(&self.simulation) {
            return Err(ReplayError::Mismatch { frame: recorded.frame, damaged: recorded.damaged });
        }
        Ok(true)
    }

    /// Plays every frame that is left.
    pub fn play_to_end(&mut self) -> Result<(), ReplayError> {
        while self.advance()? {}
        Ok(())
    }
}

pub(crate) fn start(setup: &Setup, games: &Registry) -> Result<Simulation, ReplayError> {
    games.find(&setup.game, setup.rules)?.start(setup).map_err(ReplayError::Setup)
}

pub(crate) fn step(simulation: &mut Simulation, recorded: &Recorded) -> Result<(), ReplayError> {
    let after = recorded.frame - 1;
    let damaged = |error| ReplayError::Damaged { after, problem: format!("it holds {error}") };
    simulation.step(&recorded.inputs).map_err(damaged)
}
