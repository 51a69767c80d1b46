//! Compares two replays, and finds the first place where they differ.

use std::io::Read;
use std::sync::Arc;

use bitstep_core::{Registry, Setup, Simulation, diff_fields, diff_state_texts};
use serde_json::{Value, json};

use crate::playback::{play_next, start, step};
use crate::reader::{Reader, RecordedFrame};
use crate::{Cause, Comparison, DiffError, Difference, Effect, ReplayError};

/// Compares two replays frame by frame. If either is a part, only the frames that both have count.
///
/// # Errors
/// If a replay cannot be read or played as far as the first difference, or the two have no frame in
/// common.
pub fn diff<R: Read>(a: R, b: R, games: &Registry) -> Result<Comparison, DiffError> {
    let mut comparer = Comparer::new(a, b, games)?;
    loop {
        if let Some(comparison) = comparer.advance()? {
            return Ok(comparison);
        }
    }
}

/// An incremental [`diff`], which compares one frame per call so that a window can keep drawing.
pub struct Comparer<R> {
    readers: [Reader<R>; 2],
    /// `None` once the result has been returned.
    stage: Option<Stage>,
}

/// Every stage after the first two has found the difference, and collects more detail about it.
enum Stage {
    /// Plays the file that begins earlier up to the other's first frame. Holds the setups'
    /// difference, if any.
    CatchingUp(Option<Box<Difference>>, Box<[Simulation; 2]>),
    /// No difference so far. Holds this machine's simulation of the common frames.
    Same(Simulation),
    /// Plays each file separately until their states diverge.
    PlayingBoth(Box<Difference>, Box<[Simulation; 2]>),
    /// Reads on to a frame whose state is known for both files. It is stored, or for a file that this
    /// machine agrees with, played.
    SeekingStoredStates(Box<Difference>, Simulation),
    /// Reads the longer file to its end, to count its frames.
    Counting(Box<Difference>),
    Done(Comparison),
}

impl<R: Read> Comparer<R> {
    /// Reads both headers.
    ///
    /// # Errors
    /// If a header cannot be read, or the match cannot be started.
    pub fn new(a: R, b: R, games: &Registry) -> Result<Self, DiffError> {
        let readers = [Reader::open(a).map_err(in_file(0))?, Reader::open(b).map_err(in_file(1))?];
        let mut comparer = Self { readers, stage: None };
        comparer.stage = Some(comparer.compare_starts(games)?);
        Ok(comparer)
    }

    /// The first frame that is compared: 0, unless one of the replays is a part.
    pub fn first_frame(&self) -> u32 {
        self.readers[0].first_frame.max(self.readers[1].first_frame)
    }

    /// Advances by one frame. Returns `Some` once, when the result is known.
    ///
    /// # Errors
    /// As [`diff`].
    pub fn advance(&mut self) -> Result<Option<Comparison>, DiffError> {
        self.stage = Some(match self.stage.take() {
            Some(Stage::CatchingUp(of_setups, both)) => self.catch_up(of_setups, both)?,
            Some(Stage::Same(simulation)) => self.compare_frame(simulation)?,
            Some(Stage::PlayingBoth(difference, both)) => self.play_both(difference, both),
            Some(Stage::SeekingStoredStates(difference, simulation)) => {
                self.seek_stored_states(difference, simulation)
            }
            Some(Stage::Counting(difference)) => self.count(difference),
            Some(Stage::Done(comparison)) => return Ok(Some(comparison)),
            None => return Ok(None),
        });
        Ok(None)
    }

    fn compare_starts(&mut self, games: &Registry) -> Result<Stage, DiffError> {
        // Start the match before `take_resolved` empties the setup. A failure matters only if the
        // setups are equal.
        let simulation = start(&self.readers[0].header.setup, games);
        let [setup_a, setup_b] = self.readers.each_mut().map(|reader| {
            let header = Arc::make_mut(&mut reader.header);
            take_resolved(&mut header.setup, games)
        });
        let fields = diff_fields("", &setup_a, &setup_b);
        if !fields.is_empty() {
            let difference = Box::new(Difference::new(Cause::Setup, 0, fields));
            if let Ok(a) = simulation
                && setup_a["game"] == setup_b["game"]
                && let Ok(setup_b) = serde_json::from_value(setup_b)
                && let Ok(b) = start(&setup_b, games)
                && let Ok(both) = self.begin([a, b])
            {
                return Ok(Stage::CatchingUp(Some(difference), both));
            }
            return Ok(done(difference));
        }

        let simulation = simulation.map_err(in_file(0))?;
        if self.first_frame() > 0 {
            return Ok(Stage::CatchingUp(None, self.begin([simulation.clone(), simulation])?));
        }
        let starts = self.readers.each_ref().map(|reader| reader.start_checksum);
        if starts[0] == starts[1] {
            return Ok(Stage::Same(simulation));
        }
        let agrees = starts.map(|start| start == simulation.checksum());
        let difference = self.by_simulation(0, starts.map(|start| start.to_string()), agrees);
        Ok(Stage::SeekingStoredStates(Box::new(difference), simulation))
    }

