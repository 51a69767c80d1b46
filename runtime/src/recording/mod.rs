//! A match's replay, while it is being written.
//!
//! The *whole* replay begins at frame 0. After a start from a snapshot it lags behind, so the frames that
//! are being played go to a *part* as well. After a restart there are files of earlier runs too. Each
//! other file is deleted once the whole replay has its frames, and not before.

mod desync;
mod file;
mod in_memory;

use std::collections::BTreeMap;
use std::io;

use bitstep_core::{Registry, Simulation};
use bitstep_replays::{HandOver, Header, Recorder, Skimmed, skim};

pub use self::desync::save_desync;
use self::file::{File, Span};
pub use self::in_memory::InMemory;
use crate::ending::Ending;
use crate::evidence::Evidence;
use crate::storage::{ReplaySink, ReplayStore};

pub struct Recording {
    header: Header,
    whole: Whole,
    part: Option<Part>,
    /// The newest live frame, if no part could be begun for it.
    unrecorded: Option<u32>,
    /// The files that are no longer written to.
    others: Vec<Span>,
    /// The file that the user knows the match by. The whole replay ends up there.
    name: String,
}

struct Whole {
    /// The recorder's sink buffers the bytes that have not reached the file.
    recorder: Recorder<Vec<u8>>,
    /// The file's first bytes, for when a part takes the file over.
    head: Vec<u8>,
    frame: u32,
    destination: Destination,
    /// Where an earlier run ended its blocks, in reverse order. The same ends give the same bytes.
    block_ends: Vec<u32>,
}

enum Destination {
    File(ReplaySink),
    /// The file has an earlier run's frames, and is left alone until they have been recorded again.
    Resuming {
        span: Span,
        written: Vec<u8>,
        sink: ReplaySink,
    },
    /// The whole replay stays in memory, while the main file holds a part.
    Memory,
}

struct Part {
    file: File,
    span: Span,
    drop_ins: BTreeMap<u8, Option<String>>,
}

impl Recording {
    /// Begins or resumes a recording. `earlier` names the files that an earlier run had open, its
    /// main file first. Files of other matches are ignored.
    pub fn begin(
        store: &mut dyn ReplayStore,
        earlier: &[String],
        games: &Registry,
        header: Header,
        start: &Simulation,
    ) -> io::Result<Self> {
        let unfinished = |bytes: &[u8]| {
            skim(bytes, games).filter(|it| !it.has_ended && it.header.setup == header.setup)
        };
        let main = earlier.first().and_then(|name| {
            let (written, sink) = store.reopen(name)?;
            Some((name, unfinished(&written)?, written, sink))
        });
        let Some((name, skimmed, written, sink)) = main else {
            let (name, sink) = store.create(&usual_name(&header, ""))?;
            let whole = Whole::new(&header, start, Destination::File(sink))?;
            return Ok(Self {
                header,
                whole,
                part: None,
                unrecorded: None,
                others: Vec::new(),
                name,
            });
        };
        let mut others: Vec<Span> = (earlier[1..].iter())
            .filter_map(|name| Some(Span::of(name, &unfinished(&store.read(name)?)?)))
            .collect();
        let span = Span::of(name, &skimmed);
        let Skimmed { header, start: first, block_ends, .. } = skimmed;
        let mut whole = Whole::new(&header, start, Destination::Memory)?;
        if first.frame() > start.frame() {
            others.push(span);
        } else {
            whole.block_ends = block_ends.into_iter().rev().collect();
            whole.destination = Destination::Resuming { span, written, sink };
        }
        let mut recording =
            Self { header, whole, part: None, unrecorded: None, others, name: name.clone() };
        recording.tidy(store, start)?;
        Ok(recording)
    }

    /// The recording's files, the main one first.
    pub fn names(&self) -> Vec<String> {
        let spans = self.others.iter().chain(self.part.iter().map(|part| &part.span));
        let beside = spans.map(|span| &span.name).filter(|name| **name != self.name);
        [&self.name].into_iter().chain(beside).cloned().collect()
    }

