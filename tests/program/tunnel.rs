//! `host --internet` lets a guest in through a tunnel: here, `ssh -R` to an sshd of the test's own.

use crate::networks::{assert_link, compare};
use crate::rig::services::{Service, coturn, sockets, sshd};
use crate::rig::{Machine, Nat, Need, Network, Process, tests, wait_until};

tests! {
    [Need::Namespaces, Need::Servers] =>
        friends_behind_routers_meet_through_a_tunnel,
        a_tunnel_that_is_refused_is_quoted;
    [Need::Namespaces] => without_a_tunnel_the_host_is_told_that_the_link_is_for_the_lan;
}

const SERVICE: &str = "10.0.1.2";
/// As real services do, the banner names another address before the tunnel's.
const BANNER: &str = "Our terms: http://10.0.1.2:81/terms\nYour tunnel: http://10.0.1.2:8080\n";
const PLAYER: &str = "--headless --seat ai --record match.bsr";

fn host_through(home: &Machine, service: &Service, user: &str) -> Process {
    let ssh = format!(
        "ssh -N -F none -p 2222 -i {} -o BatchMode=yes -o StrictHostKeyChecking=accept-new \
         -o UserKnownHostsFile=known -o ServerAliveInterval=5 -R 8080:127.0.0.1:{{port}} \
         {user}@{SERVICE}",
        service.home.path("key").display()
    );
    let host = format!(
        "host --internet --ice-server stun:{SERVICE}:3478 --listen 127.0.0.1:0 --seed 1 \
         --frames 360 {PLAYER} --tunnel-command"
    );
    home.start_with(host.split(' ').chain([&ssh[..]]))
}

fn friends_behind_routers_meet_through_a_tunnel() {
    let mut network = Network::new();
    let public = network.add_machine();
    let [home, friend] = [(); 2].map(|()| network.add_machine_behind(Nat::Cone));
    let (service, _stun) = (sshd(&public, BANNER), coturn(&public, SERVICE));

    let mut host = host_through(&home, &service, "nobody");
    let invite = host.first("invite");
    assert!(invite.starts_with("http://10.0.1.2:8080/r/"), "{invite}");
    assert!(friend.shell(&format!("curl -fsS {invite}")).contains("<html"));

    let joined = friend.run(&format!("join {invite} {PLAYER}")).result(0);
    let results = [host.finish().result(0), joined];
    compare(&home, &friend, &results);
    assert_link(&results, "webrtc");
    wait_until("the tunnel's end", || (sockets(&public, "listening", 8080) == 0).then_some(()));
}

fn a_tunnel_that_is_refused_is_quoted() {
    let mut network = Network::new();
    let (public, home) = (network.add_machine(), network.add_machine());
    let service = sshd(&public, BANNER);
    let refused = host_through(&home, &service, "stranger").finish();
    assert!(refused.result(1)["error"].as_str().unwrap().contains("Permission denied"));
    assert!(!refused.stdout.contains("invite"), "{refused:#?}");
}

fn without_a_tunnel_the_host_is_told_that_the_link_is_for_the_lan() {
    let mut network = Network::new();
    let home = network.add_machine();
    let mut host = home.start("host --headless --link relay");
    assert!(host.first("invite").starts_with("http://10.0.1.2:7465/r/"));
    host.signal("INT");
    host.finish().assert_says("only on your own network");
}
