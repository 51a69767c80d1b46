//! `replay diff`: reports where two replays diverge, and why.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use bitstep_core::{FieldDiff, Registry};
use bitstep_replays::{Comparer, Comparison, DiffError, Difference};
use serde_json::json;

use super::replay::{FIELDS_SHOWN, unreadable};
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::summary::{agreed_frames, difference_in_words};

pub fn diff(games: &Registry, paths: [&Path; 2], out: Output) -> Result<Status, Failure> {
    let open = |path: &Path| {
        File::open(path).map(BufReader::new).map_err(|error| unreadable(path, &error.into()))
    };
    let failure = |failed: DiffError| unreadable(paths[failed.file], &failed.error);
    let mut comparer = Comparer::new(open(paths[0])?, open(paths[1])?, games).map_err(failure)?;
    let first = comparer.first_frame();
    let comparison = loop {
        if let Some(comparison) = comparer.advance().map_err(failure)? {
            break comparison;
        }
    };
    match comparison {
        Comparison::Identical { frames } => {
            let which = agreed_frames(first, frames);
            let line = format!("Identical: the same setup, inputs and checksums for {which}.");
            out.result(
                &json!({"identical": true, "first_frame": first, "frames": frames}),
                &[line],
            );
            Ok(Status::Success)
        }
        Comparison::Different(difference) => {
            let mut object = json!(difference);
            object["identical"] = false.into();
            object["first_frame"] = first.into();
            let mut lines = explain(&difference, paths);
            if first > 0 {
                lines.push(format!("No frame before {first} was compared: a part begins there."));
            }
            out.result(&object, &lines);
            Ok(Status::Failed)
        }
    }
}

fn explain(difference: &Difference, paths: [&Path; 2]) -> Vec<String> {
    let Difference { frame, fields, .. } = difference;
    let mut lines = vec![difference_in_words(difference)];
    list_fields(fields, &mut lines);
    if let Some(effect) = &difference.effect {
        lines.push(format!("The matches first play differently at frame {}:", effect.frame));
        list_fields(&effect.fields, &mut lines);
    }
    if let Some(later) = difference.state_frame.filter(|later| later != frame) {
        lines.push(format!("The state fields are those of frame {later}."));
    }
    if let (Some(builds), Some(platforms)) = (&difference.builds, &difference.platforms) {
        for ((path, build), platform) in paths.iter().zip(builds).zip(platforms) {
            lines.push(format!("{} was recorded by {build} on {platform}.", path.display()));
        }
    }
    if let Some(agrees_with) = difference.agrees_with {
        for (path, agrees) in paths.iter().zip(agrees_with) {
            let verb = if agrees { "agrees" } else { "does not agree" };
            lines.push(format!("This machine {verb} with {}.", path.display()));
        }
        lines.push(format!(
            "`replay explain --with OTHER_BUILD` gives the fields of frame {frame}, and the line."
        ));
    }
    lines
}

pub fn list_fields(fields: &[FieldDiff], lines: &mut Vec<String>) {
    for field in fields.iter().take(FIELDS_SHOWN) {
        lines.push(format!("  {}: {} against {}", field.path, field.a, field.b));
    }
    if fields.len() > FIELDS_SHOWN {
        lines.push(format!("  and {} more; --json lists them", fields.len() - FIELDS_SHOWN));
    }
}
