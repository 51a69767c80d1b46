//! A bot's standard error. It is always drained, so that logging never blocks a bot, but only its
//! start and end are kept.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bitstep_core::text::printable;

use crate::quote::quote;

/// A callback for the lines of a bot's log, called on a separate thread. It gets the first 256 KiB
/// as they arrive, and the last 30 lines at the end, as plain text.
pub type LogSink = Box<dyn FnMut(&str) + Send>;

const START_BYTES: usize = 256 << 10;
const END_LINES: usize = 30;
/// A longer line is split into several.
const LINE_BYTES: u64 = 4096;
/// How long to wait for the log to close. Only a process that has escaped its guard takes this
/// long.
const CLOSING_TIME: Duration = Duration::from_secs(1);

pub struct Log {
    /// The reading thread sends the last line, if there is one, when the log closes.
    closed: Option<Receiver<Option<String>>>,
}

impl Log {
    pub fn read(stderr: impl Read + Send + 'static, sink: LogSink) -> io::Result<Self> {
        let (sender, closed) = channel();
        std::thread::Builder::new().spawn(move || sender.send(pass_on(stderr, sink)))?;
        Ok(Self { closed: Some(closed) })
    }

    /// Waits until a dead bot's whole log has reached the sink, and returns the last line.
    pub fn finish(&mut self) -> Option<String> {
        self.closed.take()?.recv_timeout(CLOSING_TIME).ok()?
    }
}

/// Forwards the log to `sink` until it closes, and returns the last non-blank line.
fn pass_on(stderr: impl Read, mut sink: LogSink) -> Option<String> {
    let mut stderr = BufReader::new(stderr);
    let mut pass = |line: &[u8]| {
        let text = String::from_utf8_lossy(line).trim_end().replace('\t', "    ");
        sink(&printable(&text));
    };
    let mut bytes = 0_usize;
    let mut left_out = 0_u64;
    let mut end = VecDeque::new();
    let mut line = Vec::new();
    let mut last = Vec::new();
    while stderr.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        if !line.trim_ascii().is_empty() {
            last.clone_from(&line);
        }
        bytes = bytes.saturating_add(line.len());
        if bytes <= START_BYTES {
            pass(&line);
        } else {
            end.push_back(std::mem::take(&mut line));
        }
        if end.len() > END_LINES {
            // Reuses the dropped line's buffer.
            line = end.pop_front().unwrap_or_default();
            left_out += 1;
        }
        line.clear();
    }
    if left_out > 0 {
        pass(format!("[{left_out} lines of this log are left out]").as_bytes());
    }
    for line in &end {
        pass(line);
    }
    (!last.is_empty()).then(|| quote(&last))
}

#[test]
fn a_long_log_keeps_its_start_and_its_end() {
    let text: String = (0..100_000).map(|number| format!("{number:07}\n")).collect();
    let (sender, lines) = channel();
    let last =
        pass_on(text.as_bytes(), Box::new(move |line| sender.send(line.to_owned()).unwrap()));
    let lines: Vec<_> = lines.iter().collect();
    assert_eq!((lines.len(), last.as_deref()), (32_768 + 1 + 30, Some("0099999")));
    assert_eq!(
        lines[32_767..][..3],
        ["0032767", "[67202 lines of this log are left out]", "0099970"]
    );
}
