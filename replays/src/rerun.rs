//! Plays a replay's inputs again into a new replay, under rules that may have changed.

use std::io::Read;

use bitstep_core::Registry;

use crate::header::platform;
use crate::playback::start;
use crate::reader::Reader;
use crate::recorder::STATE_INTERVAL;
use crate::{Ending, Header, Reason, Recorder, ReplayError};

/// Shorter than a normal replay's interval, so that a change of behaviour soon shows in a stored
/// state.
const GOLDEN_STATE_INTERVAL: u32 = 60;

/// Plays a replay's inputs again, ignoring its recorded checksums.
pub struct Rerun<R> {
    reader: Reader<R>,
    state_interval: u32,
}

impl<R: Read> Rerun<R> {
    /// Reads the header. The program need not have the rules version that it names.
    ///
    /// # Errors
    /// If the header cannot be read.
    pub fn open(source: R) -> Result<Self, ReplayError> {
        Ok(Self { reader: Reader::open(source)?, state_interval: STATE_INTERVAL })
    }

    /// The old replay's header.
    pub fn header(&self) -> &Header {
        &self.reader.header
    }

    /// Returns a new replay with `header` and the old inputs, until they run out or the game ends.
    /// A part continues from its own first frame, which only the rules version that recorded it can
    /// read.
    ///
    /// # Errors
    /// If the file is damaged, `games` lacks the new rules, or they reject the setup, an input or a
    /// part's first frame.
    pub fn record(mut self, header: &Header, games: &Registry) -> Result<Vec<u8>, ReplayError> {
        let (old, new) = (&self.header().setup, &header.setup);
        if self.reader.first_frame > 0 && (&old.game, old.rules) != (&new.game, new.rules) {
            return Err(ReplayError::FirstFrame(format!(
                "it is a state of {}@{}, which {}@{} cannot play on from",
                old.game, old.rules, new.game, new.rules
            )));
        }
        let mut live = self.reader.begin(start(new, games)?)?;
        let mut recorder = Recorder::new(Vec::new(), header, &live)?;
        recorder.state_interval = self.state_interval;
        while !live.standing().finished
            && let Some(recorded) = self.reader.next()?
        {
            if recorded.damaged {
                let problem = "a block fails its checksum".to_owned();
                return Err(ReplayError::Damaged { after: live.frame(), problem });
            }
            for hand_over in self.reader.hand_overs.drain(..) {
                recorder.hand_over(&hand_over)?;
            }
            let unfit = |cause| ReplayError::UnfitInput { frame: recorded.frame, cause };
            live.step(&recorded.inputs).map_err(unfit)?;
            recorder.record(&live)?;
        }
        let ending = match self.reader.ending {
            _ if live.standing().finished => Ending::new(Reason::Finished),
            // Keep the old ending, unless it is a finish or a desync, which this run did not have.
            Some(ending) if !matches!(ending.reason, Reason::Finished | Reason::Desync) => ending,
            // The inputs ran out before the end of the game.
            _ => Ending::new(Reason::FrameLimit),
        };
        Ok(recorder.finish(&ending)?)
    }
}

/// Re-records a golden replay after an intended change: under its own rules version if the program
/// has it, and otherwise under the newest.
///
/// # Errors
/// As [`Rerun::record`].
pub fn bless(source: impl Read, games: &Registry) -> Result<Vec<u8>, ReplayError> {
    let rerun = Rerun { state_interval: GOLDEN_STATE_INTERVAL, ..Rerun::open(source)? };
    let mut header = Header { platform: platform(), ..rerun.header().clone() };
    let game = &header.setup.game;
    let rules = games.find(game, header.setup.rules).or_else(|_| games.latest(game))?;
    header.setup.rules = rules.version();
    rerun.record(&header, games)
}
