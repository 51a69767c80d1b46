//! `replay info`, `verify`, `diff` and `export` on matches that the program has played.

use std::fs;

use bitstep_replays::{HandOver, Playback, Recorder};
use serde_json::{Value, json};

use crate::rig::{Machine, Process, program, tests};

tests! {
    [] =>
        a_replay_gives_the_result_of_its_match,
        export_prints_every_frame,
        diff_names_the_cause_and_the_frame,
        info_lists_each_goal_as_a_highlight,
        goals_and_the_win_go_to_who_held_the_seat_then,
        a_rerun_shows_what_another_config_does,
        a_cut_file_verifies_up_to_the_cut,
        a_damaged_file_fails;
}

fn record(machine: &Machine, name: &str, flags: &str) -> Value {
    machine.run(&format!("play --headless --record {name} {flags}")).result(0)
}

fn a_replay_gives_the_result_of_its_match() {
    let machine = Machine::here();
    let played = record(&machine, "a.bsr", "--seed 1");
    let winner = played["winner"].as_u64().unwrap() as usize;
    assert_eq!((&played["scores"][winner], &played["faults"]), (&json!(7), &json!([])));
    for command in ["info", "verify"] {
        let replayed = machine.run(&format!("replay {command} a.bsr")).result(0);
        for key in ["game", "seed", "frames", "checksum", "scores", "winner", "finished"] {
            assert_eq!(replayed.get(key).unwrap(), &played[key]);
        }
    }
}

fn export_prints_every_frame() {
    let machine = Machine::here();
    let played = record(&machine, "a.bsr", "--seed 1 --frames 90 --seat ai --seat idle");
    let frames = machine.run("replay export a.bsr").objects();
    assert_eq!((frames.len(), &frames[0]["inputs"]), (91, &json!([])));
    assert_eq!((&frames[90]["frame"], &frames[90]["checksum"]), (&json!(90), &played["checksum"]));
    assert_eq!(frames[90]["inputs"][1], json!({"target": null}));
    assert!(frames[90]["state"]["puck"]["position"][1].is_number());
}

fn diff_names_the_cause_and_the_frame() {
    let machine = Machine::here();
    record(&machine, "a.bsr", "--seed 1 --frames 300");
    for (flags, cause, frame) in [
        ("--seed 2 --frames 300", "setup", 0),
        ("--seed 1 --frames 300 --seat ai --seat idle", "input", 1),
        ("--seed 1 --frames 200", "length", 201),
    ] {
        record(&machine, "b.bsr", &format!("{flags} --overwrite"));
        let difference = machine.run("replay diff a.bsr b.bsr").result(1);
        assert_eq!((&difference["cause"], &difference["frame"]), (&json!(cause), &json!(frame)));
    }
    record(&machine, "b.bsr", "--seed 1 --frames 300 --name Other --overwrite");
    assert_eq!(machine.run("replay diff a.bsr b.bsr").result(0)["identical"], true);
}

fn info_lists_each_goal_as_a_highlight() {
    let machine = Machine::here();
    let played = record(&machine, "a.bsr", "--seed 1");
    let highlights = machine.run("replay info a.bsr").result(0)["highlights"].take();
    let winner = played["winner"].clone();
    let last = highlights.as_array().unwrap().last().unwrap();
    let expected =
        json!({"frame": played["frames"], "label": "Goal", "seat": winner, "name": "ai"});
    assert_eq!(*last, expected);
    let is_winners_goal = |it: &&Value| it["label"] == "Goal" && it["seat"] == winner;
    assert_eq!(highlights.as_array().unwrap().iter().filter(is_winners_goal).count(), 7);
}

