//! Folders of replays, CSV, the determinism check, and recordings that fail.

use std::fs;

use serde_json::Value;

use crate::rig::{Machine, Need, Process, program, tests};

tests! {
    [] =>
        verify_takes_a_folder_and_goes_on_past_a_bad_file,
        csv_has_the_fields_of_the_json,
        determinism_passes_and_names_where_another_report_differs,
        a_golden_folder_fails_when_empty_or_changed_and_can_be_blessed;
    [Need::Unix] => a_full_disk_stops_the_recording_and_not_the_match;
}

fn record(machine: &Machine, name: &str, seed: u32) -> Value {
    fs::create_dir_all(machine.path(name).parent().unwrap()).unwrap();
    machine
        .run(&format!("play --headless --sync-test --seed {seed} --frames 300 --record {name}"))
        .result(0)
}

fn verify_takes_a_folder_and_goes_on_past_a_bad_file() {
    let machine = Machine::here();
    let played = [("all/a.bsr", 1), ("all/deep/c.bsr", 2), ("all/z.bsr", 1)]
        .map(|(name, seed)| record(&machine, name, seed));
    machine.write("all/b.bsr", "no replay");
    machine.write("all/notes.txt", "not looked at");
    let verified = machine.run("replay verify --sync-test all");
    verified.assert_says("3 of 4 files are good");
    let [a, b, c, z] = verified.objects().try_into().unwrap();
    assert_eq!([&a, &c, &z].map(|it| &it["checksum"]), played.each_ref().map(|it| &it["checksum"]));
    assert_eq!((verified.status, &b["ok"]), (Some(2), &false.into()));
    assert!(a["digest"] == z["digest"] && a["digest"] != c["digest"]);
}

fn csv_has_the_fields_of_the_json() {
    let machine = Machine::here();
    record(&machine, "match.bsr", 1);
    let csv =
        Process::start(machine.command(program()).args(["replay", "export", "--csv", "match.bsr"]))
            .finish()
            .stdout;
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let last = machine.run("replay export match.bsr").result(0);
    let cell = |row: usize, name| rows[row][rows[0].iter().position(|it| *it == name).unwrap()];
    assert!(rows.len() == 302 && rows.iter().all(|row| row.len() == rows[0].len()));
    assert_eq!(
        cell(301, "state.puck.position[1]"),
        last["state"]["puck"]["position"][1].to_string()
    );
    assert_eq!(cell(301, "inputs[1].target[0]"), last["inputs"][1]["target"][0].to_string());
    assert_eq!((cell(1, "frame"), cell(1, "inputs[1].target[0]")), ("0", ""));
}

fn determinism_passes_and_names_where_another_report_differs() {
    let machine = Machine::here();
    let mut report = machine.run("determinism").result(0);
    machine.write("same.json", format!("\u{feff}{report}\r\n"));
    assert_eq!(machine.run("determinism --against same.json").result(0)["ok"], true);

    for (key, value) in [("digest", Value::from("0123456789abcdef")), ("ok", false.into())] {
        let mut changed = report.clone();
        changed[key] = value;
        machine.write("changed.json", changed.to_string());
        let compared = machine.run("determinism --against changed.json").result(1);
        assert_eq!(compared["disagreement"]["case"], key);
    }
    machine.write("plain.txt", "Platform x86_64-linux\n");
    machine.run("determinism --against plain.txt").assert_says("the plain output");

    let cases = report["cases"].as_array_mut().unwrap();
    let case = cases.iter_mut().find(|case| case["name"] == "hockey/ai:classic").unwrap();
    // The trail has four digits a frame.
    case["trail"] = format!("{}zzzz", &case["trail"].as_str().unwrap()[..4 * 77]).into();
    case["checksum"] = "0000000000000000".into();
    machine.write("other.json", report.to_string());
    let found = machine.run("determinism --against other.json").result(1)["disagreement"].take();
    assert_eq!((&found["case"], &found["frame"]), (&"hockey/ai:classic".into(), &77.into()));
}

fn a_golden_folder_fails_when_empty_or_changed_and_can_be_blessed() {
    use bitstep_replays::{Ending, Header, Reason, Recorder};
    let machine = Machine::here();
    fs::create_dir(machine.path("golden")).unwrap();
    assert_eq!(machine.run("determinism --golden golden").result(1)["ok"], false);

    // As if the walls' bounce had been changed in the code since the recording.
    let games = bitstep_catalogue::games();
    let rules = games.latest("hockey").unwrap();
    let drill = |bounce| serde_json::json!({"wall_restitution": bounce, "puck": {"position": [0.4, 0.3], "velocity": [2, 0]}});
    let [now, then] = [0.79, 0.5].map(|bounce| rules.setup(&drill(bounce), 1).unwrap());
    let mut live = rules.start(&then).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &Header::new(now), &live).unwrap();
    for _ in 0..20 {
        live.step(&[0, 1].map(|seat| Some(live.neutral_input(seat)))).unwrap();
        recorder.record(&live).unwrap();
    }
    machine.write("golden/drill.bsr", recorder.finish(&Ending::new(Reason::FrameLimit)).unwrap());

    // The puck is 8.7 cm from the wall, at 3.3 cm a frame.
    let case = machine.run("determinism --golden golden").result(1)["cases"][0].take();
    assert!(
        case["frame"] == 3 && case["problem"].as_str().unwrap().contains("state.puck.position[0]"),
        "{case}"
    );
    machine.run("determinism --golden golden --bless").result(0);
    assert_eq!(machine.run("replay verify golden").result(0)["frames"], 20);
}

fn a_full_disk_stops_the_recording_and_not_the_match() {
    let machine = Machine::here();
    // Past this many blocks a write fails, as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" --json play --headless --seed 1 --frames 3000 --record match.bsr";
    let played = Process::start(machine.command("sh").args(["-c", script]).arg(program())).finish();
    played.assert_says("the recording match.bsr has stopped");
    let (result, kept) = (played.result(0), machine.run("replay verify match.bsr").result(0));
    assert!(
        result["replay"].is_null()
            && kept["frames"].as_u64() < result["frames"].as_u64()
            && kept["frames"] != 0
    );
}
