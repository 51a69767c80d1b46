//! The menu and the viewer, in a real window.

use std::fs;

use serde_json::Value;

use crate::rig::{Display, Machine, Need, Process, program, tests, wait_until};
use crate::window::assert_near;

tests! {
    [Need::Xvfb] =>
        two_clicks_start_a_match_and_keys_and_a_mouse_outside_the_window_steer,
        a_setting_is_kept_with_those_of_a_later_version,
        the_determinism_check_saves_a_report_that_the_command_takes,
        a_replay_is_taken_over_and_the_new_one_verifies;
}

/// Starts the program, and waits until its window draws, with the mouse in it.
fn open(machine: &Machine, display: &Display, words: &[&str]) -> Process {
    let window = Process::start(machine.command(program()).arg("--json").args(words));
    display.act("search --sync --name Bitstep mousemove 5 300 sleep 2");
    window
}

fn wait_for_recording(machine: &Machine, frames: u32) -> String {
    let newest = || machine.path("bitstep/replays").read_dir().ok()?.next()?.ok();
    let name =
        format!("bitstep/replays/{}", wait_until("a recording", newest).file_name().display());
    machine.wait_for_frames(&name, frames);
    name
}

fn two_clicks_start_a_match_and_keys_and_a_mouse_outside_the_window_steer() {
    let display = Display::with_room_beside();
    let machine = Machine::here().with_display(&display);
    let window = open(&machine, &display, &[]);
    display.act("mousemove 657 279 click 1 sleep 1 mousemove 480 315 click 1");
    let name = wait_for_recording(&machine, 1);
    let wait_for_mallet = |place: [f64; 2]| {
        wait_until("the mallet", || {
            let frame = machine.run(&format!("replay export {name}")).objects().pop()?;
            let at = |axis: usize| frame["state"]["mallets"][0]["position"][axis].as_f64().unwrap();
            ((at(0) - place[0]).hypot(at(1) - place[1]) < 0.03).then_some(frame)
        })
    };
    display.act("mousemove 400 440 sleep 0.5 mousemove 401 440 sleep 0.5 mousemove 1200 440");
    wait_for_mallet([0.47, -0.32]);
    display.act("mousemove 480 440");
    wait_for_mallet([0.0, -0.32]);
    display.act("keydown Left");
    let frame = wait_for_mallet([-0.47, -0.32]);
    assert_near(&frame["inputs"][0]["target"], [-0.47, -0.32]);

    window.signal("TERM");
    assert_eq!(window.finish().result(0)["names"], serde_json::json!(["Player", "ai:easy"]));
}

fn a_setting_is_kept_with_those_of_a_later_version() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    fs::create_dir(machine.path("bitstep")).unwrap();
    machine.write("bitstep/settings.json", r#"{"name": "Юля", "later": 1}"#);
    let _window = open(&machine, &display, &[]);
    display.act("mousemove 872 441 click 1 sleep 1 key Down sleep 0.5 key Down sleep 0.5 key Left");
    let saved = wait_until("the saved volume", || {
        let saved: Value =
            serde_json::from_slice(&fs::read(machine.path("bitstep/settings.json")).ok()?).ok()?;
        saved["volume"].is_number().then_some(saved)
    });
    assert_eq!(
        [&saved["volume"], &saved["name"], &saved["later"]].map(Value::to_string),
        ["0.6", "\"Юля\"", "1"]
    );
    assert_eq!(machine.run("play --frames 1").result(0)["names"][0], "Юля");
}

fn a_replay_is_taken_over_and_the_new_one_verifies() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    machine.run("play --headless --seed 1 --frames 200 --record old.bsr").result(0);
    let window = open(&machine, &display, &["replay", "view", "old.bsr"]);
    display.act("key End sleep 0.5 key Left sleep 0.5 key Escape");
    // Take over, and then the first seat.
    for _ in 0..2 {
        display.act("sleep 0.5 key Down sleep 0.5 key Return");
    }
    wait_for_recording(&machine, 180);
    display.act("sleep 0.5 key Return");
    let name = wait_for_recording(&machine, 240);
    window.signal("TERM");
    let played = window.finish().result(0);

    assert_eq!(
        machine.run(&format!("replay verify {name}")).result(0)["checksum"],
        played["checksum"]
    );
    assert_eq!(
        machine.run(&format!("replay info {name}")).result(0)["hand_overs"][0]["frame"],
        199
    );
    let parted = machine.run(&format!("replay diff old.bsr {name}")).result(1);
    assert_eq!(
        [&parted["cause"], &parted["frame"], &parted["seat"]].map(Value::to_string),
        ["\"input\"", "200", "0"]
    );
}

fn the_determinism_check_saves_a_report_that_the_command_takes() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    let _window = open(&machine, &display, &[]);
    display.act("mousemove 750 495 click 1");
    let report = wait_until("the saved report", || {
        // Until the check is done, this saves nothing.
        display.act("sleep 1 mousemove 370 400 click 1");
        Some(machine.path("bitstep/saved").read_dir().ok()?.next()?.ok()?.path())
    });
    let compared = machine.run(&format!("determinism --against {}", report.display()));
    assert_eq!(compared.result(0)["disagreement"], Value::Null);
}
