//! A match's replay, while it is being written.

use std::io::{self, Write};

use anyhow::Result;
use bitstep_core::{Registry, Rules, Simulation};
use bitstep_replays::{Header, Playback, Recorder};

use crate::platform::{self, Destination, Sink};

pub struct Recording {
    /// Its path, or its name in the browser.
    pub name: String,
    pub recorder: Recorder<Sink>,
}

impl Recording {
    pub fn start(
        destination: &mut Destination,
        header: &Header,
        start: &Simulation,
    ) -> Result<Option<Self>> {
        // Such as 2026-12-26_04-15-05, which sorts by age and suits any file system.
        let date = header.date.trim_end_matches('Z').replace('T', "_").replace(':', "-");
        let created = destination.create(&format!("{date}_{}.bsr", header.setup.game))?;
        created
            .map(|(name, sink)| Ok(Self { name, recorder: Recorder::new(sink, header, start)? }))
            .transpose()
    }

    /// Goes on with the replay that an earlier run began of this match, if that is what `name` is.
    /// The frames are recorded from the first again, and only the new ones reach the file.
    pub fn resume(name: &str, rules: &Rules, header: &Header, start: &Simulation) -> Option<Self> {
        let written = platform::read_replay(name, 0).ok()?;
        let games = Registry::default().with(rules.clone());
        let earlier = Playback::open(&written[..], &games).ok()?.header().clone();
        let file =
            (earlier.setup == header.setup).then(|| platform::append_to_replay(name))?.ok()?;
        let sink: Sink = Box::new(Resumed { written, matched: 0, file });
        Some(Self { name: name.to_owned(), recorder: Recorder::new(sink, &earlier, start).ok()? })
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
    [&b"abc"[..], b"def", b"g"].iter().for_each(|part| same.write_all(part).unwrap());
    assert_eq!(same.file, b"efg");

    let mut other = resumed();
    assert!(other.write_all(b"abXdef").is_err() && other.file.is_empty());
}
