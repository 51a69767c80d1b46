//! The files in `deploy/` work: TLS in front, and rooms spread over two servers.

use crate::networks::compare;
use crate::rig::services::{nginx, sockets};
use crate::rig::{Machine, Need, Network, tests};

tests! {
    [Need::Namespaces, Need::Servers] => behind_nginx_every_guest_reaches_the_hosts_server;
}

pub const SITE: &str = include_str!("../../deploy/nginx.conf");
const UNIT: &str = include_str!("../../deploy/bitstep.service");
pub const ADDRESS: &str = "10.0.1.2";
const PORTS: [u16; 2] = [7465, 7466];
const PLAYER: &str = "--headless --link relay --seat ai --record match.bsr";
/// Enough rooms that randomly routed guests would not all find theirs.
const ROOMS: usize = 10;

/// The systemd unit's command, with another port, and an IP address in place of its unresolvable host name.
pub fn serve(port: u16) -> String {
    let start = UNIT.lines().find_map(|it| it.strip_prefix("ExecStart=/usr/local/bin/bitstep "));
    start.unwrap().replace("7465", &port.to_string()).replace("play.example.org", ADDRESS)
}

fn behind_nginx_every_guest_reaches_the_hosts_server() {
    let mut network = Network::new();
    let (public, left, right) =
        (network.add_machine(), network.add_machine(), network.add_machine());
    let mut servers = PORTS.map(|port| public.start(&serve(port)));
    let [url, _] = servers.each_mut().map(|server| server.first("url"));
    assert_eq!(url, "https://10.0.1.2");
    let proxy = nginx(&public, ADDRESS, &SITE.replace("# server 127", "server 127"));
    let certificate = proxy.home.path("bitstep/fullchain.pem").display().to_string();
    let trusting =
        |it: &Machine| it.neighbour().running_under(&format!("env SSL_CERT_FILE={certificate}"));

    let mut rooms = Vec::new();
    while rooms.len() < ROOMS || PORTS.iter().any(|it| sockets(&public, "established", *it) == 0) {
        assert!(rooms.len() < 3 * ROOMS, "every room is on one server");
        let home = trusting(&left);
        let mut host = home.start(&format!("host --server {url} --frames 20 {PLAYER}"));
        rooms.push((host.first("invite"), host, home));
    }

    let invite = &rooms[0].0;
    assert!(right.shell(&format!("curl -fsS --cacert {certificate} {invite}")).contains("<html"));
    let doubter = right.run(&format!("join {invite} {PLAYER}")).result(1);
    assert!(doubter["error"].as_str().unwrap().contains("certificate"), "{doubter}");

    let join = |(invite, host, home)| {
        let friend = trusting(&right);
        (friend.start(&format!("join {invite} {PLAYER}")), friend, host, home)
    };
    for (guest, friend, host, home) in Vec::from_iter(rooms.into_iter().map(join)) {
        let results = [guest, host].map(|player| player.finish().result(0));
        assert_eq!(results[0]["frames"], 20);
        compare(&home, &friend, &results);
    }
}
