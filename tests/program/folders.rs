//! Where the program keeps a user's files.

use std::path::PathBuf;

use crate::rig::{Machine, Need, Process, program, tests};

tests! {
    [] => one_variable_moves_a_users_files;
    [Need::Unix] => without_that_variable_they_are_in_the_systems_place;
}

/// Hosts a room with this `BITSTEP_HOME`, and counts the rejoin tokens in `folder` meanwhile.
fn tokens_in(machine: &Machine, home: &str, folder: PathBuf) -> usize {
    let mut server = machine.start("serve --listen 127.0.0.1:0");
    let words = ["--json", "host", "--headless", "--link", "relay", "--server"];
    let mut command = machine.command(program());
    command.env("BITSTEP_HOME", home).args(words).arg(server.first("url"));
    let mut host = Process::start(&mut command);
    host.first("invite");
    folder.join("bitstep/rooms").read_dir().map_or(0, Iterator::count)
}

fn one_variable_moves_a_users_files() {
    let machine = Machine::here();
    assert_ne!(tokens_in(&machine, "elsewhere", machine.path("elsewhere")), 0);
    assert!(!machine.path("bitstep").exists());
}

fn without_that_variable_they_are_in_the_systems_place() {
    let machine = Machine::here();
    let place = if cfg!(target_os = "macos") { "Library/Application Support" } else { "" };
    assert_ne!(tokens_in(&machine, "", machine.path(place)), 0);
}
