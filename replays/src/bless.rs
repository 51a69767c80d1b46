//! Records a golden replay again, after a change that was meant.

use std::io::Read;

use bitstep_core::Registry;

use crate::header::platform;
use crate::playback::step;
use crate::reader::Reader;
use crate::{Ending, Header, Reason, Recorder, ReplayError};

/// Closer than in a match's replay, so that a later change is seen in a stored state soon after.
const STATE_INTERVAL: u32 = 60;

/// Records a replay's inputs again, with new checksums: under its own rules version while the
/// program has that, and otherwise under the newest.
///
/// # Errors
/// If the file cannot be read, its game is unknown, or the game refuses its setup or an input.
pub fn bless(source: impl Read, games: &Registry) -> Result<Vec<u8>, ReplayError> {
    let mut reader = Reader::open(source)?;
    let mut header = Header { platform: platform(), ..Header::clone(&reader.header) };
    let game = &header.setup.game;
    let rules = games.find(game, header.setup.rules).or_else(|_| games.latest(game))?;
    header.setup.rules = rules.version();
    let mut live = rules.start(&header.setup).map_err(ReplayError::Setup)?;
    let mut recorder = Recorder::new(Vec::new(), &header, &live)?;
    recorder.state_interval = STATE_INTERVAL;
    while let Some(recorded) = reader.next()? {
        for hand_over in reader.hand_overs.drain(..) {
            recorder.hand_over(&hand_over)?;
        }
        step(&mut live, &recorded)?;
        recorder.record(&live)?;
    }
    let ending = if live.standing().finished {
        Ending::new(Reason::Finished)
    } else {
        match reader.ending {
            Some(ending) if ending.reason != Reason::Finished => ending,
            // The inputs ran out before the end of the game.
            _ => Ending::new(Reason::FrameLimit),
        }
    };
    Ok(recorder.finish(&ending)?)
}
