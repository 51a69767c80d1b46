//! Bad input gets a short error that names the cause, and the right exit status.

use std::net::TcpListener;

use crate::rig::{Finished, Machine, Need, program, tests};

tests! {
    [] =>
        a_mistyped_invite,
        an_invite_to_no_room,
        a_full_room,
        a_server_that_is_not_there,
        a_server_that_never_answers,
        a_port_in_use,
        a_file_that_is_no_replay,
        a_config_with_an_unknown_key_or_a_value_out_of_range,
        an_unknown_game_or_ai,
        a_recording_that_would_replace_a_file,
        a_recording_that_another_run_is_about_to_make;
    [Need::Xvfb] => no_display;
    [Need::Bots] => output_that_cannot_be_written, more_jobs_than_the_system_has_files_for;
}

const CODE: &str = "0123456789abcdefghijklmn";
const RELAY: &str = "--headless --link relay";

#[track_caller]
pub fn assert_refused(finished: Finished, status: i32, cause: &str) {
    let error = finished.result(status)["error"].as_str().unwrap().to_owned();
    assert!(error.contains(cause) && error.len() < 500, "{error}");
    finished.assert_says(cause);
}

fn a_mistyped_invite() {
    let finished = Machine::here().run("join http://127.0.0.1:1/r/abc");
    assert_eq!(finished.status, Some(2));
    finished.assert_says("its code is cut short or mistyped");
}

fn an_invite_to_no_room() {
    let machine = Machine::here();
    let mut server = machine.start("serve --listen 127.0.0.1:0");
    let joined = machine.run(&format!("join {}/r/{CODE} {RELAY}", server.first("url")));
    assert_refused(joined, 1, "no such room");
}

fn a_full_room() {
    let machine = Machine::here();
    let mut host = machine.start(&format!("host --listen 127.0.0.1:0 {RELAY} --record match.bsr"));
    let join = format!("join {} {RELAY}", host.first("invite"));
    let _guest = machine.start(&join);
    machine.wait_for_frames("match.bsr", 1);
    assert_refused(machine.run(&join), 1, "the room is full");
}

fn a_server_that_is_not_there() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let joined = Machine::here().run(&format!("join {address}/r/{CODE} {RELAY}"));
    assert_refused(joined, 1, &format!("cannot reach the server at http://{address}"));
}

fn a_server_that_never_answers() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let words = format!("host --server {} {RELAY}", silent.local_addr().unwrap());
    assert_refused(Machine::here().run(&words), 1, "no answer in time");
}

fn a_port_in_use() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    for command in ["serve", "host --headless"] {
        let finished = Machine::here().run(&format!("{command} --listen {address}"));
        assert_refused(finished, 2, &format!("cannot listen on {address}"));
    }
}

fn no_display() {
    assert_refused(Machine::here().run("play"), 2, "there is no display");
}

fn a_file_that_is_no_replay() {
    let machine = Machine::here();
    machine.write("notes.txt", "milk, eggs, a new mallet");
    for command in ["info", "verify", "export", "diff notes.txt"] {
        let finished = machine.run(&format!("replay {command} notes.txt"));
        assert_refused(finished, 2, "notes.txt: this is not a Bitstep replay");
    }
    assert_refused(machine.run("replay info absent.bsr"), 2, "absent.bsr");
}

fn a_config_with_an_unknown_key_or_a_value_out_of_range() {
    let machine = Machine::here();
    for (config, cause) in [
        ("goals = 3", "unknown field `goals`"),
        ("puck_top_speed = 51", "`puck_top_speed`: 51 is out of range; it must be 0.1 to 50"),
        ("goals_to_win = -1", "`goals_to_win`"),
        ("[puck]\nposition = [5, 5]", "`puck.position`"),
    ] {
        machine.write("table.toml", config);
        assert_refused(machine.run("play --headless --config table.toml"), 2, cause);
    }
}

fn an_unknown_game_or_ai() {
    let machine = Machine::here();
    assert_refused(machine.run("play chess --headless"), 2, "no game called `chess`");
    assert_refused(machine.run("play hockey@7 --headless"), 2, "needs hockey rules version 7");
    assert_refused(machine.run("play --seat ai:wizard --headless"), 2, "no AI called `wizard`");
}

fn a_recording_that_would_replace_a_file() {
    let machine = Machine::here();
    machine.write("match.bsr", "precious");
    let play = "play --headless --frames 5 --record match.bsr";
    assert_refused(machine.run(play), 2, "it exists");
    assert_eq!(std::fs::read(machine.path("match.bsr")).unwrap(), b"precious");
    machine.run(&format!("{play} --overwrite")).result(0);
    assert_eq!(machine.run("replay info match.bsr").result(0)["frames"], 5);
}

fn a_recording_that_another_run_is_about_to_make() {
    let machine = Machine::here();
    let mut host = machine.start(&format!("host --listen 127.0.0.1:0 {RELAY} --record match.bsr"));
    host.first("invite");
    assert_refused(machine.run("play --headless --record match.bsr"), 2, "another run");
}

/// Runs the program in a shell, and returns its standard error and its exit status.
fn errors_of(machine: &Machine, before: &str, words: &str) -> String {
    machine.shell(&format!("({before} {} {words}) 2>&1 || echo status $?", program().display()))
}

fn output_that_cannot_be_written() {
    let machine = Machine::here();
    let play = "play --headless --frames 10";
    machine.run(&format!("{play} --record a.bsr")).result(0);
    for words in ["replay info a.bsr", "replay verify a.bsr", "replay diff a.bsr a.bsr", play] {
        for form in ["", "--json"] {
            let said = errors_of(&machine, "", &format!("{words} {form} >/dev/full"));
            assert!(said.contains("No space left") && said.contains("status 2"), "{said}");
        }
    }
}

fn more_jobs_than_the_system_has_files_for() {
    let words = "tournament --seat 'cmd:sleep 1' --seat 'cmd:sleep 2' --games 64 --jobs 32 --out t";
    let said = errors_of(&Machine::here(), "ulimit -n 64;", words);
    assert!(said.contains("a smaller --jobs") && said.contains("status 2"), "{said}");
}