fn goals_and_the_win_go_to_who_held_the_seat_then() {
    let machine = Machine::here();
    let seat = record(&machine, "ai.bsr", "--seed 1")["winner"].as_u64().unwrap() as usize;
    let goals = |file: &str| {
        let info = machine.run(&format!("replay info {file}")).result(0);
        let all = info["highlights"].as_array().unwrap().iter();
        all.filter(|it| it["label"] == "Goal" && it["seat"] == seat).cloned().collect::<Vec<_>>()
    };
    // The same match, in which Ada takes the winner's seat right at its fifth goal.
    let frame = goals("ai.bsr")[4]["frame"].as_u64().unwrap() as u32;
    let file = fs::read(machine.path("ai.bsr")).unwrap();
    let mut old = Playback::open(&file[..], &bitstep_catalogue::games()).unwrap();
    let mut new = Recorder::new(Vec::new(), old.header(), old.simulation()).unwrap();
    while old.advance().unwrap() {
        new.record(old.simulation()).unwrap();
        if old.simulation().frame() == frame {
            new.hand_over(&HandOver::new(frame, seat as u8, Some("Ada".to_owned()))).unwrap();
        }
    }
    machine.write("ada.bsr", new.finish(old.ending().unwrap()).unwrap());

    let scorers: Vec<_> = goals("ada.bsr").iter().map(|goal| goal["name"].clone()).collect();
    assert_eq!(scorers, ["ai", "ai", "ai", "ai", "ai", "Ada", "Ada"]);
    assert_eq!(machine.run("replay info ada.bsr").result(0)["names"][seat], "Ada");
    let mut info = machine.command(program());
    let text = Process::start(info.args(["replay", "info", "ada.bsr"])).finish().stdout;
    assert!(text.contains("Ada wins") && text.matches("Goal: Ada").count() == 2, "{text}");
}

fn a_rerun_shows_what_another_config_does() {
    let machine = Machine::here();
    let drill = "[puck]\nposition = [0.4, 0.3]\nvelocity = [2, 0]";
    machine.write("old.toml", drill);
    machine.write("new.toml", format!("wall_restitution = 0.5\n{drill}"));
    let idle = "--seed 1 --frames 60 --seat idle --seat idle --config";
    record(&machine, "old.bsr", &format!("{idle} old.toml"));
    machine.run("replay rerun old.bsr --record same.bsr").result(0);
    assert_eq!(machine.run("replay diff old.bsr same.bsr").result(0)["identical"], true);

    machine.write("one.toml", "wall_restitution = 0.5");
    let rerun = machine.run("replay rerun old.bsr --record new.bsr --config one.toml").result(0);
    assert_eq!(
        rerun["checksum"],
        record(&machine, "played.bsr", &format!("{idle} new.toml"))["checksum"]
    );
    // The puck is 8.7 cm from the wall, at 3.3 cm a frame.
    let difference = machine.run("replay diff old.bsr new.bsr").result(1);
    assert_eq!(
        (&difference["cause"], &difference["effect"]["frame"]),
        (&json!("setup"), &json!(3))
    );
    assert_eq!(difference["effect"]["fields"][0]["path"], "state.puck.position[0]");

    machine.run("replay rerun old.bsr --record old.bsr").assert_says("--overwrite");
    record(&machine, "six.bsr", "tanks --frames 5");
    machine.write("two.toml", "format = '2x3'");
    machine.run("replay rerun six.bsr --record two.bsr --config two.toml").assert_says("2 seats");
    assert!(!machine.path("two.bsr").exists());
}

fn changed(change: impl FnOnce(&mut Vec<u8>)) -> Machine {
    let machine = Machine::here();
    record(&machine, "a.bsr", "--seed 1 --frames 900");
    let mut bytes = fs::read(machine.path("a.bsr")).unwrap();
    change(&mut bytes);
    machine.write("a.bsr", bytes);
    machine
}

fn a_cut_file_verifies_up_to_the_cut() {
    let verified = changed(|bytes| bytes.truncate(bytes.len() / 2)).run("replay verify a.bsr");
    verified.assert_says("cut short");
    let result = verified.result(0);
    assert!((60..900).contains(&result["frames"].as_u64().unwrap()) && result["finished"] == false);
}

fn a_damaged_file_fails() {
    let machine = changed(|bytes| {
        let middle = bytes.len() / 2;
        bytes[middle] ^= 4;
    });
    let result = machine.run("replay verify a.bsr").result(1);
    assert!((60..900).contains(&result["frame"].as_u64().unwrap()), "{result}");
}