    /// Returns each match at its file's first frame, given each at frame 0.
    fn begin(&mut self, [a, b]: [Simulation; 2]) -> Result<Box<[Simulation; 2]>, DiffError> {
        let a = self.readers[0].begin(a).map_err(in_file(0))?;
        let b = self.readers[1].begin(b).map_err(in_file(1))?;
        Ok(Box::new([a, b]))
    }

    fn catch_up(
        &mut self,
        of_setups: Option<Box<Difference>>,
        mut both: Box<[Simulation; 2]>,
    ) -> Result<Stage, DiffError> {
        let first = self.first_frame();
        let Some(behind) = both.iter().position(|simulation| simulation.frame() < first) else {
            return Ok(match of_setups {
                Some(difference) => Stage::PlayingBoth(difference, both),
                None => compare_first_frames(*both),
            });
        };
        let last = both[behind].frame();
        let error = match play_next(&mut self.readers[behind], &mut both[behind]) {
            Ok(true) => return Ok(Stage::CatchingUp(of_setups, both)),
            Ok(false) => ReplayError::NoCommonFrame { last, first },
            Err(error) => error,
        };
        of_setups.map(done).ok_or(in_file(behind)(error))
    }

    fn next(&mut self) -> Result<[Option<RecordedFrame>; 2], DiffError> {
        let [a, b] = &mut self.readers;
        Ok([a.next().map_err(in_file(0))?, b.next().map_err(in_file(1))?])
    }

    fn compare_frame(&mut self, mut simulation: Simulation) -> Result<Stage, DiffError> {
        let frames = simulation.frame();
        let (a, b) = match self.next()? {
            [Some(a), Some(b)] => (a, b),
            [Some(_), None] | [None, Some(_)] if self.first_frame() == 0 => {
                let difference = Difference::new(Cause::Length, frames + 1, Vec::new());
                return Ok(Stage::Counting(Box::new(difference)));
            }
            _ => return Ok(Stage::Done(Comparison::Identical { frames })),
        };
        let damaged = (a.damaged || b.damaged).then_some([a.damaged, b.damaged]);
        if a.inputs != b.inputs {
            let difference = Box::new(Difference { damaged, ..by_input(&simulation, [&a, &b]) });
            return Ok(step_both(difference, Box::new([simulation.clone(), simulation]), [a, b]));
        }
        step(&mut simulation, &a).map_err(in_file(0))?;
        let Some(hashes) = differing_hashes(&a, &b) else { return Ok(Stage::Same(simulation)) };
        let agrees = [a.matches(&simulation), b.matches(&simulation)];
        let difference = Difference { damaged, ..self.by_simulation(a.frame, hashes, agrees) };
        Ok(Stage::SeekingStoredStates(Box::new(difference), simulation))
    }

    fn by_simulation(&self, frame: u32, [a, b]: [String; 2], agrees: [bool; 2]) -> Difference {
        let fields = diff_fields("checksum", &json!(a), &json!(b));
        let headers = self.readers.each_ref().map(|reader| &reader.header);
        Difference {
            agrees_with: Some(agrees),
            builds: Some(headers.map(|header| header.build.clone())),
            platforms: Some(headers.map(|header| header.platform.clone())),
            ..Difference::new(Cause::Simulation, frame, fields)
        }
    }

    fn play_both(&mut self, mut difference: Box<Difference>, both: Box<[Simulation; 2]>) -> Stage {
        let [a, b] = &*both;
        if a.checksum() != b.checksum() {
            let fields = diff_state_texts(&a.state_text(), &b.state_text());
            let states = Effect { frame: a.frame(), fields };
            if difference.cause == Cause::Input {
                add_states(&mut difference, states);
                return done(difference);
            }
            // Two rules versions may serialize equal fields differently, so checksums alone prove
            // nothing.
            if !states.fields.is_empty() {
                difference.effect = Some(states);
                return done(difference);
            }
        }
        match self.next() {
            Ok([Some(a), Some(b)]) => step_both(difference, both, [a, b]),
            _ => done(difference),
        }
    }

