//! A replay that is kept in memory, and is saved only if the rules panic.

use std::io;

use bitstep_core::Simulation;
use bitstep_replays::{Header, Recorder};

use super::file::File;
use super::usual_name;
use crate::ending::Ending;
use crate::evidence::Evidence;
use crate::storage::ReplayStore;

pub struct InMemory {
    pub recorder: Recorder<Vec<u8>>,
    usual_name: String,
}

impl InMemory {
    pub fn begin(header: &Header, start: &Simulation) -> io::Result<Self> {
        let recorder = Recorder::new(Vec::new(), header, start)?;
        Ok(Self { recorder, usual_name: usual_name(header, "_crash") })
    }

    /// Returns the replay's name in the store.
    pub fn save(
        self,
        store: &mut dyn ReplayStore,
        ending: &Ending,
        evidence: Option<&Evidence>,
    ) -> io::Result<String> {
        let (name, sink) = store.create(&self.usual_name)?;
        File { recorder: self.recorder, sink }.finish(ending, evidence)?;
        Ok(name)
    }
}
