//! What a release saved still opens, and what it printed is still printed.
//!
//! `tests/released/` has a folder for each release, which nothing may change afterwards.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::rig::{Machine, Need, tests};

tests! {
    [] => every_rules_version_has_a_released_replay;
    [Need::Unix] => a_match_that_a_release_was_killed_in_goes_on_from_its_tokens;
    [Need::Bots] => each_release_s_commands_print_all_that_they_did;
}

/// Results that a release got wrong: its folder, a JSON pointer into its `commands.jsonl`, and the
/// right value.
const CORRECTIONS: [(&str, &str, &str); 1] = [
    // The guest holds the seat at the last frame, but the release printed the AI's name.
    ("0.1.0-second", "/0/printed/0/names/1", "Guest"),
];

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("released")).unwrap();
    folders.map(|entry| entry.unwrap().path()).collect()
}

/// Each line of `commands.jsonl` has a command's `words`, its `status` and what it `printed`.
fn commands(release: &Path) -> Vec<Value> {
    let text = fs::read_to_string(release.join("commands.jsonl")).unwrap();
    let mut commands: Value = text.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    for (_, place, right) in CORRECTIONS.iter().filter(|(folder, ..)| release.ends_with(folder)) {
        *commands.pointer_mut(place).unwrap() = (*right).into();
    }
    serde_json::from_value(commands).unwrap()
}

/// Objects may have gained keys, and nothing else may have changed.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().for_each(|(key, then)| {
            let now = now.get(key).unwrap_or_else(|| panic!("{path}.{key} has gone"));
            assert_holds(now, then, &format!("{path}.{key}"));
        }),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter()
                .zip(then)
                .for_each(|(now, then)| assert_holds(now, then, &format!("{path}[]")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// A machine whose folder is a copy of this one.
fn machine_with(folder: &Path) -> Machine {
    let machine = Machine::here();
    crate::rig::run_tool(machine.command("cp").arg("-R").arg(folder.join(".")).arg("."));
    machine
}

fn a_match_that_a_release_was_killed_in_goes_on_from_its_tokens() {
    const CODE: &str = "jeomil7o8kpk8lhnaflh5eeg";
    let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("released/0.1.0-second-data");
    let machines = ["host", "guest"].map(|who| machine_with(&saved.join(who)));
    let recorded = fs::read(machines[0].path("match.bsr")).unwrap();
    let mut server = machines[0].start("serve --listen 127.0.0.1:0");
    let invite = format!("{}/r/{CODE}", server.first("url"));
    let join = format!("join {invite} --headless --link relay --record match.bsr");
    for peer in machines.each_ref().map(|machine| machine.start(&join)) {
        let result = peer.finish().result(0);
        assert_eq!((&result["frames"], &result["names"]), (&json!(420), &json!(["Blue", "Red"])));
    }
    assert_eq!(machines[0].assert_same_match(&machines[1])["frames"], 420);
    assert!(fs::read(machines[0].path("match.bsr")).unwrap().starts_with(&recorded));
}

fn each_release_s_commands_print_all_that_they_did() {
    for release in releases() {
        let machine = machine_with(&release);
        for command in commands(&release) {
            let words = command["words"].as_array().unwrap().iter().filter_map(Value::as_str);
            let finished = machine.start_with(words).finish();
            assert_eq!(finished.status.map(i64::from), command["status"].as_i64(), "{finished:#?}");
            let name = command["words"].to_string();
            assert_holds(&finished.objects().into(), &command["printed"], &name);
        }
    }
}

fn every_rules_version_has_a_released_replay() {
    let commands: Vec<_> = releases().iter().flat_map(|release| commands(release)).collect();
    let verified = commands.iter().filter(|command| command["words"][1] == "verify");
    let files: Vec<_> = verified.flat_map(|it| it["printed"].as_array().unwrap()).collect();
    for rules in bitstep_catalogue::games().iter() {
        let is_its =
            |file: &&Value| file["game"] == rules.name() && file["rules"] == rules.version();
        assert!(files.iter().any(is_its), "{} version {}", rules.name(), rules.version());
    }
}
