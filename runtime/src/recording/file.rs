//! One file of a recording, and the frames that it has.

use std::io::{self, Write};

use bitstep_core::Simulation;
use bitstep_replays::{Recorder, Skimmed};

use crate::ending::Ending;
use crate::evidence::Evidence;
use crate::storage::{ReplaySink, ReplayStore};

/// When every player restarts, the match resumes from their recordings. Another machine's recording
/// may have up to this many more frames, which are then not part of the match.
const UNCOUNTED_FRAMES: usize = 128;

pub struct File {
    /// The recorder's sink buffers the bytes that have not reached the file.
    pub recorder: Recorder<Vec<u8>>,
    pub sink: ReplaySink,
}

impl File {
    pub fn write(
        &mut self,
        record: impl FnOnce(&mut Recorder<Vec<u8>>) -> io::Result<()>,
    ) -> io::Result<()> {
        record(&mut self.recorder)?;
        append(&mut self.sink, &std::mem::take(self.recorder.sink_mut()))
    }

    pub fn finish(mut self, ending: &Ending, evidence: Option<&Evidence>) -> io::Result<()> {
        match evidence {
            Some(Evidence::PeersState(state)) => self.recorder.record_peers_state(state)?,
            Some(Evidence::DisputedFields(fields)) => self.recorder.record_dispute(fields)?,
            Some(Evidence::FramesBeforeCrash(frames)) => {
                frames.iter().try_for_each(|frame| self.recorder.record(frame))?;
            }
            None => {}
        }
        if let Ending::Crashed(crash) = ending {
            self.recorder.record_crash(crash)?;
        }
        append(&mut self.sink, &self.recorder.finish(&ending.as_recorded())?)
    }
}

/// What is known of a file's frames.
pub struct Span {
    /// The file's name in its store.
    pub name: String,
    pub last: u32,
    /// Whether the whole replay has been checked to have the same frames.
    pub agrees: bool,
    /// The frame at which that is checked, and the low 16 bits of its running hash.
    sample: (u32, u16),
}

impl Span {
    /// The span of an earlier run's file.
    pub fn of(name: &str, file: &Skimmed) -> Self {
        let counted = file.frames.len().saturating_sub(UNCOUNTED_FRAMES);
        let check = file.frames[..counted]
            .last()
            .map_or(file.start.history().0 as u16, |(_, check)| *check);
        let first = file.start.frame();
        Self {
            name: name.to_owned(),
            last: first + file.frames.len() as u32,
            agrees: false,
            sample: (first + counted as u32, check),
        }
    }

    /// The span of a part that this run begins. The session compares its frames with the whole replay's.
    pub fn at(name: String, first: &Simulation) -> Self {
        Self {
            name,
            last: first.frame(),
            agrees: true,
            sample: (first.frame(), first.history().0 as u16),
        }
    }

    pub fn extend(&mut self, frame: &Simulation) {
        self.last = frame.frame();
    }

    /// Checks the sample. Call it for each frame of the whole replay.
    pub fn compare(&mut self, frame: &Simulation) {
        if frame.frame() == self.sample.0 {
            self.agrees = frame.history().0 as u16 == self.sample.1;
        }
    }
}

pub fn create(
    store: &mut dyn ReplayStore,
    usual_name: &str,
    bytes: &[u8],
) -> io::Result<(String, ReplaySink)> {
    let (name, mut sink) = store.create(usual_name)?;
    append(&mut sink, bytes)?;
    Ok((name, sink))
}

/// Writes the bytes in one piece, so that a killed program leaves whole blocks.
pub fn append(sink: &mut ReplaySink, bytes: &[u8]) -> io::Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    sink.write_all(bytes)?;
    sink.flush()
}
