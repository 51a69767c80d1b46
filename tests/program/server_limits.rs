//! A server keeps to its limits under a cap on memory and time, and says when it has met one.

use serde_json::{Value, json};

use crate::browser::DESKTOP;
use crate::proxy::{ADDRESS, SITE, serve};
use crate::rig::services::nginx;
use crate::rig::{Browser, Machine, Need, Network, Page, Process, tests, wait_until};

tests! {
    [Need::Unix] =>
        a_hosts_own_server_has_one_room_also_when_the_host_comes_back,
        a_lasting_turn_password_is_handed_out_only_on_demand;
    [Need::Namespaces, Need::Bots] =>
        under_the_usual_limit_on_files_each_address_gets_its_rooms,
        a_full_server_says_so_and_a_member_keeps_trying;
    [Need::Namespaces, Need::Bots, Need::Servers] =>
        behind_nginx_one_address_takes_its_share_of_rooms_and_memory;
    [Need::Namespaces, Need::Bots, Need::Servers, Need::Time] =>
        behind_nginx_two_thousand_longest_messages_fit_in_200_mb;
    [Need::Namespaces, Need::Bots, Need::Browser] =>
        a_page_says_that_its_server_is_full_and_comes_in_later,
        the_page_of_a_hosts_server_says_why_it_opens_no_room;
}

const PLAYER: &str = "--headless --link relay --frames 20";
const ROOMS_FOR_AN_ADDRESS: usize = 500;
const NO_MORE_ROOMS: &str = "the server is full: it opens no more rooms for one address";
const NO_MORE_PLAYERS: &str = "the server is full: it takes no more players";

/// The hosts of `rig/crowd.py`.
struct Crowd {
    process: Process,
    orders: usize,
    _home: Machine,
}

impl Crowd {
    fn new(home: Machine, url: &str) -> Self {
        home.write("crowd.py", include_str!("rig/crowd.py"));
        let process = Process::start(home.command("python3").args(["crowd.py", url]));
        Self { process, orders: 0, _home: home }
    }

    fn order(&mut self, order: &str) -> Value {
        self.process.tell(order);
        self.orders += 1;
        self.process.json_line(self.orders - 1)
    }
}

/// The server dies past 200 MB or a minute of CPU. It gets two cores, since each core's thread adds
/// to its memory.
fn capped(machine: &Machine, files: &str) -> Machine {
    let cap = format!("taskset 3 prlimit --data=200000000 --cpu=60 --nofile={files}");
    machine.neighbour().running_under(&cap)
}

/// `VmRSS` is the memory now, and `VmHWM` its peak.
fn megabytes(server: &Process, key: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(key)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1000
}

fn a_hosts_own_server_has_one_room_also_when_the_host_comes_back() {
    let (home, stranger) = (Machine::here(), Machine::here());
    let mut host = home.start(&format!("host --listen 127.0.0.1:0 {PLAYER}"));
    let invite = host.first("invite");
    let (server, _) = invite.split_once("/r/").unwrap();
    let assert_stranger_is_refused = || {
        let refused = stranger.run(&format!("host --server {server} {PLAYER}")).result(1);
        let error = refused["error"].as_str().unwrap();
        assert!(error.contains("only their room") && error.contains("--server"), "{error}");
    };
    assert_stranger_is_refused();

    drop(host);
    let mut host = home.start(&format!("join {invite} --headless"));
    assert_eq!(host.first("invite"), invite);
    assert_stranger_is_refused();
    assert_eq!(stranger.run(&format!("join {invite} --headless")).result(0)["frames"], 20);
}

fn a_lasting_turn_password_is_handed_out_only_on_demand() {
    let machine = Machine::here();
    machine.write("lasting", "turn:me:password@127.0.0.1:9\n");
    machine.write("empty", "\n");
    let turn = "--turn-server turn:127.0.0.1:9";
    for (flags, advice) in [
        ("--ice-server turn:me:password@127.0.0.1:9", "--turn-secret-file"),
        ("--ice-server @lasting", "--public-turn-password"),
        ("--ice-server turn:127.0.0.1:9", "--turn-server"),
        (turn, "--turn-secret-file"),
        (&format!("{turn} --turn-secret-file missing"), "cannot read the --turn-secret-file"),
        (&format!("{turn} --turn-secret-file empty"), "is empty"),
        ("--turn-server stun:127.0.0.1:9 --turn-secret-file lasting", "turn:HOST:PORT"),
        ("--trust-proxy nginx", "an address or a network"),
    ] {
        let refused = machine.run(&format!("serve --listen 127.0.0.1:0 {flags}"));
        assert_eq!(refused.status, Some(2), "{refused:?}");
        refused.assert_says(advice);
    }
    let flags = "--ice-server @lasting --public-turn-password";
    machine.start(&format!("serve --listen 127.0.0.1:0 {flags}")).first("url");
}

