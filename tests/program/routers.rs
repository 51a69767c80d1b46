//! Two friends behind home routers get into a match, directly where that can be done.

use crate::networks::{SIX_SECONDS, assert_link, compare};
use crate::rig::services::{Service, TURN_SECRET, coturn};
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
        a_match_through_turn_outlasts_its_password_and_is_dialled_again,
        a_match_whose_direct_link_dies_goes_on_over_the_relay;
}

/// The first machine of a network.
const SERVER: &str = "10.0.1.2";
const STUN: &str = "--ice-server stun:10.0.1.2:3478";
const TURN: &str = "--turn-server turn:10.0.1.2:3478 --turn-secret-file secret";
/// Matches the packets that go straight from one home to the other.
const DIRECT: &str = "ip saddr != 10.0.1.2 ip daddr != 10.0.1.2";

/// Two homes, and a machine that both can reach, with a room server and coturn.
struct Internet {
    network: Network,
    homes: [Machine; 2],
    server: Process,
    coturn: Service,
}

impl Internet {
    fn new(nat: Nat, server_flags: &str) -> Self {
        let mut network = Network::new();
        let public = network.add_machine();
        let homes = [network.add_machine_behind(nat), network.add_machine_behind(nat)];
        let coturn = coturn(&public, SERVER);
        coturn.home.write("secret", format!("{TURN_SECRET}\n"));
        let mut server = coturn.home.start(format!("serve {server_flags}").trim());
        server.first("url");
        Self { network, homes, server, coturn }
    }

    /// Starts host and guest, and waits for the match to start.
    fn start(&self, flags: &str) -> [Process; 2] {
        self.start_for(SIX_SECONDS, flags)
    }

    fn start_for(&self, length: &str, flags: &str) -> [Process; 2] {
        let flags = format!("--headless --seat ai --record match.bsr {flags}");
        let room = format!("--server http://{SERVER}:7465 --seed 1 {length}");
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
    let internet = Internet::new(Nat::Symmetric, TURN);
    internet.network.filter("udp dport 3478 counter");
    internet.finish(internet.start("--link webrtc"), "webrtc");
    assert!(internet.network.counters()[0] > 360, "the frames did not go through TURN");
}

fn a_match_through_turn_outlasts_its_password_and_is_dialled_again() {
    let internet = Internet::new(Nat::Symmetric, &format!("{TURN} --turn-password-time 10"));
    let players = internet.start_for("--frames 1800", "--link webrtc --verbose");
    let calls = || players[0].log().matches("a WebRTC call begins").count();
    let coturns_log = || std::fs::read_to_string(internet.coturn.home.path("log")).unwrap();
    let first_log = coturns_log();
    let (_, first_user) = first_log.split_once("username=<").unwrap();
    let (first_user, _) = first_user.split_once('>').unwrap();
    let first_calls = calls();

    // After 15 s the relay is refreshed, with a password that has expired by then.
    internet.homes[1].wait_for_frames("match.bsr", 1200);
    let refresh = format!("<{first_user}>: incoming packet REFRESH processed, success");
    assert!(coturns_log().contains(&refresh), "{}", coturns_log());
    assert_eq!(calls(), first_calls);

    // The expired password opens no new relay, though the same command with a later time does.
    let opens_relay = |user: &str| {
        let said = internet.homes[0].shell(&format!(
            "password=$(printf %s {user} | openssl sha1 -hmac {TURN_SECRET} -binary | base64)
             timeout 5 stdbuf -oL turnutils_uclient -v -y -c -n 1 -u {user} -w $password {SERVER} 2>&1 || true"
        ));
        said.contains("Received relay addr")
    };
    assert!(!opens_relay(first_user));

    internet.network.filter("meta l4proto udp drop");
    wait_until("another call", || (calls() > first_calls).then_some(()));
    internet.network.heal();
    let results = players.map(|player| player.finish().result(0));
    compare(&internet.homes[0], &internet.homes[1], &results);
    for result in results {
        assert_eq!((&result["link"], &result["frames"]), (&"webrtc".into(), &1800.into()));
    }
    assert!(opens_relay("2147483647:later"));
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
