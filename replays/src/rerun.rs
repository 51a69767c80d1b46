//! Plays a replay's inputs again into a new replay, under rules that may have changed.

use std::io::Read;

use bitstep_core::{InputError, Registry, Row, Simulation};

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
        let (old, new) = (&self.header().setup.clone(), &header.setup);
        if self.reader.first_frame > 0 && (&old.game, old.rules) != (&new.game, new.rules) {
            return Err(ReplayError::FirstFrame(format!(
                "it is a state of {}@{}, which {}@{} cannot play on from",
                old.game, old.rules, new.game, new.rules
            )));
        }
        let mut live = self.reader.begin(start(new, games)?)?;
        let mut recorder = Recorder::new(Vec::new(), header, &live)?;
        recorder.state_interval = self.state_interval;
        // `diff` shows the fields of the first frame that differs only if its state is stored. A
        // golden must not depend on the file that it replaces.
        let mut awaits_difference = self.state_interval == STATE_INTERVAL && old == new;
        while !live.standing().finished {
            let recorded = self.reader.next()?;
            let inputs = match &recorded {
                Some(recorded) if recorded.damaged => return Err(recorded.damage()),
                Some(recorded) => Some(recorded.inputs.clone()),
                None => self.reader.crash_inputs.take(),
            };
            let Some(inputs) = inputs else { break };
            for hand_over in self.reader.hand_overs.drain(..) {
                recorder.hand_over(&hand_over)?;
            }
            if let Some(ending) = play(&mut live, &inputs, &mut recorder)? {
                return Ok(recorder.finish(&ending)?);
            }
            if awaits_difference && recorded.is_some_and(|recorded| !recorded.matches(&live)) {
                recorder.store_state()?;
                awaits_difference = false;
            }
        }
        let ending = match self.reader.ending {
            _ if live.standing().finished => Ending::new(Reason::Finished),
            // Keep the old ending, unless it is a finish, a desync or a crash, which this run did not have.
            Some(ending)
                if !matches!(ending.reason, Reason::Finished | Reason::Desync | Reason::Crash) =>
            {
                ending
            }
            // The inputs ran out before the end of the game.
            _ => Ending::new(Reason::FrameLimit),
        };
        Ok(recorder.finish(&ending)?)
    }
}

/// Plays and records one frame. Returns the ending if the rules panic.
fn play(
    live: &mut Simulation,
    inputs: &Row,
    recorder: &mut Recorder<Vec<u8>>,
) -> Result<Option<Ending>, ReplayError> {
    match live.guess(inputs) {
        Ok(next) => *live = next,
        Err(InputError::Crashed(crash)) => {
            recorder.record_crash(&crash)?;
            return Ok(Some(Ending::of_crash(&crash)));
        }
        Err(cause) => return Err(ReplayError::UnfitInput { frame: live.frame() + 1, cause }),
    }
    recorder.record(live)?;
    Ok(None)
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
