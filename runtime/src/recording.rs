//! A match's replay, while it is being written.

use std::io::{self, Write};

use bitstep_core::{Registry, Simulation};
use bitstep_replays::{HandOver, Header, Playback, Recorder};
use serde_json::Value;

use crate::ending::Ending;
use crate::event::Warning;
use crate::storage::{ReplaySink, ReplayStore};

pub struct Recording {
    /// In its store.
    pub name: String,
    /// The last frame that an earlier run has written to it.
    pub reached: Option<Simulation>,
    recorder: Recorder<ReplaySink>,
}

impl Recording {
    pub fn start(
        store: &mut dyn ReplayStore,
        header: &Header,
        start: &Simulation,
    ) -> io::Result<Self> {
        // Such as 2026-12-26_04-15-05, which sorts by age and suits any file system.
        let date = header.date.trim_end_matches('Z').replace('T', "_").replace(':', "-");
        let (name, sink) = store.create(&format!("{date}_{}.bsr", header.setup.game))?;
        Ok(Self { name, reached: None, recorder: Recorder::new(sink, header, start)? })
    }

    /// Goes on with the replay that an earlier run began of this match, if that is what `name` is.
    /// The frames are recorded from the first again, and only the new ones reach the file.
    pub fn resume(
        store: &mut dyn ReplayStore,
        name: &str,
        games: &Registry,
        header: &Header,
        start: &Simulation,
    ) -> Option<Self> {
        let (written, file) = store.reopen(name)?;
        let mut earlier = Playback::open(&written[..], games).ok()?;
        let earlier_header = earlier.header().clone();
        if earlier_header.setup != header.setup {
            return None;
        }
        let reached = earlier.play_to_end().ok().map(|()| earlier.simulation().clone());
        if earlier.ending().is_some() {
            return None;
        }
        drop(earlier);
        let sink: ReplaySink = Box::new(Resumed { written, matched: 0, file });
        let recorder = Recorder::new(sink, &earlier_header, start).ok()?;
        Some(Self { name: name.to_owned(), reached, recorder })
    }

    pub fn record(&mut self, frame: &Simulation) -> Result<(), Warning> {
        let recorded = self.recorder.record(frame);
        recorded.map_err(|cause| Warning::RecordingStopped { name: self.name.clone(), cause })
    }

    pub fn hand_over(&mut self, hand_over: &HandOver) -> Result<(), Warning> {
        let recorded = self.recorder.hand_over(hand_over);
        recorded.map_err(|cause| Warning::RecordingStopped { name: self.name.clone(), cause })
    }

    /// Gives its name. After a desync, `peers_state` is what the other side computed.
    pub fn finish(self, ending: &Ending, peers_state: Option<&Value>) -> Result<String, Warning> {
        let Self { name, mut recorder, .. } = self;
        let noted = peers_state.map_or(Ok(()), |state| recorder.record_peers_state(state));
        match noted.and_then(|()| recorder.finish(&ending.as_recorded())) {
            Ok(_) => Ok(name),
            Err(cause) => Err(Warning::RecordingStopped { name, cause }),
        }
    }
}

/// Passes on only what comes after the bytes that a file already has.
struct Resumed<W> {
    written: Vec<u8>,
    matched: usize,
    file: W,
}

impl<W: Write> Write for Resumed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let rest = &self.written[self.matched..];
        let count = rest.len().min(bytes.len());
        if count == 0 {
            return self.file.write(bytes);
        }
        if bytes[..count] != rest[..count] {
            return Err(io::Error::other("it is kept as it was before the match was rejoined"));
        }
        self.matched += count;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[test]
fn a_resumed_file_only_grows() {
    let resumed = || Resumed { written: b"abcd".to_vec(), matched: 0, file: Vec::new() };
    let mut same = resumed();
    for part in [&b"abc"[..], b"def", b"g"] {
        same.write_all(part).unwrap();
    }
    assert_eq!(same.file, b"efg");

    let mut other = resumed();
    assert!(other.write_all(b"abXdef").is_err() && other.file.is_empty());
}
