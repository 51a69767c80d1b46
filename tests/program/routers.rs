//! Two friends behind home routers get into a match, directly where that can be done.

use crate::networks::{SIX_SECONDS, assert_link, compare};
use crate::rig::services::{Service, TURN_LOGIN, coturn};
use crate::rig::{Machine, Nat, Need, Network, Process, tests, wait_until};

tests! {
    [Need::Namespaces, Need::Servers] =>
        a_direct_match_by_the_servers_stun_outlives_the_server,
        behind_symmetric_nat_the_relay_starts_during_the_first_call;
    [Need::Namespaces, Need::Servers, Need::Time] =>
        behind_cone_nat_the_players_own_stun_gives_a_direct_match,
        behind_cone_nat_with_no_stun_the_match_is_relayed,
        with_udp_blocked_the_relay_starts_during_the_first_call,
        behind_symmetric_nat_the_servers_turn_carries_webrtc,
        a_match_whose_direct_link_dies_goes_on_over_the_relay;
}

/// The first machine of a network.
const SERVER: &str = "10.0.1.2";
const STUN: &str = "--ice-server stun:10.0.1.2:3478";
/// For the packets that go straight from one home to the other.
const DIRECT: &str = "ip saddr != 10.0.1.2 ip daddr != 10.0.1.2";

/// Two homes, and a machine that both can reach, with a room server and coturn.
struct Internet {
    network: Network,
    homes: [Machine; 2],
    server: Process,
    _coturn: Service,
}

impl Internet {
    fn new(nat: Nat, server_flags: &str) -> Self {
        let mut network = Network::new();
        let public = network.add_machine();
        let homes = [network.add_machine_behind(nat), network.add_machine_behind(nat)];
        let coturn = coturn(&public, SERVER);
        let mut server = coturn.home.start(format!("serve {server_flags}").trim());
        server.first("url");
        Self { network, homes, server, _coturn: coturn }
    }

    /// Starts host and guest, and waits for the match to start.
    fn start(&self, flags: &str) -> [Process; 2] {
        let flags = format!("--headless --seat ai --record match.bsr {flags}");
        let room = format!("--server http://{SERVER}:7465 --seed 1 {SIX_SECONDS}");
        let mut host = self.homes[0].start(format!("host {room} {flags}").trim());
        let invite = host.first("invite");
        let mut guest = self.homes[1].start(format!("join {invite} {flags}").trim());
        wait_until("the match's start", || {
            guest.assert_running();
            // The file is made at once, and gets its header as the match begins.
            let has_header =
                |home: &Machine| home.path("match.bsr").metadata().is_ok_and(|it| it.len() > 0);
            self.homes.iter().all(has_header).then_some(())
        });
        [host, guest]
    }

    #[track_caller]
    fn finish(&self, players: [Process; 2], link: &str) {
        let results = players.map(|player| player.finish().result(0));
        compare(&self.homes[0], &self.homes[1], &results);
        assert_link(&results, link);
    }

    /// The match must not wait for WebRTC to fail. That it waits under three seconds is tested on a
    /// virtual clock, in `net/src/link/route.rs`.
    #[track_caller]
    fn assert_relay_starts_during_first_call(&self) {
        let players = self.start("--verbose");
        for player in &players {
            let log = player.log();
            let (before_match, _) = log.split_once("the match begins").unwrap();
            assert_eq!(before_match.matches("a WebRTC call begins").count(), 1);
            assert_eq!(before_match.matches("WebRTC ended").count(), 0);
        }
        self.finish(players, "relay");
    }
}

fn a_direct_match_by_the_servers_stun_outlives_the_server() {
    let mut internet = Internet::new(Nat::Cone, STUN);
    let mut players = internet.start("");
    internet.homes[1].wait_for_frames("match.bsr", 60);
    internet.server.signal("KILL");
    internet.server.wait();
    players.iter_mut().for_each(Process::assert_running);
    internet.finish(players, "webrtc");
}

fn behind_cone_nat_the_players_own_stun_gives_a_direct_match() {
    let internet = Internet::new(Nat::Cone, "");
    internet.network.filter(&format!("{DIRECT} counter"));
    internet.finish(internet.start(STUN), "webrtc");
    assert!(internet.network.counters()[0] > 360, "the frames did not go from home to home");
}

fn behind_cone_nat_with_no_stun_the_match_is_relayed() {
    let internet = Internet::new(Nat::Cone, "");
    internet.network.filter("udp dport 3478 counter");
    internet.assert_relay_starts_during_first_call();
    assert_eq!(internet.network.counters(), [0], "a STUN server was asked");
}

fn behind_symmetric_nat_the_relay_starts_during_the_first_call() {
    let internet = Internet::new(Nat::Symmetric, STUN);
    internet.network.filter(&format!("{DIRECT} counter"));
    internet.assert_relay_starts_during_first_call();
    assert!(internet.network.counters()[0] > 0, "no direct link was tried");
}

fn with_udp_blocked_the_relay_starts_during_the_first_call() {
    let internet = Internet::new(Nat::Cone, STUN);
    internet.network.filter("meta l4proto udp drop");
    internet.assert_relay_starts_during_first_call();
}

fn behind_symmetric_nat_the_servers_turn_carries_webrtc() {
    let turn = format!("--ice-server turn:{TURN_LOGIN}@{SERVER}:3478");
    let internet = Internet::new(Nat::Symmetric, &turn);
    internet.network.filter("udp dport 3478 counter");
    internet.finish(internet.start("--link webrtc"), "webrtc");
    assert!(internet.network.counters()[0] > 360, "the frames did not go through TURN");
}

fn a_match_whose_direct_link_dies_goes_on_over_the_relay() {
    let internet = Internet::new(Nat::Cone, STUN);
    internet.network.filter(&format!("{DIRECT} counter"));
    let players = internet.start("");
    internet.homes[1].wait_for_frames("match.bsr", 60);
    assert!(internet.network.counters()[0] > 60, "the match was not direct to begin with");
    internet.network.filter("meta l4proto udp drop");
    internet.finish(players, "relay");
}