fn under_the_usual_limit_on_files_each_address_gets_its_rooms() {
    let mut network = Network::new();
    let [public, schools @ ..] = [(); 4].map(|()| network.add_machine());
    let home = capped(&public, "1024:");
    let mut server = home.start("serve");
    let url = server.first("url");
    let mut crowds = schools.map(|school| Crowd::new(school, &url));
    for crowd in &mut crowds {
        assert_eq!(crowd.order("open 520"), json!({"welcome": 500, NO_MORE_ROOMS: 20}));
    }
    let log = server.log();
    for warning in [NO_MORE_ROOMS, "--trust-proxy 10.0.2.2"] {
        assert_eq!(log.matches(warning).count(), 1, "{log}");
    }
}

/// A server with a low open-file limit, and the crowd that has filled it.
fn full_server(home: &Machine, crowds_home: &Machine) -> (Process, Crowd) {
    let mut server = home.start("serve");
    let mut crowd = Crowd::new(crowds_home.neighbour(), &server.first("url"));
    assert_eq!(crowd.order("open 150"), json!({"welcome": 88, NO_MORE_PLAYERS: 62}));
    (server, crowd)
}

fn a_full_server_says_so_and_a_member_keeps_trying() {
    let mut network = Network::new();
    let [public, others, home] = [(); 3].map(|()| network.add_machine());
    let public = capped(&public, "128:128");
    let mut server = public.start("serve");
    let url = server.first("url");
    let mut host = home.start(&format!("host --server {url} {PLAYER} --verbose"));
    let invite = host.first("invite");

    host.signal("STOP");
    drop(server);
    let (server, crowd) = full_server(&public, &others);
    host.signal("CONT");
    let refused = others.run(&format!("host --server {url} {PLAYER}")).result(1);
    assert_eq!(refused["error"], NO_MORE_PLAYERS);
    assert!(server.log().contains(NO_MORE_PLAYERS) && server.log().contains("ulimit -Hn"));
    wait_until("three tries of the host", || {
        host.assert_running();
        (host.log().matches("the server is full").count() >= 3).then_some(())
    });

    drop(crowd);
    wait_until("the room", || {
        let guest = others.run(&format!("join {invite} --headless --link relay"));
        (guest.status == Some(0)).then_some(())
    });
    assert_eq!(host.finish().result(0)["frames"], 20);
}

fn behind_nginx_one_address_takes_its_share_of_rooms_and_memory() {
    crowd_behind_nginx(1);
}

fn behind_nginx_two_thousand_longest_messages_fit_in_200_mb() {
    crowd_behind_nginx(4);
}

fn crowd_behind_nginx(addresses: usize) {
    let mut network = Network::new();
    let (public, friends) = (network.add_machine(), network.add_machine());
    let home = capped(&public, "1024:");
    let mut server = home.start(&serve(7465));
    let url = server.first("url");
    let proxy = nginx(&public, ADDRESS, SITE);
    let trust = format!("env SSL_CERT_FILE={}", proxy.home.path("bitstep/fullchain.pem").display());
    let new_crowd = |_| Crowd::new(network.add_machine().running_under(&trust), &url);
    let mut crowds: Vec<_> = (0..addresses).map(new_crowd).collect();

    for crowd in &mut crowds {
        assert_eq!(crowd.order("open 520"), json!({"welcome": 500, NO_MORE_ROOMS: 20}));
    }
    let before = megabytes(&server, "VmRSS");
    for crowd in &mut crowds {
        assert_eq!(crowd.order("send")["back"], ROOMS_FOR_AN_ADDRESS);
    }
    let after = megabytes(&server, "VmRSS");
    assert!(after < before + 10, "{before} MB became {after} MB, and stayed");
    for crowd in &mut crowds {
        assert_eq!(crowd.order("begin")["begun"], ROOMS_FOR_AN_ADDRESS);
    }

    let friends = friends.running_under(&trust);
    let mut host = friends.start(&format!("host --server {url} {PLAYER}"));
    let guest = friends.run(&format!("join {} --headless --link relay", host.first("invite")));
    assert_eq!(guest.result(0)["frames"], 20);
    let peak = megabytes(&server, "VmHWM");
    println!("{before} MB before the messages, {after} MB after, and {peak} MB at most");
    assert!(peak < before + 60, "{before} MB became {peak} MB");
    assert!(!server.log().contains("--trust-proxy"), "{}", server.log());
}

fn a_page_says_that_its_server_is_full_and_comes_in_later() {
    let mut network = Network::new();
    let (public, home) = (network.add_machine(), network.add_machine());
    let public = capped(&public, "128:128");
    let (mut server, crowd) = full_server(&public, &home);
    let mut page = Browser::open(&home, &format!("{}/?host", server.first("url")), DESKTOP);
    page.read("it takes no more players");
    page.read("once it has a place");
    drop(crowd);
    page.read("/r/");
}

fn the_page_of_a_hosts_server_says_why_it_opens_no_room() {
    let mut network = Network::new();
    let machine = network.add_lone_machine();
    let mut host = machine.start(&format!("host {PLAYER}"));
    host.first("invite");
    let mut page = Browser::open(&machine, "http://localhost:7465/", DESKTOP);
    page.click("Play a friend");
    page.read("only their room");
    assert_eq!(page.eval("bitstep.buttons.map(([label]) => label)"), json!(["Back"]));
    page.go_to("http://localhost:7465/?host");
    page.read("only their room");
}
