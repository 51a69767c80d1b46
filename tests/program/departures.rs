//! A peer that quits or dies ends the match with a message and a valid replay.

use serde_json::Value;

use crate::rig::{Finished, Machine, Need, tests};

tests! {
    [Need::Unix] =>
        a_guest_that_quits_forfeits,
        a_guest_that_is_killed_forfeits,
        a_host_that_is_killed_breaks_the_match_off;
    [Need::Bots] =>
        a_guests_own_flag_does_not_lift_the_move_time;
}

/// Signals the peer in a seat in mid-match. Returns what the other printed, and its verified replay.
fn lose(seat: usize, signal: &str) -> (Finished, Value) {
    let machines = [Machine::here(), Machine::here()];
    let flags = "--headless --link relay --record match.bsr";
    let mut host = machines[0]
        .start(&format!("host --listen 127.0.0.1:0 --rejoin-time 2 --name Left {flags}"));
    let guest = machines[1].start(&format!("join {} --name Right {flags}", host.first("invite")));
    machines[seat].wait_for_frames("match.bsr", 120);

    let [leaver, stayer] = if seat == 0 { [host, guest] } else { [guest, host] };
    leaver.signal(signal);
    let stayer = stayer.finish();
    leaver.finish();
    let left = machines[seat].run("replay verify match.bsr").result(0);
    assert!(left["frames"].as_u64().unwrap() >= 120 && left["finished"] == false, "{left}");
    let replay = machines[1 - seat].run("replay verify match.bsr").result(0);
    assert_eq!(stayer.result(1)["checksum"], replay["checksum"]);
    (stayer, replay)
}

fn a_guest_that_quits_forfeits() {
    let (host, replay) = lose(1, "INT");
    host.assert_says("Right left the match");
    assert_eq!((&replay["finished"], &replay["winner"]), (&true.into(), &0.into()));
}

fn a_guest_that_is_killed_forfeits() {
    let (host, replay) = lose(1, "KILL");
    host.assert_says("The connection to Right was lost");
    assert_eq!((&replay["finished"], &replay["winner"]), (&true.into(), &0.into()));
}

fn a_host_that_is_killed_breaks_the_match_off() {
    let (guest, replay) = lose(0, "KILL");
    guest.assert_says("The connection to Left was lost");
    assert_eq!(replay["ending"]["reason"], "broken_off");
}

fn a_guests_own_flag_does_not_lift_the_move_time() {
    let machines = [Machine::here(), Machine::here()];
    let flags = "--headless --link relay --record match.bsr";
    let mut host =
        machines[0].start(&format!("host pursuit --listen 127.0.0.1:0 --move-time 1.5 {flags}"));
    let join = format!("join {} {flags} --bot-timeout 0 --seat", host.first("invite"));
    let never_moves = "cmd:read line; echo {}; while read line; do :; done";
    let guest = machines[1].start_with(join.split(' ').chain([never_moves]));
    guest.finish().assert_says("it gave no move in time");
    let result = host.finish().result(0);
    assert_eq!((&result["winner"], &result["faults"][0]["seat"]), (&0.into(), &1.into()));
    machines[0].assert_same_match(&machines[1]);
}
