//! A replay that is kept in memory, and is saved only if the rules panic.

use std::io;

use bitstep_core::Simulation;
use bitstep_replays::{HandOver, Header, Recorder};

use super::file::File;
use super::usual_name;
use crate::ending::Ending;
use crate::evidence::Evidence;
use crate::storage::ReplayStore;

pub struct InMemory {
    header: Header,
    recorder: Recorder<Vec<u8>>,
    last_frame: u32,
}

impl InMemory {
    pub fn begin(header: &Header, start: &Simulation) -> io::Result<Self> {
        let recorder = Recorder::new(Vec::new(), header, start)?;
        Ok(Self { header: header.clone(), recorder, last_frame: start.frame() })
    }

    /// Takes a final frame. After a jump to a snapshot, the replay begins there.
    pub fn record(&mut self, frame: &Simulation) -> io::Result<()> {
        match frame.frame().saturating_sub(self.last_frame) {
            0 => return Ok(()),
            1 => self.recorder.record(frame)?,
            _ => *self = Self::begin(&self.header, frame)?,
        }
        self.last_frame = frame.frame();
        Ok(())
    }

    pub fn hand_over(&mut self, hand_over: &HandOver) -> io::Result<()> {
        if hand_over.frame == self.last_frame { self.recorder.hand_over(hand_over) } else { Ok(()) }
    }

    /// The replay so far.
    pub fn bytes(&mut self) -> io::Result<Vec<u8>> {
        self.recorder.flush()?;
        Ok(self.recorder.sink_mut().clone())
    }

    /// Returns the replay's name in the store.
    pub fn save(
        self,
        store: &mut dyn ReplayStore,
        ending: &Ending,
        evidence: Option<&Evidence>,
    ) -> io::Result<String> {
        let (name, sink) = store.create(&usual_name(&self.header, "_crash"))?;
        File { recorder: self.recorder, sink }.finish(ending, evidence)?;
        Ok(name)
    }
}
