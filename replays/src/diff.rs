use std::io::Read;
use std::sync::Arc;

use bitstep_core::{FieldDiff, Registry, Simulation, diff_fields};
use serde::Serialize;
use serde_json::json;

use crate::ReplayError;
use crate::playback::{start, step, take_resolved};
use crate::reader::{Reader, Recorded};

/// What comparing two replays found. Names, dates, platforms and block boundaries never count.
#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    /// The same setup, inputs and checksums.
    Identical {
        /// How many frames each has.
        frames: u32,
    },
    /// They part somewhere.
    Different(Box<Difference>),
}

/// The first place where two replays differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Why they differ.
    pub cause: Cause,
    /// The first frame that differs, or that one of them lacks.
    pub frame: u32,
    /// The fields that differ: keys of the setup, or paths under `inputs` and `state`.
    pub fields: Vec<FieldDiff>,
    /// The frame that the `state` fields are from: a later one if an input took time to tell, or
    /// if the files store no earlier state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_frame: Option<u32>,
    /// For [`Cause::Simulation`]: whether this machine computes each file's checksum there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agrees_with: Option<[bool; 2]>,
    /// For [`Cause::Simulation`]: the program that recorded each file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builds: Option<[String; 2]>,
    /// And what that ran on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platforms: Option<[String; 2]>,
    /// For [`Cause::Input`]: the first seat whose input differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<u8>,
    /// If either file fails its own checks at that frame: which. The damage is then the true cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damaged: Option<[bool; 2]>,
}

/// Why two replays differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// They start differently.
    Setup,
    /// A seat did something else.
    Input,
    /// The same inputs gave different checksums.
    Simulation,
    /// One is the start of the other.
    Length,
}

/// One of two replays could not be read far enough to compare them.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct DiffError {
    /// 0 for the first, 1 for the second.
    pub file: usize,
    /// What is wrong with it.
    pub error: ReplayError,
}

fn in_file(file: usize) -> impl Fn(ReplayError) -> DiffError {
    move |error| DiffError { file, error }
}

impl Difference {
    fn new(cause: Cause, frame: u32, fields: Vec<FieldDiff>) -> Self {
        let (state_frame, agrees_with, builds, platforms, seat, damaged) = Default::default();
        Self { cause, frame, fields, state_frame, agrees_with, builds, platforms, seat, damaged }
    }

    fn with_states(mut self, found: Option<(u32, Vec<FieldDiff>)>) -> Self {
        if let Some((frame, fields)) = found {
            self.state_frame = Some(frame);
            self.fields.extend(fields);
        }
        self
    }
}

/// Compares two replays frame by frame.
pub fn diff<R: Read>(a: R, b: R, games: &Registry) -> Result<Comparison, DiffError> {
    let mut readers = [Reader::open(a).map_err(in_file(0))?, Reader::open(b).map_err(in_file(1))?];
    let simulation = start(&readers[0].header.setup, games);
    let [setup_a, setup_b] =
        readers.each_mut().map(|it| take_resolved(&mut Arc::make_mut(&mut it.header).setup, games));
    let fields = diff_fields("", &setup_a, &setup_b);
    if !fields.is_empty() {
        return Ok(Comparison::Different(Difference::new(Cause::Setup, 0, fields).into()));
    }
    Pair { readers, simulation: simulation.map_err(in_file(0))? }.compare()
}

struct Pair<R> {
    readers: [Reader<R>; 2],
    /// This machine's own play of the frames that both share.
    simulation: Simulation,
}

