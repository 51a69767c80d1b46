use std::io::Read;

use bitstep_core::Registry;

use crate::playback::step;
use crate::reader::Reader;
use crate::{Ending, Header, Reason, Recorder, ReplayError};

/// Closer than in a match's replay, so that a later change is seen in a stored state soon after.
const STATE_INTERVAL: u32 = 60;

/// Records a replay's inputs again, with new checksums: under its own rules version while the
/// program has that, and otherwise under the newest.
pub fn bless(source: impl Read, games: &Registry) -> Result<Vec<u8>, ReplayError> {
    let mut reader = Reader::open(source)?;
    let mut header = Header { platform: crate::platform(), ..Header::clone(&reader.header) };
    let game = &header.setup.game;
    let rules = games.find(game, header.setup.rules).or_else(|_| games.latest(game))?;
    header.setup.rules = rules.version();
    let mut live = rules.start(&header.setup).map_err(ReplayError::Setup)?;
    let mut recorder = Recorder::new(Vec::new(), &header, &live)?;
    recorder.state_interval = STATE_INTERVAL;
    while let Some(recorded) = reader.next()? {
        step(&mut live, &recorded)?;
        recorder.record(&live)?;
    }
    let ending = match reader.ending {
        _ if live.standing().finished => Ending::new(Reason::Finished),
        Some(ending) if ending.reason != Reason::Finished => ending,
        _ => Ending::new(Reason::FrameLimit),
    };
    Ok(recorder.finish(&ending)?)
}
