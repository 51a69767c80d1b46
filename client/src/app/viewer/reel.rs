//! One replay in the viewer.

use std::time::Duration;

use bitstep_replays::Timeline;
use web_time::Instant;

use crate::app::film::Film;
use crate::failure::Failure;
use crate::summary::Summary;
use crate::view::{Sounds, ViewKind};
use crate::{Program, platform};

/// How long indexing may take in each drawn frame, and how many frames pass between looks at the clock.
const INDEX_TIME: Duration = Duration::from_millis(5);
const INDEX_BATCH: u32 = 16;
/// How often a file with no end is read again.
const FOLLOW_GAP: Duration = Duration::from_millis(250);
/// Up to this many frames forward are played through, with their effects. More is a jump.
const LONGEST_STRIDE: u32 = 64;

pub struct Reel {
    pub name: String,
    pub names: Vec<String>,
    pub timeline: Timeline,
    pub film: Film,
    pub is_indexing: bool,
    kind: ViewKind,
    read_at: Duration,
}

impl Reel {
    pub fn open(name: &str, program: &Program) -> Result<Self, Failure> {
        let opened = platform::read_replay(name, 0)
            .map_err(Into::into)
            .and_then(|file| Timeline::open(file, &program.games));
        let mut timeline = opened.map_err(|error| Failure::of_replay(&name, &error))?;
        let header = timeline.header().clone();
        let kind = program.view(&header.setup.game, header.setup.rules)?;
        let start = timeline.seek(0);
        let names = Summary::new(&header.setup, &header.names, start).names;
        let names = names.iter().map(|name| name.chars().take(32).collect()).collect();
        let film = Film::new(&kind, start);
        Ok(Self {
            name: name.to_owned(),
            names,
            timeline,
            film,
            is_indexing: true,
            kind,
            read_at: Duration::ZERO,
        })
    }

    /// Indexes some more, and takes in what has been added to the file.
    pub fn work(&mut self, now: Duration) {
        if !self.is_indexing && self.may_grow() && now > self.read_at + FOLLOW_GAP {
            let more =
                platform::read_replay(&self.name, self.timeline.bytes().len()).unwrap_or_default();
            self.timeline.extend(&more);
            (self.is_indexing, self.read_at) = (!more.is_empty(), now);
        }
        let began = Instant::now();
        while self.is_indexing && began.elapsed() < INDEX_TIME {
            self.is_indexing = self.timeline.index(INDEX_BATCH);
        }
    }

    pub fn may_grow(&self) -> bool {
        self.timeline.ending().is_none() && self.timeline.problem().is_none()
    }

    /// Goes to a frame, or to the last one.
    pub fn go_to(&mut self, frame: u32, sounds: &mut Sounds) {
        let (frame, at) = (frame.min(self.timeline.frames()), self.film.current.frame());
        if frame < at || frame > at + LONGEST_STRIDE {
            self.film = Film::new(&self.kind, self.timeline.seek(frame));
        }
        for next in self.film.current.frame() + 1..=frame {
            self.film.advance(self.timeline.seek(next), sounds);
        }
    }

    /// What is amiss at its end, if anything.
    pub fn remark(&self) -> Option<String> {
        let remark = match (self.timeline.problem(), self.timeline.ending()) {
            (Some(problem), _) => problem.to_string(),
            (None, Some(ending)) => ending.detail.chars().take(200).collect(),
            (None, None) if self.is_indexing => return None,
            (None, None) => "it has no end: it was cut short, or is still being written".to_owned(),
        };
        (!remark.is_empty()).then(|| format!("{}: {remark}", super::file_name(&self.name)))
    }
}
