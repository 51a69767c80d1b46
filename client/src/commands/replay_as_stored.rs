//! What `replay info` says of a file that this build cannot play to its end.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use bitstep_core::{FieldDiff, Registry};
use bitstep_replays::{Contents, Header, ReplayError};
use serde_json::{Value, json};

use super::replay::{FIELDS_SHOWN, open, why_it_stopped};

/// The file's own account, as JSON and as facts in words. `None` if even its header is unreadable.
pub fn describe(games: &Registry, path: &Path) -> Option<(Value, Vec<String>)> {
    let mut contents = Contents::open(BufReader::new(File::open(path).ok()?)).ok()?;
    let is_intact = contents.skip_to_end().is_ok();
    let (Header { setup, names, .. }, frames) = (contents.header(), contents.frames());
    let mut object = header_json(contents.header());
    object["game"] = json!(setup.game);
    object["seed"] = json!(setup.seed);
    object["names"] = json!(names);
    object["frames"] = json!(frames);
    object["ending"] = json!(contents.ending());
    object["dispute"] = json!(contents.dispute());

    let mut facts = vec![
        format!(
            "{}, rules version {}, seed {}, {frames} frames",
            setup.game, setup.rules, setup.seed
        ),
        format!("Players: {}", names.join(", ")),
        recorded_by(contents.header()),
    ];
    facts.extend(is_intact.then(|| why_it_stopped(contents.ending())));
    facts.extend(dispute_facts(contents.dispute()));
    if let Some((frame, fields)) = against_this_build(games, path) {
        facts.push(format!(
            "At frame {frame}, the first with a stored state, the file against this build:"
        ));
        facts.extend(fields.iter().take(FIELDS_SHOWN).map(|field| format!("  {field}")));
        facts.push("`replay explain` names the line.".to_owned());
        object["state_frame"] = frame.into();
        object["fields"] = json!(fields);
    }
    Some((object, facts))
}

pub fn header_json(header: &Header) -> Value {
    let Header { setup, date, build, platform, .. } = header;
    json!({"rules": setup.rules, "date": date, "build": build, "platform": platform, "config": setup.config})
}

pub fn recorded_by(header: &Header) -> String {
    format!("Recorded {} by {} on {}", header.date, header.build, header.platform)
}

pub fn dispute_facts(dispute: Option<Vec<FieldDiff>>) -> Vec<String> {
    match dispute {
        Some(fields) if fields.is_empty() => {
            vec![
                "No field differs. The order of a `HashMap` in the state may, or the inputs."
                    .to_owned(),
            ]
        }
        fields => fields
            .iter()
            .flatten()
            .take(FIELDS_SHOWN)
            .map(|field| format!("Here against there, {field}"))
            .collect(),
    }
}

fn against_this_build(games: &Registry, path: &Path) -> Option<(u32, Vec<FieldDiff>)> {
    let mut replay = open(games, path).ok()?;
    let is_mismatch =
        matches!(replay.play_to_end(), Err(ReplayError::Mismatch { damaged: false, .. }));
    is_mismatch.then(|| replay.explain())?
}
