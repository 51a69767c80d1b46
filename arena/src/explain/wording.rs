//! An explanation in words.

use bitstep_core::FieldDiff;
use bitstep_core::text::sentence;

use super::culprit::Culprit;
use super::explanation::{Explanation, Finding};
use super::{BodyNames, Pairing};

/// The most fields that are listed.
const FIELDS_SHOWN: usize = 12;

impl Explanation {
    /// The result for a terminal. `command` is a command line that plays the file in this build.
    pub fn lines(&self, command: &str) -> Vec<String> {
        let (frame, error) = (self.frames, self.error().map(|error| sentence(&error)));
        let ([a, b], mut lines) = (self.names(), Vec::new());
        match &self.finding {
            Finding::Nothing => {
                lines.push(format!("Identical: {a} and {b} agree up to frame {frame}, the last."))
            }
            Finding::Crash(_) => lines.extend(error),
            Finding::Overflow(_) => {
                lines.extend(error);
                lines.push(
                    "Play lets it wrap. To compare past it, add --allow-overflow.".to_owned(),
                );
            }
            Finding::Difference { fields, culprit, agrees_with_file, crashes } => {
                lines.push(format!("Different at frame {frame}: {a} against {b}."));
                let crashed = crashes.iter().position(Option::is_some).map(|side| [a, b][side]);
                match crashed.zip(error) {
                    Some((name, error)) => lines.push(format!("Only {name} crashed. {error}")),
                    None => list_fields(fields, &self.bodies, &mut lines),
                }
                match culprit {
                    Some(culprit) => self.describe_culprit(culprit, &mut lines),
                    None if crashed.is_some() => {}
                    None => self.advise_without_line(command, &mut lines),
                }
                if self.pairing == Pairing::OneBuild {
                    lines.push(
                        "One build gave two results. Look for the order of a `HashMap` or a `HashSet`, \
                         or for state outside `State`, such as a `static`."
                            .to_owned(),
                    );
                } else if let Some(side) =
                    agrees_with_file.and_then(|it| it.iter().position(|it| *it))
                {
                    lines.push(format!("The file agrees with {}.", [a, b][side]));
                }
            }
        }
        if !self.ignored_fields.is_empty() {
            lines.push(format!(
                "Left out, as only one build has them: {}.",
                self.ignored_fields.join(", ")
            ));
        }
        if let Some(frame) = self.file_differs_at {
            lines.push(format!(
                "From frame {frame} on, the file agrees with neither. It was recorded by {}: \
                 compare with that build. If this is that build, the cause comes and goes: look for \
                 state outside `State`, or for the order of a `HashMap`.",
                self.recorder
            ));
        }
        lines
    }

    fn names(&self) -> [&'static str; 2] {
        match self.pairing {
            Pairing::TwoBuilds => ["this build", "the other build"],
            Pairing::OneBuild => ["the first play", "the second play"],
        }
    }

    fn describe_culprit(&self, culprit: &Culprit, lines: &mut Vec<String>) {
        let place = culprit.source().map(ToString::to_string).unwrap_or_default();
        match culprit {
            Culprit::Note(note) => {
                lines.push(format!(
                    "The first thing to differ is the note `{}`, at {place}.",
                    note.name
                ));
            }
            Culprit::Operation(operations) => {
                lines.push(format!("The first operation that differs is at {place}:"));
                for (name, operation) in self.names().iter().zip(operations) {
                    lines.push(match operation {
                        Some(operation) => {
                            format!("  {name} ran {operation}, at {}", operation.source)
                        }
                        None => format!("  {name} did not run it"),
                    });
                }
            }
        }
        if let Some(earlier) = self.operations_differ_at.filter(|frame| *frame < self.frames) {
            lines.push(format!(
                "Operations first differed in frame {earlier}, with no effect on the state. So this \
                 one may be harmless too, and the cause further down."
            ));
        }
    }

    fn advise_without_line(&self, command: &str, lines: &mut Vec<String>) {
        if !self.is_traced() {
            lines.push(
                "The line is not known, because that takes a traced build on each side. \
                 `cargo xtask explain` makes them, and any debug build is one."
                    .to_owned(),
            );
            return;
        }
        if self.is_trace_cut_short {
            let text = "The line is not known: the frame's first million operations are alike, \
                        and no more are kept.";
            return lines.push(text.to_owned());
        }
        lines.push(
            "No operation of `Fixed`, `Vec2`, `Angle`, `Rng` or the physics differs, so the cause is in \
             plain integers or other code. A `note` of each suspect value finds the first that differs."
                .to_owned(),
        );
        if self.frames > 0 {
            lines.push("To stop a debugger at the start of that step:".to_owned());
            lines.push("  CARGO_PROFILE_DEV_DEBUG=true cargo build".to_owned());
            lines.push(format!(
                "  BITSTEP_BREAK={} gdb -ex 'rbreak stop_here' -ex run \
                 -ex 'break step' -ex continue --args {command}",
                self.frames
            ));
        }
    }
}

fn list_fields(fields: &[FieldDiff], bodies: &BodyNames, lines: &mut Vec<String>) {
    let line = |FieldDiff { path, a, b }: &FieldDiff| {
        format!("  {}: {a} against {b}", bodies.labelled(path))
    };
    lines.extend(fields.iter().take(FIELDS_SHOWN).map(line));
    if fields.len() > FIELDS_SHOWN {
        lines.push(format!("  and {} more; --json lists them", fields.len() - FIELDS_SHOWN));
    }
    if fields.is_empty() {
        lines.push(
            "  No field differs, so a map or a set in the state has another order.".to_owned(),
        );
    }
}
