//! Where replays and rejoin tokens are kept. A computer has files for both; a page brings its own.

use std::io::{self, Write};

/// Where a replay's bytes go.
pub type ReplaySink = Box<dyn Write + Send>;

/// A place for replays.
pub trait ReplayStore: Send {
    /// Begins a new replay, and gives the name that it has got. `usual_name` is a file name with the
    /// date and the game in it.
    ///
    /// # Errors
    ///
    /// If it cannot be made. The match is then played without one.
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)>;

    /// For a match that is rejoined: what its replay holds so far, and a sink that adds to that.
    /// With `None`, a new replay is begun.
    fn reopen(&mut self, _name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        None
    }

    /// What a replay holds, for a match that is rejoined.
    fn read(&mut self, name: &str) -> Option<Vec<u8>> {
        self.reopen(name).map(|(bytes, _)| bytes)
    }

    /// Puts these bytes in a replay's place, all at once, and gives a sink that adds to them. A machine
    /// that came in from a snapshot first records a part, and replaces that with the whole match.
    ///
    /// # Errors
    ///
    /// If it cannot, which is the default. A new replay is then begun beside it.
    fn replace(&mut self, _name: &str, _bytes: &[u8]) -> io::Result<ReplaySink> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Deletes a part whose frames the whole replay now has. By default it stays.
    fn remove(&mut self, _name: &str) {}
}

/// A place for what lets a machine come back to a room after a crash or a reload. That is a secret,
/// so only its owner should be able to read it.
pub trait TokenStore: Send {
    /// A slot for this room that no other running program has. One that an earlier run has written
    /// to comes before an empty one.
    ///
    /// # Errors
    ///
    /// If there is none to be had. The room is then entered without one.
    fn open(&self, room_code: &str) -> io::Result<Box<dyn TokenSlot>>;

    /// The texts, of every room, that earlier runs have left and no running program has. Looking
    /// must not keep another program from its slot. By default none are found.
    fn left_behind(&self) -> Vec<String> {
        Vec::new()
    }
}

/// One text in a [`TokenStore`], which is ours alone until this is dropped.
pub trait TokenSlot: Send {
    /// What an earlier run has left; empty if nothing.
    ///
    /// # Errors
    ///
    /// If it cannot be read, which counts as empty.
    fn read(&mut self) -> io::Result<String>;

    /// Replaces the text, which is JSON.
    ///
    /// # Errors
    ///
    /// If it cannot be kept.
    fn write(&mut self, json: &str) -> io::Result<()>;

    /// Whether a later program has taken it over, as a second tab may. This one then records no more.
    fn is_taken_over(&self) -> bool {
        false
    }

    /// Forgets the text, as the seat has been given up.
    fn discard(&mut self);
}
