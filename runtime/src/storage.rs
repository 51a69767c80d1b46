//! Storage for replays and rejoin tokens. A native program uses files; a web page brings its own stores.

use std::io::{self, Write};

/// Where a replay's bytes go.
pub type ReplaySink = Box<dyn Write + Send>;

/// Storage for replays.
pub trait ReplayStore: Send {
    /// Creates a new replay, and returns its actual name and its sink. `usual_name` is a file name
    /// with the date and the game in it.
    ///
    /// # Errors
    ///
    /// If the replay cannot be created. The match is then not recorded.
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)>;

    /// For a rejoin: returns the replay's bytes so far, and a sink that appends to them. With
    /// `None`, a new replay is begun.
    fn reopen(&mut self, _name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        None
    }

    /// For a rejoin: returns a replay's bytes.
    fn read(&mut self, name: &str) -> Option<Vec<u8>> {
        self.reopen(name).map(|(bytes, _)| bytes)
    }

    /// Atomically replaces a replay with these bytes, and returns a sink that appends to them. A machine that
    /// started from a snapshot first records a part, and replaces that with the whole match.
    ///
    /// # Errors
    ///
    /// If the replay cannot be replaced, which is the default. A new replay is then begun beside it.
    fn replace(&mut self, _name: &str, _bytes: &[u8]) -> io::Result<ReplaySink> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Deletes a part whose frames the whole replay now has. The default does nothing.
    fn remove(&mut self, _name: &str) {}
}

/// Storage for rejoin tokens, with which a machine returns to a room after a crash or a reload. A
/// token is a secret, so only its owner should be able to read it.
pub trait TokenStore: Send {
    /// Opens a slot for this room that no other running program has. A slot that an earlier run has
    /// written to is preferred to an empty one.
    ///
    /// # Errors
    ///
    /// If no slot is available. The room is then entered without one.
    fn open(&self, room_code: &str) -> io::Result<Box<dyn TokenSlot>>;

    /// The contents of the slots, for every room, that earlier runs have left and no running program has.
    /// Reading them must not keep another program from its slot. The default finds none.
    fn left_behind(&self) -> Vec<String> {
        Vec::new()
    }
}

/// One text in a [`TokenStore`], which this program owns exclusively until the slot is dropped.
pub trait TokenSlot: Send {
    /// Reads what an earlier run has left; empty if nothing.
    ///
    /// # Errors
    ///
    /// If the slot cannot be read. It then counts as empty.
    fn read(&mut self) -> io::Result<String>;

    /// Replaces the text, which is JSON.
    ///
    /// # Errors
    ///
    /// If the text cannot be saved.
    fn write(&mut self, json: &str) -> io::Result<()>;

    /// Whether a later program has taken the slot over, as a second tab may. This program then
    /// stops recording.
    fn is_taken_over(&self) -> bool {
        false
    }

    /// Deletes the text, as the seat has been given up.
    fn discard(&mut self);
}