    /// Takes the next frame of the whole replay.
    pub fn record(&mut self, store: &mut dyn ReplayStore, frame: &Simulation) -> io::Result<()> {
        self.whole.record(frame)?;
        self.tidy(store, frame)
    }

    pub fn hand_over(&mut self, hand_over: &HandOver) -> io::Result<()> {
        self.whole.recorder.hand_over(hand_over)?;
        self.whole.write()
    }

    /// Records a live frame. `drop_ins` says who has the open seats in it.
    pub fn record_ahead(
        &mut self,
        store: &mut dyn ReplayStore,
        frame: &Simulation,
        drop_ins: BTreeMap<u8, Option<String>>,
    ) -> io::Result<()> {
        if let Some(part) = self.part.as_mut().filter(|part| part.span.last + 1 == frame.frame()) {
            part.hand_over(drop_ins)?;
            part.span.extend(frame);
            return part.file.write(|recorder| recorder.record(frame));
        }
        if let Some(mut earlier) = self.part.take() {
            earlier.file.write(Recorder::flush)?;
            self.others.push(earlier.span);
        }
        if self.unrecorded.replace(frame.frame()).is_some() {
            return Ok(());
        }
        let mut recorder = Recorder::new(Vec::new(), &self.header, frame)?;
        let head = std::mem::take(recorder.sink_mut());
        // A part can't be created beside a pipe. The whole replay continues, and may yet catch up.
        let Ok((name, sink)) = self.place_part(store, &head) else { return Ok(()) };
        self.unrecorded = None;
        let mut part = Part {
            file: File { recorder, sink },
            span: Span::at(name, frame),
            drop_ins: BTreeMap::new(),
        };
        part.hand_over(drop_ins)?;
        self.part = Some(part);
        Ok(())
    }

    /// Writes the buffered frames, without waiting for their block to fill.
    pub fn flush(&mut self) -> io::Result<()> {
        if let Destination::File(_) = self.whole.destination {
            self.whole.recorder.flush()?;
            self.whole.write()?;
        }
        self.part.as_mut().map_or(Ok(()), |part| part.file.write(Recorder::flush))
    }

