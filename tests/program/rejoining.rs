//! Players who rejoin, spectators, and the other ways to play online.

use serde_json::Value;

use crate::networks::play;
use crate::rig::{Machine, Need, Process, tests};

tests! {
    [Need::Unix] =>
        a_killed_guest_comes_back_and_ends_with_the_whole_replay,
        a_killed_host_comes_back_when_the_server_is_elsewhere,
        when_both_are_killed_the_match_goes_on_from_their_files;
    [] =>
        a_late_spectator_gets_the_whole_match_and_a_third_player_is_refused,
        lockstep_never_rolls_back_under_simulated_faults,
        a_tunnel_that_fails_is_quoted;
}

const FLAGS: &str = "--headless --link relay --record match.bsr";

fn host_with_guest(machines: &[Machine; 2], host_flags: &str) -> (String, [Process; 2]) {
    let mut host = machines[0].start(&format!("host {host_flags} --frames 330 {FLAGS}"));
    let invite = host.first("invite");
    let guest = machines[1].start(&format!("join {invite} {FLAGS}"));
    machines.iter().for_each(|machine| machine.wait_for_frames("match.bsr", 120));
    (invite, [host, guest])
}

fn kill_and_rejoin(seat: usize, host_flags: &str) {
    let machines = [Machine::here(), Machine::here()];
    let (invite, mut peers) = host_with_guest(&machines, host_flags);
    peers[seat].signal("KILL");
    peers[seat].wait();
    // Without the secret there is no way into the seat.
    Machine::here().run(&format!("join {invite} {FLAGS}")).result(1);
    // Nor does spectating cost the player its seat.
    let _watcher = machines[seat].start(&format!("join {invite} --watch --headless --link relay"));
    peers[seat] = machines[seat].start(&format!("join {invite} {FLAGS}"));

    assert_eq!(peers.map(|peer| peer.finish().result(0)["frames"].take()), [330, 330]);
    assert_eq!(machines[0].assert_same_match(&machines[1])["frames"], 330);
    assert_eq!(
        machines[seat].path("bitstep/rooms").read_dir().unwrap().count(),
        0,
        "the secret is still there"
    );
}

fn a_killed_guest_comes_back_and_ends_with_the_whole_replay() {
    kill_and_rejoin(1, "--listen 127.0.0.1:0");
}

fn a_killed_host_comes_back_when_the_server_is_elsewhere() {
    let machine = Machine::here();
    let mut server = machine.start("serve --listen 127.0.0.1:0");
    kill_and_rejoin(0, &format!("--server {}", server.first("url")));
}

fn when_both_are_killed_the_match_goes_on_from_their_files() {
    let machines = [Machine::here(), Machine::here()];
    let (invite, peers) = host_with_guest(&machines, "--listen 127.0.0.1:0");
    drop(peers);
    let recorded =
        machines.each_ref().map(|machine| std::fs::read(machine.path("match.bsr")).unwrap());
    // The guest is back before the host's server is.
    let peers = [1, 0].map(|seat| machines[seat].start(&format!("join {invite} {FLAGS}")));
    assert_eq!(peers.map(|peer| peer.finish().result(0)["frames"].take()), [330, 330]);
    assert_eq!(machines[0].assert_same_match(&machines[1])["frames"], 330);
    for (machine, before) in machines.iter().zip(recorded) {
        assert!(std::fs::read(machine.path("match.bsr")).unwrap().starts_with(&before));
    }
}

fn a_late_spectator_gets_the_whole_match_and_a_third_player_is_refused() {
    let (machines, third) = ([Machine::here(), Machine::here()], Machine::here());
    let (invite, peers) = host_with_guest(&machines, "--listen 127.0.0.1:0");
    third.run(&format!("join {invite} {FLAGS}")).assert_says("--watch");
    assert_eq!(third.run(&format!("join {invite} --watch {FLAGS}")).result(0)["frames"], 330);
    peers.into_iter().for_each(|peer| drop(peer.finish().result(0)));
    third.assert_same_match(&machines[0]);
}

fn lockstep_never_rolls_back_under_simulated_faults() {
    let host_flags =
        "--listen 127.0.0.1:0 --frames 180 --netcode lockstep --simulate ping=100ms,loss=5%";
    for result in play(&Machine::here(), &Machine::here(), host_flags, "--link relay") {
        assert_eq!(result["rollbacks"], Value::from(0));
        assert!(
            result["rtt_ms"].as_f64().unwrap() >= 100.0
                && result["input_delay"].as_u64().unwrap() >= 3,
            "{result}"
        );
    }
}

fn a_tunnel_that_fails_is_quoted() {
    let host = |command| {
        Machine::here()
            .run(&format!("host --listen 127.0.0.1:0 {FLAGS} --tunnel-command {command}"))
    };
    host("no-such-tunnel").assert_says("cannot run `no-such-tunnel`");
    let ended = host("hostname");
    let name = Machine::here().shell("hostname");
    ended.assert_says(&format!("`hostname` has ended (\"{}\")", name.trim()));
    assert!(ended.result(1)["error"].is_string() && !ended.stdout.contains("invite"));
}
