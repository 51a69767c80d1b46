//! A native host and a person in a browser finish a match of hockey after two simultaneous failures.

use std::thread::sleep;
use std::time::Duration;

use crate::browser::DESKTOP;
use crate::rig::services::{SERVICE, Service, behind_a_tunnel};
use crate::rig::{Browser, Machine, Need, Network, Page, Process, tests, wait_until};

tests! {
    [Need::Namespaces, Need::Browser] =>
        the_host_restarts_and_the_guest_reloads,
        the_guest_reloads_and_the_server_restarts;
    [Need::Namespaces, Need::Browser, Need::Time] =>
        the_host_and_the_server_restart,
        each_pair_without_a_tunnel_over_the_relay,
        two_pages_reload_at_once;
    [Need::Namespaces, Need::Browser, Need::Servers, Need::Time] =>
        the_tunnel_dies_and_the_host_restarts,
        the_tunnel_dies_and_the_guest_reloads,
        the_tunnel_dies_and_the_server_restarts;
}

const FRAMES: u32 = 600;
const OVERLAP: Duration = Duration::from_secs(1);

struct Duel {
    home: Machine,
    friend: Machine,
    /// `None` while the host is killed.
    host: Option<Process>,
    guest: Browser,
    /// The invite with which the host rejoins.
    invite: String,
    flags: String,
    /// What the host had recorded before the accidents.
    recorded: Vec<u8>,
}

impl Duel {
    /// `guests_link` turns the host's invite into the one that the guest opens.
    fn start(
        [home, friend]: [Machine; 2],
        server: &str,
        link: &str,
        guests_link: impl Fn(&str) -> String,
    ) -> Self {
        let flags = format!("--headless --link {link} --record match.bsr");
        let mut host = home.start(&format!("host {server} --frames {FRAMES} {flags}"));
        let invite = host.first("invite");
        let mut guest = Browser::open(&friend, &guests_link(&invite), DESKTOP);
        guest.wait_until_page_is_kept();
        guest.click("Ready");
        home.wait_for_frames("match.bsr", 120);
        let recorded = std::fs::read(home.path("match.bsr")).unwrap();
        Self { home, friend, host: Some(host), guest, invite, flags, recorded }
    }

    fn start_host_again(&mut self) {
        self.host = Some(self.home.start(&format!("join {} {}", self.invite, self.flags)));
    }

    /// The host's Nth invite, counted from 0.
    fn hosts_invite(&mut self, number: usize) -> String {
        self.host.as_mut().unwrap().json_line(number)["invite"].as_str().unwrap().to_owned()
    }

    fn paste(&mut self, link: &str) {
        // The card changes when an error page begins to answer, and may then miss a click.
        wait_until("the prompt", || {
            self.guest.click("Enter the new link");
            (self.guest.eval("document.querySelector('#card input') != null") == true).then_some(())
        });
        self.guest.type_text(link);
        self.guest.click("OK");
    }

    #[track_caller]
    fn finish(mut self) {
        for result in [self.guest.finish(&self.friend), self.host.unwrap().finish().result(0)] {
            assert_eq!(result["frames"], FRAMES, "{result}");
        }
        assert_eq!(self.home.assert_same_match(&self.friend)["frames"], FRAMES);
        assert!(std::fs::read(self.home.path("match.bsr")).unwrap().starts_with(&self.recorded));
    }
}

fn serve(machine: &Machine) -> (Process, String) {
    let mut server = machine.start("serve");
    let url = server.first("url");
    (server, url)
}

/// The server is on the guest's machine, as a browser caches a page only from localhost or https.
fn on_a_server(link: &str, accidents: impl Fn(&mut Duel, &mut Option<Process>)) {
    let mut network = Network::new();
    let [home, friend] = [(); 2].map(|()| network.add_machine());
    let (server, url) = serve(&friend);
    let near = |invite: &str| invite.replace(&url, "http://localhost:7465");
    let mut duel = Duel::start([home, friend], &format!("--server {url}"), link, near);
    let mut server = Some(server);
    accidents(&mut duel, &mut server);
    duel.finish();
}

fn host_and_guest(duel: &mut Duel, _: &mut Option<Process>) {
    duel.host = None;
    duel.guest.reload();
    sleep(OVERLAP);
    duel.start_host_again();
}