impl<R: Read> Pair<R> {
    fn compare(mut self) -> Result<Comparison, DiffError> {
        let starts = self.readers.each_ref().map(|reader| reader.start_checksum);
        if starts[0] != starts[1] {
            let agrees = starts.map(|start| start == self.simulation.checksum());
            let checksums = starts.map(|start| start.to_string());
            return Ok(Comparison::Different(self.by_simulation(checksums, agrees).into()));
        }
        let mut damaged;
        let difference = loop {
            damaged = [false; 2];
            let (a, b) = match self.next()? {
                [None, None] => {
                    return Ok(Comparison::Identical { frames: self.simulation.frame() });
                }
                [Some(a), Some(b)] => (a, b),
                _ => break self.by_length(),
            };
            damaged = [a.damaged, b.damaged];
            if a.inputs != b.inputs {
                break self.by_input([a, b]);
            }
            step(&mut self.simulation, &a).map_err(in_file(0))?;
            let agrees = [&a, &b].map(|recorded| recorded.matches(&self.simulation));
            match a.history.zip(b.history) {
                Some(wholes) if wholes.0 != wholes.1 => {
                    break self
                        .by_simulation([wholes.0, wholes.1].map(|it| it.to_string()), agrees);
                }
                _ if a.check != b.check => {
                    break self.by_simulation([a, b].map(|it| format!("{:04x}", it.check)), agrees);
                }
                _ => {}
            }
        };
        let damaged = damaged.contains(&true).then_some(damaged);
        Ok(Comparison::Different(Difference { damaged, ..difference }.into()))
    }

    fn next(&mut self) -> Result<[Option<Recorded>; 2], DiffError> {
        let [a, b] = &mut self.readers;
        Ok([a.next().map_err(in_file(0))?, b.next().map_err(in_file(1))?])
    }

    fn by_length(&mut self) -> Difference {
        let [a, b] = self.readers.each_mut().map(|reader| {
            while let Ok(Some(_)) = reader.next() {}
            json!(reader.frames)
        });
        Difference::new(Cause::Length, self.simulation.frame() + 1, diff_fields("frames", &a, &b))
    }

    fn by_input(&mut self, rows: [Recorded; 2]) -> Difference {
        let [a, b] = rows.each_ref().map(|row| self.simulation.describe_inputs(&row.inputs));
        let difference =
            Difference::new(Cause::Input, rows[0].frame, diff_fields("inputs", &a, &b));
        let seat = rows[0].inputs.iter().zip(&rows[1].inputs).position(|(a, b)| a != b);
        Difference { seat: seat.map(|seat| seat as u8), ..difference }
            .with_states(self.first_changed_state(rows))
    }

    /// Plays both on until their states part.
    fn first_changed_state(&mut self, mut rows: [Recorded; 2]) -> Option<(u32, Vec<FieldDiff>)> {
        let [mut a, mut b] = [self.simulation.clone(), self.simulation.clone()];
        loop {
            step(&mut a, &rows[0]).and(step(&mut b, &rows[1])).ok()?;
            if a.checksum() != b.checksum() {
                return Some((a.frame(), diff_fields("state", &a.state_json(), &b.state_json())));
            }
            let [next_a, next_b] = self.next().ok()?;
            rows = [next_a?, next_b?];
        }
    }

    fn by_simulation(&mut self, [a, b]: [String; 2], agrees: [bool; 2]) -> Difference {
        let frame = self.simulation.frame();
        let fields = diff_fields("checksum", &json!(a), &json!(b));
        let difference = Difference::new(Cause::Simulation, frame, fields);
        let builds = Some(self.readers.each_ref().map(|reader| reader.header.build.clone()));
        let platforms = Some(self.readers.each_ref().map(|reader| reader.header.platform.clone()));
        Difference { agrees_with: Some(agrees), builds, platforms, ..difference }
            .with_states(self.next_stored_states(frame))
    }

    /// The fields that differ at the first frame from `frame` on for which both store a state.
    fn next_stored_states(&mut self, frame: u32) -> Option<(u32, Vec<FieldDiff>)> {
        loop {
            let both_go_on = self.next().ok()?.iter().all(Option::is_some);
            if let [Some(a), Some(b)] = self.readers.each_ref().map(|reader| &reader.evidence)
                && a.frame == b.frame
                && a.frame >= frame
            {
                let fields = diff_fields(
                    "state",
                    &a.fields(&self.simulation)?,
                    &b.fields(&self.simulation)?,
                );
                return (!fields.is_empty()).then_some((a.frame, fields));
            }
            both_go_on.then_some(())?;
        }
    }
}
