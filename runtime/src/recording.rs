//! A match's replay, while it is being written.

use std::io::{self, Cursor, Write};

use bitstep_core::{Registry, Simulation};
use bitstep_replays::{HandOver, Header, Playback, Recorder};

use crate::ending::Ending;
use crate::event::Warning;
use crate::source_event::PeersState;
use crate::storage::{ReplaySink, ReplayStore};

pub struct Recording {
    /// In its store.
    pub name: String,
    /// What an earlier run has written to it, and how many frames that has.
    earlier: Option<(Playback<Cursor<Vec<u8>>>, u32)>,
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
        Ok(Self { name, earlier: None, recorder: Recorder::new(sink, header, start)? })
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
        let skimmed = bitstep_replays::skim(&written, games)?;
        let (earlier_header, frames) = (skimmed.header, skimmed.frames.len() as u32);
        if skimmed.has_ended || earlier_header.setup != header.setup {
            return None;
        }
        let earlier = Some((Playback::open(Cursor::new(written.clone()), games).ok()?, frames));
        let sink: ReplaySink = Box::new(Resumed { written, matched: 0, file });
        let recorder = Recorder::new(sink, &earlier_header, start).ok()?;
        Some(Self { name: name.to_owned(), earlier, recorder })
    }

    /// The last frame that an earlier run has written, if that is past this one. Only then is it played.
    pub fn reached_past(&mut self, frame: u32) -> Option<Simulation> {
        let (mut earlier, _) = self.earlier.take().filter(|(_, frames)| *frames > frame)?;
        earlier.play_to_end().ok()?;
        Some(earlier.simulation().clone())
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
    pub fn finish(
        self,
        ending: &Ending,
        peers_state: Option<&PeersState>,
    ) -> Result<String, Warning> {
        let Self { name, mut recorder, .. } = self;
        let noted = match peers_state {
            Some(PeersState::Whole(state)) => recorder.record_peers_state(state),
            Some(PeersState::Fields(fields)) => recorder.record_dispute(fields),
            None => Ok(()),
        };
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