fn guest_and_server(duel: &mut Duel, server: &mut Option<Process>) {
    *server = None;
    duel.guest.reload();
    sleep(OVERLAP);
    *server = Some(serve(&duel.friend).0);
}

fn host_and_server(duel: &mut Duel, server: &mut Option<Process>) {
    *server = None;
    duel.host = None;
    duel.start_host_again();
    sleep(OVERLAP);
    *server = Some(serve(&duel.friend).0);
}

fn the_host_restarts_and_the_guest_reloads() {
    on_a_server("auto", host_and_guest);
}

fn the_guest_reloads_and_the_server_restarts() {
    on_a_server("auto", guest_and_server);
}

fn the_host_and_the_server_restart() {
    on_a_server("auto", host_and_server);
}

fn each_pair_without_a_tunnel_over_the_relay() {
    for accidents in [host_and_guest, guest_and_server, host_and_server] {
        on_a_server("relay", accidents);
    }
}

fn two_pages_reload_at_once() {
    let mut network = Network::new();
    let [server, home, friend] = [(); 3].map(|()| network.add_machine());
    let (_server, url) = serve(&server);
    let mut host = Browser::open(&home, &format!("{url}/?host&seat=ai&frames={FRAMES}"), DESKTOP);
    let mut guest = Browser::open(&friend, &format!("{}?seat=ai", host.read("/r/")), DESKTOP);
    guest.wait_for(crate::rig::HAS_STARTED);
    sleep(4 * OVERLAP);
    host.call("Page.reload", serde_json::json!({}));
    guest.reload();
    for result in [host.finish(&home), guest.finish(&friend)] {
        assert_eq!(result["frames"], FRAMES, "{result}");
    }
    home.assert_same_match(&friend);
}

/// Runs `accident` for each way in which the host's tunnel can die, each with a different kind of link.
fn with_the_hosts_tunnel_dead(accident: impl Fn(&mut Duel)) {
    for (link, die) in
        [("relay", Service::stall_tunnels as fn(&Service)), ("auto", Service::forget_tunnels)]
    {
        let mut network = Network::new();
        let (service, users) = behind_a_tunnel(&mut network);
        let server = format!("--internet --ice-server stun:{SERVICE}:3478");
        let mut duel = Duel::start(users, &server, link, str::to_owned);
        die(&service);
        sleep(OVERLAP);
        accident(&mut duel);
        duel.finish();
    }
}

fn the_tunnel_dies_and_the_host_restarts() {
    with_the_hosts_tunnel_dead(|duel| {
        duel.host = None;
        duel.start_host_again();
        let link = duel.hosts_invite(0);
        duel.paste(&link);
    });
}

fn the_tunnel_dies_and_the_guest_reloads() {
    with_the_hosts_tunnel_dead(|duel| {
        duel.guest.reload();
        let link = duel.hosts_invite(1);
        duel.guest.screenshot("reloaded-at-a-dead-link");
        duel.paste(&link);
    });
}

/// The server and its tunnel are separate programs here, which their owner restarts.
fn the_tunnel_dies_and_the_server_restarts() {
    let open_tunnel = |home: &Machine| {
        let mut ssh =
            Process::start(home.command("ssh").args(["-R", "80:127.0.0.1:7465", "localhost.run"]));
        let mut lines = (0..).map(|number| ssh.line(number));
        let url = wait_until("the tunnel's name", || {
            lines
                .next()?
                .split_whitespace()
                .find(|word| word.starts_with("https://") && word.ends_with(".lhr.life"))
                .map(str::to_owned)
        });
        (ssh, url)
    };
    let mut network = Network::new();
    let (service, users) = behind_a_tunnel(&mut network);
    let (server, inner) = serve(&users[0]);
    let (_dead, url) = open_tunnel(&users[0]);
    let mut duel = Duel::start(users, &format!("--server {inner}"), "relay", |invite| {
        invite.replace(&inner, &url)
    });

    service.stall_tunnels();
    drop(server);
    sleep(OVERLAP);
    let _server = serve(&duel.home);
    let (_tunnel, url) = open_tunnel(&duel.home);
    duel.paste(&duel.invite.replace(&inner, &url));
    duel.finish();
}
