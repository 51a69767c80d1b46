use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

#[test]
fn the_rules_are_deterministic() {
    bitstep_arena::check_game::<sumo::Sumo>(&sumo::games(), &json!({}), sumo::GOLDENS).unwrap();
}

#[test]
fn two_programs_play_online_and_record_the_same_match() {
    let program = |words: &str| {
        let (mut command, folder) =
            (Command::new(env!("CARGO_BIN_EXE_sumo")), env!("CARGO_TARGET_TMPDIR"));
        command.args(words.split(' ')).current_dir(folder).env("BITSTEP_HOME", folder);
        command
    };
    let flags = "--json --headless --link relay --overwrite --record";
    let mut host = program(&format!("host --listen 127.0.0.1:0 --frames 240 {flags} a.bsr"));
    let mut host = host.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(host.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let invite = serde_json::from_str::<Value>(&first).unwrap()["invite"].take();
    // The guest takes all the remaining seats.
    let seats = sumo::games().latest("sumo").unwrap().setup(&json!({}), 0).unwrap().picks.len();
    let (invite, seats) = (invite.as_str().unwrap(), " --seat ai".repeat(seats - 1));
    let joined = program(&format!("join {invite}{seats} {flags} b.bsr")).status().unwrap();
    if !joined.success() {
        host.kill().unwrap();
    }
    assert!(host.wait().unwrap().success());
    assert!(program("replay diff a.bsr b.bsr").status().unwrap().success());
}
