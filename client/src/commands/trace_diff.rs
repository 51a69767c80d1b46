//! `replay diff` for two JSON Lines traces, which any engine can write.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bitstep_core::{FieldDiff, diff_fields};
use serde::Deserialize;
use serde_json::{Value, json};

use super::replay_diff::list_fields;
use crate::failure::Status;
use crate::output::Output;

/// The most bytes in a line.
const LINE_LIMIT: u64 = 64 << 20;
/// Floats differ only in their last digits up to this share of the larger: four steps of an `f32`.
pub const TOLERANCE: f64 = 5e-7;
/// What is left of numbers near 1 that should have cancelled out, as in the sine of π.
const RESIDUE: f64 = 1e-12;

#[derive(Deserialize)]
struct Line {
    frame: i64,
    state: Value,
}

struct Trace<'a> {
    path: &'a Path,
    source: BufReader<File>,
    lines_read: u64,
    last_frame: Option<i64>,
}

/// A frame that both traces have, and the fields that differ in it.
struct Found {
    frame: i64,
    fields: Vec<FieldDiff>,
}

#[derive(Default)]
struct Comparison {
    /// The first difference, if it is only in floats' last digits.
    drift: Option<Found>,
    /// The first difference that is more than that, with only such fields.
    real: Option<Found>,
    /// The first frame that only one trace has.
    unpaired: Option<i64>,
    common_frames: u64,
}

/// Whether a file is meant as a trace: by its name, or by its first character.
pub fn is_trace(path: &Path) -> bool {
    let mut start = Vec::new();
    // A pipe can be read only once.
    if path.is_file() {
        drop(File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)));
    }
    let is_named_so = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl"));
    is_named_so || String::from_utf8_lossy(&start).trim_start_matches(is_blank).starts_with('{')
}

pub fn diff(paths: [&Path; 2], tolerance: f64, out: Output) -> Result<Status> {
    let Comparison { drift, real, unpaired, common_frames } =
        compare([Trace::open(paths[0])?, Trace::open(paths[1])?], tolerance)?;
    ensure!(common_frames > 0, "the two traces have no frame in common");
    let mut lines = Vec::new();
    if let Some(Found { frame, fields }) = &drift {
        lines.push(format!("Different at frame {frame}, but only in the last digits of floats:"));
        list_fields(fields, &mut lines);
    }
    if let Some(Found { frame, fields }) = &real {
        lines.push(match drift {
            Some(_) => format!("The first real difference is at frame {frame}:"),
            None => format!("Different at frame {frame}, by more than a float's last digits:"),
        });
        list_fields(fields, &mut lines);
    } else if drift.is_some() {
        lines.push(format!(
            "There is no real difference in the {common_frames} frames that both have."
        ));
    }
    let (cause, frame, fields) = match (&drift, &real, unpaired) {
        (Some(Found { frame, fields }), ..) => ("last_digits", *frame, &fields[..]),
        (_, Some(Found { frame, fields }), _) => ("state", *frame, &fields[..]),
        (_, _, Some(frame)) => {
            lines.push(format!(
                "The {common_frames} frames that both have agree. Only one has frame {frame}."
            ));
            ("length", frame, &[][..])
        }
        _ => {
            let line = format!("Identical: the same state in all {common_frames} frames.");
            out.result(&json!({"identical": true, "frames": common_frames}), &[line]);
            return Ok(Status::Success);
        }
    };
    let real =
        real.as_ref().map(|Found { frame, fields }| json!({"frame": frame, "fields": fields}));
    out.result(&json!({"identical": false, "cause": cause, "frame": frame, "fields": fields, "real": real}), &lines);
    Ok(Status::Failed)
}

