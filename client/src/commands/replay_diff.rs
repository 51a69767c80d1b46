//! `replay diff`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use bitstep_core::Registry;
use bitstep_replays::{Comparison, Difference};
use serde_json::json;

use super::replay::unreadable;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::summary::difference_in_words;

/// The most fields listed for people. JSON has them all.
const FIELDS_SHOWN: usize = 12;

pub fn diff(games: &Registry, paths: [&Path; 2], out: Output) -> Result<Status, Failure> {
    let [a, b] = paths.map(|path| {
        File::open(path).map(BufReader::new).map_err(|error| unreadable(path, &error.into()))
    });
    let compared = bitstep_replays::diff(a?, b?, games);
    match compared.map_err(|failed| unreadable(paths[failed.file], &failed.error))? {
        Comparison::Identical { frames } => {
            let line =
                format!("Identical: the same setup, inputs and checksums for {frames} frames.");
            out.result(&json!({"identical": true, "frames": frames}), &[line]);
            Ok(Status::Success)
        }
        Comparison::Different(difference) => {
            let mut object = json!(difference);
            object["identical"] = false.into();
            out.result(&object, &explain(&difference, paths));
            Ok(Status::Failed)
        }
    }
}

fn explain(difference: &Difference, paths: [&Path; 2]) -> Vec<String> {
    let Difference { frame, fields, .. } = difference;
    let mut lines = vec![difference_in_words(difference)];
    let shown = fields.iter().take(FIELDS_SHOWN);
    lines.extend(shown.map(|field| format!("  {}: {} against {}", field.path, field.a, field.b)));
    if fields.len() > FIELDS_SHOWN {
        lines.push(format!("  and {} more; --json lists them", fields.len() - FIELDS_SHOWN));
    }
    if let Some(later) = difference.state_frame.filter(|later| later != frame) {
        lines.push(format!("The state fields are those of frame {later}."));
    }
    if let (Some(builds), Some(platforms)) = (&difference.builds, &difference.platforms) {
        let made = |file: usize| {
            format!(
                "{} was recorded by {} on {}.",
                paths[file].display(),
                builds[file],
                platforms[file]
            )
        };
        lines.extend([0, 1].map(made));
    }
    for (agrees, path) in difference.agrees_with.into_iter().flatten().zip(paths) {
        let verb = if agrees { "agrees" } else { "does not agree" };
        lines.push(format!("This machine {verb} with {}.", path.display()));
    }
    lines
}
