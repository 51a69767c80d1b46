//! Host and guest on two machines get identical replays, over whatever network joins them.

use serde_json::Value;

use crate::rig::{Machine, Need, Network, tests};

tests! {
    [Need::Namespaces] =>
        a_match_over_webrtc_gives_identical_replays,
        a_match_over_webrtc_survives_a_tenth_of_its_packets_being_lost,
        with_udp_blocked_the_match_goes_over_the_relay,
        with_no_route_the_match_goes_over_the_relay;
    [] => a_separate_server_carries_a_match;
}

/// Plays two AIs for six seconds, and returns the host's and the guest's results.
pub fn play(host: &Machine, guest: &Machine, host_flags: &str, flags: &str) -> [Value; 2] {
    let flags = format!("--headless --seat ai --record match.bsr {flags}");
    let mut hosting = host.start(&format!("host {host_flags} --seed 1 {flags}"));
    let joined = guest.run(&format!("join {} {flags}", hosting.first("invite"))).result(0);
    let results = [hosting.finish().result(0), joined];
    compare(host, guest, &results);
    results
}

/// Checks that two machines recorded one match, and that their results describe it.
#[track_caller]
pub fn compare(host: &Machine, guest: &Machine, results: &[Value; 2]) {
    let replay = host.assert_same_match(guest);
    for result in results {
        assert_eq!(
            [&result["frames"], &result["checksum"]],
            [&replay["frames"], &replay["checksum"]]
        );
    }
}

pub const SIX_SECONDS: &str = "--frames 360";

#[track_caller]
pub fn assert_link(results: &[Value; 2], link: &str) {
    for result in results {
        assert_eq!((&result["link"], &result["frames"]), (&link.into(), &360.into()), "{result}");
    }
}

fn two_machines() -> (Network, Machine, Machine) {
    let mut network = Network::new();
    let (host, guest) = (network.add_machine(), network.add_machine());
    (network, host, guest)
}

fn a_match_over_webrtc_gives_identical_replays() {
    let (network, host, guest) = two_machines();
    network.filter("meta l4proto udp counter");
    assert_link(&play(&host, &guest, SIX_SECONDS, "--link auto"), "webrtc");
    assert!(network.counters()[0] > 360, "the frames did not travel by UDP");
}

fn a_match_over_webrtc_survives_a_tenth_of_its_packets_being_lost() {
    let (network, host, guest) = two_machines();
    network.filter("meta l4proto udp numgen random mod 10 == 0 counter drop");
    assert_link(&play(&host, &guest, SIX_SECONDS, "--link webrtc"), "webrtc");
    assert!(network.counters()[0] > 30, "too few packets were lost to prove anything");
}

fn with_udp_blocked_the_match_goes_over_the_relay() {
    let (network, host, guest) = two_machines();
    network.filter("meta l4proto udp drop");
    assert_link(&play(&host, &guest, SIX_SECONDS, "--link auto"), "relay");
}

fn with_no_route_the_match_goes_over_the_relay() {
    let mut network = Network::new();
    let host = network.add_lone_machine();
    assert_link(&play(&host, &host.neighbour(), SIX_SECONDS, "--link auto"), "relay");
}

fn a_separate_server_carries_a_match() {
    let (host, guest) = (Machine::here(), Machine::here());
    let mut server = host.start("serve --listen 127.0.0.1:0");
    let host_flags = format!("{SIX_SECONDS} --server {}", server.first("url"));
    assert_link(&play(&host, &guest, &host_flags, "--link relay"), "relay");
}