fn compare([mut a, mut b]: [Trace; 2], tolerance: f64) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let (mut next_a, mut next_b) = (a.next()?, b.next()?);
    while let (Some(of_a), Some(of_b), None) = (&next_a, &next_b, &comparison.real) {
        let order = of_a.frame.cmp(&of_b.frame);
        if order == Ordering::Equal {
            comparison.take(of_a, of_b, tolerance);
        } else {
            comparison.unpaired.get_or_insert(of_a.frame.min(of_b.frame));
        }
        if comparison.real.is_none() && order.is_le() {
            next_a = a.next()?;
        }
        if comparison.real.is_none() && order.is_ge() {
            next_b = b.next()?;
        }
    }
    comparison.unpaired = comparison.unpaired.or(next_a.xor(next_b).map(|line| line.frame));
    Ok(comparison)
}

impl Comparison {
    fn take(&mut self, a: &Line, b: &Line, tolerance: f64) {
        self.common_frames += 1;
        if a.state == b.state {
            return;
        }
        let mut fields = diff_fields("state", &a.state, &b.state);
        fields.retain(|field| !is_same_number(field));
        let (slight, real): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|it| is_in_last_digits(it, tolerance));
        if !real.is_empty() {
            self.real = Some(Found { frame: a.frame, fields: real });
        } else if !slight.is_empty() {
            self.drift.get_or_insert(Found { frame: a.frame, fields: slight });
        }
    }
}

/// The two values, unless one is no number or both are integers.
fn floats(FieldDiff { a, b, .. }: &FieldDiff) -> Option<(f64, f64)> {
    a.as_f64().zip(b.as_f64()).filter(|_| a.is_f64() || b.is_f64())
}

/// JavaScript writes 1.0 as 1, and -0.0 as 0.
fn is_same_number(field: &FieldDiff) -> bool {
    floats(field).is_some_and(|(a, b)| a == b)
}

fn is_in_last_digits(field: &FieldDiff, tolerance: f64) -> bool {
    // An engine may count in floats. An `f32` holds every whole number below 2²⁴.
    let is_count = |number: f64| number.fract() == 0.0 && number.abs() < f64::from(1 << 24);
    floats(field).is_some_and(|(a, b)| {
        !(is_count(a) && is_count(b))
            && (a - b).abs() <= (tolerance * a.abs().max(b.abs())).max(RESIDUE)
    })
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

impl<'a> Trace<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).with_context(|| path.display().to_string())?;
        Ok(Self { path, source: BufReader::new(file), lines_read: 0, last_frame: None })
    }

    fn next(&mut self) -> Result<Option<Line>> {
        self.read().with_context(|| format!("{}, line {}", self.path.display(), self.lines_read))
    }

    fn read(&mut self) -> Result<Option<Line>> {
        let mut text = String::new();
        while text.trim_matches(is_blank).is_empty() {
            let mut bytes = Vec::new();
            self.lines_read += 1;
            if (&mut self.source).take(LINE_LIMIT + 1).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            ensure!(
                !bytes.starts_with(b"BITSTEP"),
                "this is a replay; `replay export` makes a trace of it"
            );
            ensure!(bytes.len() as u64 <= LINE_LIMIT, "it is over the limit of {LINE_LIMIT} bytes");
            text = String::from_utf8(bytes)
                .ok()
                .context("it is not UTF-8 text; save the file as UTF-8")?;
        }
        let line = serde_json::from_str(text.trim_matches(is_blank));
        // An engine that crashed may have left half a line.
        let is_cut_short = line.as_ref().is_err_and(serde_json::Error::is_eof);
        if is_cut_short && !text.ends_with('\n') && self.last_frame.is_some() {
            return Ok(None);
        }
        let line: Line = line.map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            anyhow!(
                "{cause}. A line is a JSON object with `frame` and `state`, and JSON has no NaN"
            )
        })?;
        if let Some(last) = self.last_frame.replace(line.frame) {
            ensure!(
                last < line.frame,
                "frame {} follows frame {last}; write each frame once, in order",
                line.frame
            );
        }
        Ok(Some(line))
    }
}