    /// Finishes the file that has the last frame, and returns its name.
    pub fn finish(mut self, ending: &Ending, evidence: Option<&Evidence>) -> io::Result<String> {
        self.flush()?;
        if self.unrecorded.is_some_and(|frame| frame > self.whole.frame) {
            return Err(io::Error::other(
                "its frames from before this machine came in could not all be had",
            ));
        }
        let furthest = self.others.iter().max_by_key(|span| span.last);
        match (self.part, self.whole.destination) {
            (Some(part), _) if furthest.is_none_or(|span| span.last <= part.span.last) => {
                part.file.finish(ending, evidence)?;
                Ok(part.span.name)
            }
            (None, Destination::File(sink))
                if furthest.is_none_or(|span| span.last <= self.whole.frame) =>
            {
                File { recorder: self.whole.recorder, sink }.finish(ending, evidence)?;
                Ok(self.name)
            }
            // This run has not got as far as an earlier one.
            _ => Ok(furthest.map_or(self.name, |span| span.name.clone())),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Creates a part's file. It takes over the main file if that has no frames, so that the user
    /// finds the part after a crash.
    fn place_part(
        &mut self,
        store: &mut dyn ReplayStore,
        head: &[u8],
    ) -> io::Result<(String, ReplaySink)> {
        let is_main_empty =
            self.whole.frame == 0 && matches!(self.whole.destination, Destination::File(_));
        if is_main_empty && let Ok(sink) = store.replace(&self.name, head) {
            self.whole.destination = Destination::Memory;
            self.whole.recorder.sink_mut().splice(..0, std::mem::take(&mut self.whole.head));
            return Ok((self.name.clone(), sink));
        }
        self.flush()?;
        file::create(store, &usual_name(&self.header, "_part"), head)
    }

    /// Call this once the whole replay has `frame`. Moves the whole replay into the main file when
    /// that is free, and deletes the files that it has caught up with.
    fn tidy(&mut self, store: &mut dyn ReplayStore, frame: &Simulation) -> io::Result<()> {
        let resumed = match &mut self.whole.destination {
            Destination::Resuming { span, .. } => Some(span),
            _ => None,
        };
        for span in self.others.iter_mut().chain(resumed) {
            span.compare(frame);
        }
        if let Some(part) = self.part.take_if(|part| part.span.last <= frame.frame()) {
            self.others.push(part.span);
        }
        let occupant = self
            .others
            .iter()
            .chain(self.part.iter().map(|part| &part.span))
            .find(|span| span.name == self.name);
        let is_main_free = match &self.whole.destination {
            Destination::File(_) => false,
            Destination::Resuming { span, .. } => span.last <= frame.frame(),
            Destination::Memory => occupant.is_none_or(|span| span.last <= frame.frame()),
        };
        if is_main_free {
            let may_replace = occupant.is_none_or(|span| span.agrees);
            self.take_main_file(store, may_replace)?;
        }
        if matches!(self.whole.destination, Destination::File(_))
            && self.others.iter().any(|span| span.last <= frame.frame())
        {
            self.whole.recorder.flush()?;
            self.whole.write()?;
            for span in self.others.extract_if(.., |span| span.last <= frame.frame()) {
                if span.agrees && span.name != self.name {
                    store.remove(&span.name);
                }
            }
        }
        Ok(())
    }

    /// Writes the whole replay to the main file. If that file's frames differ from the match's, it
    /// is kept, and the whole replay gets a new file.
    fn take_main_file(
        &mut self,
        store: &mut dyn ReplayStore,
        mut may_replace: bool,
    ) -> io::Result<()> {
        self.whole.recorder.flush()?;
        let bytes = std::mem::take(self.whole.recorder.sink_mut());
        if let Destination::Resuming { span, written, mut sink } =
            std::mem::replace(&mut self.whole.destination, Destination::Memory)
        {
            if let Some(rest) = bytes.strip_prefix(&written[..]) {
                file::append(&mut sink, rest)?;
                self.whole.destination = Destination::File(sink);
                return Ok(());
            }
            may_replace = span.agrees;
        }
        let sink = match may_replace.then(|| store.replace(&self.name, &bytes)) {
            Some(Ok(sink)) => sink,
            _ => {
                let (name, sink) = file::create(store, &usual_name(&self.header, ""), &bytes)?;
                self.name = name;
                sink
            }
        };
        self.whole.destination = Destination::File(sink);
        Ok(())
    }
}

impl Whole {
    fn new(header: &Header, start: &Simulation, destination: Destination) -> io::Result<Self> {
        let mut recorder = Recorder::new(Vec::new(), header, start)?;
        let head = recorder.sink_mut().clone();
        let mut whole =
            Self { recorder, head, frame: start.frame(), destination, block_ends: Vec::new() };
        whole.write()?;
        Ok(whole)
    }

    fn record(&mut self, frame: &Simulation) -> io::Result<()> {
        self.recorder.record(frame)?;
        self.frame = frame.frame();
        if self.block_ends.pop_if(|end| *end <= frame.frame()).is_some() {
            self.recorder.flush()?;
        }
        self.write()
    }

    fn write(&mut self) -> io::Result<()> {
        match &mut self.destination {
            Destination::File(sink) => {
                file::append(sink, &std::mem::take(self.recorder.sink_mut()))
            }
            Destination::Resuming { .. } | Destination::Memory => Ok(()),
        }
    }
}

impl Part {
    fn hand_over(&mut self, drop_ins: BTreeMap<u8, Option<String>>) -> io::Result<()> {
        for (&seat, drop_in) in
            drop_ins.iter().filter(|(seat, drop_in)| self.drop_ins.get(seat) != Some(drop_in))
        {
            let hand_over = HandOver::new(self.span.last, seat, drop_in.clone());
            self.file.write(|recorder| recorder.hand_over(&hand_over))?;
        }
        self.drop_ins = drop_ins;
        Ok(())
    }
}

/// Such as `2026-12-26_04-15-05_hockey.bsr`, which sorts by age and suits any file system.
fn usual_name(header: &Header, suffix: &str) -> String {
    let date = header.date.trim_end_matches('Z').replace('T', "_").replace(':', "-");
    format!("{date}_{}{suffix}.bsr", header.setup.game)
}
