//! What a machine stores, which outlasts its programs. As in a browser, a token or a replay belongs to
//! the last tab that opened it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard};

use bitstep_replays::skim;
use bitstep_runtime::{ReplaySink, ReplayStore, TokenSlot, TokenStore};

use crate::room::games;

#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<Contents>>);

#[derive(Default)]
pub struct Contents {
    pub token: String,
    pub replays: BTreeMap<String, Vec<u8>>,
    /// Counts the programs that have been started.
    owner: u32,
    created: u32,
}

/// One program's view of a disk.
#[derive(Clone)]
pub struct Mount {
    disk: Disk,
    owner: u32,
}

impl Disk {
    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn mount(&self) -> Mount {
        self.contents().owner += 1;
        Mount { disk: self.clone(), owner: self.contents().owner }
    }
}

impl Mount {
    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let mut contents = self.disk.contents();
        if contents.owner == self.owner {
            change(&mut contents);
        }
    }

    fn sink(&self, name: &str) -> ReplaySink {
        Box::new(Appender(self.clone(), name.to_owned()))
    }
}

/// A replay's seed, and the frames that it has inputs for.
fn span(file: &[u8]) -> (u64, RangeInclusive<u32>) {
    let file = skim(file, &games()).unwrap();
    let first = file.start.frame();
    (file.header.setup.seed, first + 1..=first + file.frames.len() as u32)
}

impl Contents {
    fn assert_not_lost(&self, old: &[u8]) {
        let (seed, frames) = span(old);
        let covers = |(its_seed, its): (u64, RangeInclusive<u32>)| {
            its_seed == seed && its.contains(frames.start()) && its.contains(frames.end())
        };
        let is_kept = frames.is_empty() || self.replays.values().any(|file| covers(span(file)));
        assert!(is_kept, "frames {frames:?} of a recording are lost");
    }
}

impl ReplayStore for Mount {
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)> {
        self.disk.contents().created += 1;
        let name = format!("{:03}{usual_name}", self.disk.contents().created);
        self.change(|contents| drop(contents.replays.insert(name.clone(), Vec::new())));
        Ok((name.clone(), self.sink(&name)))
    }

    fn reopen(&mut self, name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        Some((self.disk.contents().replays.get(name)?.clone(), self.sink(name)))
    }

    fn replace(&mut self, name: &str, bytes: &[u8]) -> io::Result<ReplaySink> {
        self.change(|contents| {
            let old = contents.replays.insert(name.to_owned(), bytes.to_vec()).unwrap();
            contents.assert_not_lost(&old);
        });
        Ok(self.sink(name))
    }

    fn remove(&mut self, name: &str) {
        self.change(|contents| {
            let old = contents.replays.remove(name).unwrap();
            contents.assert_not_lost(&old);
        });
    }
}

struct Appender(Mount, String);

impl Write for Appender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.change(|contents| contents.replays.get_mut(&self.1).unwrap().extend(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TokenStore for Mount {
    fn open(&self, _room_code: &str) -> io::Result<Box<dyn TokenSlot>> {
        Ok(Box::new(self.clone()))
    }
}

impl TokenSlot for Mount {
    fn read(&mut self) -> io::Result<String> {
        Ok(self.disk.contents().token.clone())
    }

    fn write(&mut self, json: &str) -> io::Result<()> {
        self.change(|contents| json.clone_into(&mut contents.token));
        Ok(())
    }

    fn is_taken_over(&self) -> bool {
        self.disk.contents().owner != self.owner
    }

    fn discard(&mut self) {
        self.change(|contents| contents.token.clear());
    }
}