    fn seek_stored_states(
        &mut self,
        mut difference: Box<Difference>,
        mut game: Simulation,
    ) -> Stage {
        let Ok(next) = self.next() else { return done(difference) };
        let agrees = difference.agrees_with.unwrap_or_default();
        let mut states = self.readers.each_ref().map(|it| it.stored_text(game.frame(), &game));
        for file in 0..2 {
            if agrees[file] && states[file].is_none() && states[1 - file].is_some() {
                states[file] = Some(game.state_text());
            }
        }
        if let [Some(a), Some(b)] = states {
            let fields = diff_state_texts(&a, &b);
            if !fields.is_empty() {
                add_states(&mut difference, Effect { frame: game.frame(), fields });
            }
            return done(difference);
        }
        // This build stands in for the file that it agrees with, on the other file's inputs. Any
        // difference in the next stored state then comes from the builds.
        match &next[usize::from(agrees[0])] {
            Some(row) if step(&mut game, row).is_ok() => {
                Stage::SeekingStoredStates(difference, game)
            }
            _ => done(difference),
        }
    }

    fn count(&mut self, mut difference: Box<Difference>) -> Stage {
        if self.readers.iter_mut().any(|reader| matches!(reader.next(), Ok(Some(_)))) {
            return Stage::Counting(difference);
        }
        let [a, b] = self.readers.each_ref().map(|reader| json!(reader.frames));
        difference.fields = diff_fields("frames", &a, &b);
        done(difference)
    }
}

fn done(difference: Box<Difference>) -> Stage {
    Stage::Done(Comparison::Different(difference))
}

/// The running hash covers every earlier frame, so replays that agree here agree on all of those
/// too.
fn compare_first_frames([a, b]: [Simulation; 2]) -> Stage {
    if a.history() == b.history() {
        return Stage::Same(a);
    }
    let hashes = diff_fields("checksum", &json!(a.history()), &json!(b.history()));
    let mut difference = Box::new(Difference::new(Cause::Earlier, a.frame(), hashes));
    let fields = diff_state_texts(&a.state_text(), &b.state_text());
    if !fields.is_empty() {
        add_states(&mut difference, Effect { frame: a.frame(), fields });
    }
    done(difference)
}

fn step_both(
    difference: Box<Difference>,
    mut both: Box<[Simulation; 2]>,
    rows: [RecordedFrame; 2],
) -> Stage {
    if both.iter_mut().zip(&rows).all(|(simulation, row)| step(simulation, row).is_ok()) {
        Stage::PlayingBoth(difference, both)
    } else {
        done(difference)
    }
}

fn by_input(simulation: &Simulation, rows: [&RecordedFrame; 2]) -> Difference {
    let [a, b] = rows.map(|row| simulation.describe_inputs(&row.inputs));
    let seat = rows[0].inputs.iter().zip(&rows[1].inputs).position(|(a, b)| a != b);
    Difference {
        seat: seat.map(|seat| seat as u8),
        ..Difference::new(Cause::Input, rows[0].frame, diff_fields("inputs", &a, &b))
    }
}

fn in_file(file: usize) -> impl Fn(ReplayError) -> DiffError {
    move |error| DiffError { file, error }
}

/// The setup as JSON, with any config key that is newer than the file filled in. The config and the
/// picks are moved out, as they may be large.
fn take_resolved(setup: &mut Setup, games: &Registry) -> Value {
    let mut config = setup.config.take();
    let picks = std::mem::take(&mut setup.picks);
    if let Ok(rules) = games.find(&setup.game, setup.rules)
        && let Ok(resolved) = rules.setup(&config, setup.seed)
    {
        config = resolved.config;
    }
    let mut fields = json!(setup);
    fields["config"] = config;
    fields["picks"] = picks.into();
    fields
}

/// The two running hashes as text, if they differ: all 64 bits where both files store them, or else
/// 16.
fn differing_hashes(a: &RecordedFrame, b: &RecordedFrame) -> Option<[String; 2]> {
    if let (Some(whole_a), Some(whole_b)) = (a.history, b.history)
        && whole_a != whole_b
    {
        return Some([whole_a.to_string(), whole_b.to_string()]);
    }
    if a.check != b.check {
        return Some([format!("{:04x}", a.check), format!("{:04x}", b.check)]);
    }
    None
}

fn add_states(difference: &mut Difference, states: Effect) {
    difference.state_frame = Some(states.frame);
    difference.fields.extend(states.fields);
}
