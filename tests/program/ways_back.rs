//! How a host or a guest finds its room again: by `join`, from the menu, or in another tab.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::browser::DESKTOP;
use crate::rig::services::{SERVICE, behind_a_tunnel};
use crate::rig::{
    Browser, Display, Machine, Need, Network, Page, Process, program, tests, wait_until,
};

tests! {
    [Need::Unix] => a_killed_host_starts_its_server_again;
    [Need::Namespaces, Need::Servers] => a_killed_host_opens_its_tunnel_again;
    [Need::Namespaces, Need::Xvfb] => the_window_offers_a_killed_host_its_room;
    [Need::Namespaces, Need::Browser] =>
        the_front_page_offers_a_room_whose_tab_was_closed,
        a_bad_link_stays_in_its_prompt_and_is_explained,
        one_who_sat_down_from_a_link_for_watching_stays_one_person;
}

const FLAGS: &str = "--headless --link relay";
const PHONE: [u32; 3] = [360, 640, 2];

fn tokens(machine: &Machine) -> Vec<std::fs::DirEntry> {
    machine.path("bitstep/rooms").read_dir().unwrap().map(Result::unwrap).collect()
}

fn a_killed_host_starts_its_server_again() {
    let (home, friend) = (Machine::here(), Machine::here());
    let mut host = home.start(&format!(
        "host --listen 127.0.0.1:0 --frames 60 --ice-server turns:me:secret@127.0.0.1:9 {FLAGS}"
    ));
    let invite = host.first("invite");
    let mut second = home.start(&format!("host --listen 127.0.0.1:0 {FLAGS}"));
    second.first("invite");
    second.signal("INT");
    assert!(!second.finish().stderr.contains(&invite), "a running room was offered");
    drop(host);
    #[cfg(unix)]
    for token in tokens(&home) {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(token.metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    let mut anew = home.start(&format!("host --listen 127.0.0.1:0 {FLAGS}"));
    assert_ne!(anew.first("invite"), invite);
    anew.signal("INT");
    anew.finish().assert_says(&format!("bitstep join {invite}"));

    let address = invite.split('/').nth(2).unwrap();
    let squatter = TcpListener::bind(address).unwrap();
    let refused = home.run(&format!("join {invite} {FLAGS}"));
    refused.assert_says(&format!("{address}: another program has its port"));
    refused.result(2);
    drop(squatter);

    // Any link of the room will do, and the host can be killed again.
    let other_link = invite.replace(address, "127.0.0.1:9");
    let mut host = home.start(&format!("join {other_link} --headless"));
    assert_eq!(host.first("invite"), invite);
    assert!(host.log().contains("turns:127.0.0.1:9"), "its ICE server is gone: {}", host.log());
    drop(host);
    let mut host = home.start(&format!("join {invite} {FLAGS} --record match.bsr"));
    assert_eq!(host.first("invite"), invite);

    // While the host runs, a `join` on its machine is a guest.
    let record = friend.path("match.bsr");
    let guest = home.run(&format!("join {invite} {FLAGS} --record {}", record.display()));
    assert_eq!(guest.objects().len(), 1, "it printed an invite: {guest:#?}");
    assert_eq!([guest, host.finish()].map(|it| it.result(0)["frames"].take()), [60, 60]);
    home.assert_same_match(&friend);
    assert!(tokens(&home).is_empty(), "a secret is still there");
}

fn a_killed_host_opens_its_tunnel_again() {
    let mut network = Network::new();
    let (_service, [home, friend]) = behind_a_tunnel(&mut network);
    let host = format!("host --internet --ice-server stun:{SERVICE}:3478 --frames 60 {FLAGS}");
    let old = home.start(&host).first("invite");

    network.filter("tcp dport 22 reject with tcp reset");
    home.run(&format!("join {old} {FLAGS}")).assert_says("no tunnel could be opened");
    network.heal();

    let mut host = home.start(&format!("join {old} {FLAGS}"));
    let new = host.first("invite");
    assert!(new != old && new.ends_with(old.rsplit('/').next().unwrap()), "{old}, then {new}");
    friend.run(&format!("join {new} {FLAGS}")).result(0);
    assert_eq!(host.finish().result(0)["frames"], 60);
}

fn the_window_offers_a_killed_host_its_room() {
    let (mut network, display) = (Network::new(), Display::new());
    let machine = network.add_lone_machine().with_display(&display);
    let invite = machine.start("host --link relay").first("invite");
    let mut window = Process::start(machine.command(program()).arg("--json"));
    display.act("search --sync --name Bitstep mousemove 5 300 sleep 2 key Return");
    assert_eq!(window.first("invite"), invite);
    let _guest = machine.start(&format!("join {invite} {FLAGS} --name Bob"));
    wait_until("the guest", || window.log().contains("Bob").then_some(()));
}

#[track_caller]
fn assert_no_offer(browser: &mut Browser) {
    browser.button("Play a friend");
    assert_eq!(browser.eval("bitstep.buttons.some(([it]) => it == 'Back to the room')"), false);
}

fn the_front_page_offers_a_room_whose_tab_was_closed() {
    let mut network = Network::new();
    let (server, home) = (network.add_machine(), network.add_machine());
    let mut serving = server.start("serve");
    let front_page = serving.first("url");
    let mut browser = Browser::open(&home, &format!("{front_page}/?host&link=relay"), PHONE);
    let invite = browser.read("/r/");
    let _guest = server.start(&format!("join {invite} {FLAGS} --name Bob"));
    browser.read("Bob");

    let hosts_tab = browser.open_tab(&front_page);
    assert_no_offer(&mut browser);
    browser.turn_to(hosts_tab);
    browser.replace_tab(&front_page);
    browser.read("You were hosting a room: Air hockey");
    browser.screenshot("offer");
    browser.tap("Back to the room");
    browser.read("Bob");
    assert_eq!(browser.wait_for("bitstep.results[0].invite"), invite);

    // The offer is gone an hour later.
    browser.replace_tab(&front_page);
    browser.button("Back to the room");
    browser.eval("realNow = Date.now; Date.now = () => realNow() + 3600e3");
    browser.wait_for("!bitstep.buttons.some(([it]) => it == 'Back to the room')");
    browser.eval("Date.now = realNow");

    browser.tap("Dismiss");
    browser.reload();
    assert_no_offer(&mut browser);
    browser.go_to(&invite);
    browser.read("Host (you)");
}

fn a_bad_link_stays_in_its_prompt_and_is_explained() {
    let mut network = Network::new();
    let machine = network.add_machine();
    let mut host = machine.start(&format!("host {FLAGS}"));
    let invite = host.first("invite");
    let mut browser = Browser::open(&machine, invite.split("/r/").next().unwrap(), PHONE);
    browser.tap("Join a friend");
    browser.tap("OK");
    browser.read("it is empty");

    let (cut, rest) = invite.split_at(invite.len() - 3);
    browser.type_text(cut);
    browser.wait_for("!bitstep.texts.join().includes('it is empty')");
    browser.tap("OK");
    browser.read("cut short or mistyped");
    browser.screenshot("bad-link");
    assert_eq!(browser.eval("document.querySelector('#card input').value"), cut);
    browser.eval("document.querySelector('#card input').focus()");
    browser.call("Input.insertText", json!({"text": rest}));
    browser.tap("OK");
    browser.button("Ready");

    // A player who has left gets no offer to go back.
    browser.tap("Leave");
    browser.read("Leave");
    browser.tap("Leave");
    browser.wait_for("!Object.keys(localStorage).some(it => it.startsWith('room '))");
    assert_no_offer(&mut browser);
}

fn one_who_sat_down_from_a_link_for_watching_stays_one_person() {
    let mut network = Network::new();
    let machine = network.add_machine();
    let mut host = machine.start(&format!("host {FLAGS}"));
    let invite = host.first("invite");
    let for_watching = format!("{invite}?watch");
    let mut browser = Browser::open(&machine, &for_watching, DESKTOP);
    browser.click("Sit down");
    browser.button("Ready");
    let people = |browser: &mut Browser| -> Value {
        browser.eval("Object.keys(localStorage).filter(it => it.startsWith('room ')).length")
    };

    for link in [&for_watching, &invite] {
        let earlier = browser.open_tab(link);
        browser.read("You are in this room already");
        browser.click("Play here");
        browser.button("Ready");
        let later = browser.turn_to(earlier);
        browser.read("Open in another window");
        browser.go_to("about:blank");
        browser.turn_to(later);
    }
    browser.replace_tab(&invite);
    browser.button("Ready");
    browser.click("More");
    browser.click("Stand up");
    browser.button("Sit down");
    browser.reload();
    browser.click("Sit down");
    browser.button("Ready");
    assert_eq!(people(&mut browser), 1);

    // The player can still watch in one tab, also after a reload, and play in the other.
    let playing = browser.open_tab(&for_watching);
    browser.click("Only watch here");
    browser.read("Watching: Guest (2) (you)");
    browser.reload();
    browser.read("Watching: Guest (2) (you)");
    browser.turn_to(playing);
    browser.button("Ready");
    assert_eq!(people(&mut browser), 2);
}
