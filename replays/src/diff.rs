//! Compares two replays, and finds the first place where they differ.

use std::io::Read;
use std::sync::Arc;

use bitstep_core::{Registry, Setup, Simulation, diff_fields};
use serde_json::{Value, json};

use crate::playback::{start, step};
use crate::reader::{Reader, RecordedFrame};
use crate::{Cause, Comparison, DiffError, Difference, Effect, ReplayError};

/// Compares two replays frame by frame.
///
/// # Errors
/// If one of them cannot be read or played as far as the first difference.
pub fn diff<R: Read>(a: R, b: R, games: &Registry) -> Result<Comparison, DiffError> {
    let mut readers = [Reader::open(a).map_err(in_file(0))?, Reader::open(b).map_err(in_file(1))?];
    // Started before its setup is taken apart. A failure counts only if the setups are the same.
    let simulation = start(&readers[0].header.setup, games);
    let [setup_a, setup_b] = readers.each_mut().map(|reader| {
        let header = Arc::make_mut(&mut reader.header);
        take_resolved(&mut header.setup, games)
    });
    let fields = diff_fields("", &setup_a, &setup_b);
    if !fields.is_empty() {
        let mut difference = Difference::new(Cause::Setup, 0, fields);
        if let Ok(a) = simulation
            && setup_a["game"] == setup_b["game"]
            && let Ok(setup_b) = serde_json::from_value(setup_b)
            && let Ok(b) = start(&setup_b, games)
        {
            difference.effect = first_effect([a, b], &mut readers);
        }
        return Ok(Comparison::Different(difference.into()));
    }
    Pair { readers, simulation: simulation.map_err(in_file(0))? }.compare()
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

/// Plays each file under its own setup until their states part.
fn first_effect<R: Read>(
    [mut a, mut b]: [Simulation; 2],
    [file_a, file_b]: &mut [Reader<R>; 2],
) -> Option<Effect> {
    loop {
        if a.checksum() != b.checksum() {
            let fields = diff_fields("state", &a.state_json(), &b.state_json());
            // Two rules versions may lay the same fields out differently.
            if !fields.is_empty() {
                return Some(Effect { frame: a.frame(), fields });
            }
        }
        step(&mut a, &file_a.next().ok()??).ok()?;
        step(&mut b, &file_b.next().ok()??).ok()?;
    }
}

/// The two running hashes as text, if they differ: whole where both files have them whole.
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

/// Two replays with the same setup, read side by side.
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
        loop {
            let (a, b) = match self.next()? {
                [Some(a), Some(b)] => (a, b),
                [None, None] => {
                    return Ok(Comparison::Identical { frames: self.simulation.frame() });
                }
                _ => return Ok(Comparison::Different(self.by_length().into())),
            };
            let damaged = [a.damaged, b.damaged];
            if let Some(mut difference) = self.compare_frame(a, b)? {
                if damaged.contains(&true) {
                    difference.damaged = Some(damaged);
                }
                return Ok(Comparison::Different(difference.into()));
            }
        }
    }

    /// Plays a frame that both files have, and says how they differ in it, if they do.
    fn compare_frame(
        &mut self,
        a: RecordedFrame,
        b: RecordedFrame,
    ) -> Result<Option<Difference>, DiffError> {
        if a.inputs != b.inputs {
            return Ok(Some(self.by_input([a, b])));
        }
        step(&mut self.simulation, &a).map_err(in_file(0))?;
        let Some(hashes) = differing_hashes(&a, &b) else { return Ok(None) };
        let agrees = [a.matches(&self.simulation), b.matches(&self.simulation)];
        Ok(Some(self.by_simulation(hashes, agrees)))
    }

    fn next(&mut self) -> Result<[Option<RecordedFrame>; 2], DiffError> {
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

    fn by_input(&mut self, rows: [RecordedFrame; 2]) -> Difference {
        let [a, b] = rows.each_ref().map(|row| self.simulation.describe_inputs(&row.inputs));
        let mut difference =
            Difference::new(Cause::Input, rows[0].frame, diff_fields("inputs", &a, &b));
        let seat = rows[0].inputs.iter().zip(&rows[1].inputs).position(|(a, b)| a != b);
        difference.seat = seat.map(|seat| seat as u8);
        if let Some(states) = self.first_changed_state(rows) {
            add_states(&mut difference, states);
        }
        difference
    }

    /// Plays both on until their states part.
    fn first_changed_state(&mut self, mut rows: [RecordedFrame; 2]) -> Option<Effect> {
        let mut a = self.simulation.clone();
        let mut b = self.simulation.clone();
        loop {
            step(&mut a, &rows[0]).ok()?;
            step(&mut b, &rows[1]).ok()?;
            if a.checksum() != b.checksum() {
                let fields = diff_fields("state", &a.state_json(), &b.state_json());
                return Some(Effect { frame: a.frame(), fields });
            }
            let [next_a, next_b] = self.next().ok()?;
            rows = [next_a?, next_b?];
        }
    }

    fn by_simulation(&mut self, [a, b]: [String; 2], agrees: [bool; 2]) -> Difference {
        let frame = self.simulation.frame();
        let fields = diff_fields("checksum", &json!(a), &json!(b));
        let headers = self.readers.each_ref().map(|reader| &reader.header);
        let mut difference = Difference {
            agrees_with: Some(agrees),
            builds: Some(headers.map(|header| header.build.clone())),
            platforms: Some(headers.map(|header| header.platform.clone())),
            ..Difference::new(Cause::Simulation, frame, fields)
        };
        if let Some(states) = self.next_stored_states(frame) {
            add_states(&mut difference, states);
        }
        difference
    }

    /// The fields that differ at the first frame from `frame` on for which both store a state.
    fn next_stored_states(&mut self, frame: u32) -> Option<Effect> {
        loop {
            let both_go_on = self.next().ok()?.iter().all(Option::is_some);
            if let [Some(a), Some(b)] = self.readers.each_ref().map(|reader| &reader.evidence)
                && a.frame == b.frame
                && a.frame >= frame
            {
                let state_a = a.fields(&self.simulation)?;
                let state_b = b.fields(&self.simulation)?;
                let fields = diff_fields("state", &state_a, &state_b);
                if fields.is_empty() {
                    return None;
                }
                return Some(Effect { frame: a.frame, fields });
            }
            if !both_go_on {
                return None;
            }
        }
    }
}
