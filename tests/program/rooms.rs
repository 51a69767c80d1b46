//! What people do in a room by accident and on purpose, in real browsers.

use serde_json::json;

use crate::browser::DESKTOP;
use crate::rig::{Browser, HAS_STARTED, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Browser, Need::Namespaces] =>
        a_seat_follows_its_person_from_tab_to_tab_over_webrtc,
        a_room_outlives_every_screen_of_its_host,
        a_clubs_server_is_remembered_and_opens_the_room;
    [Need::Browser, Need::Namespaces, Need::Time] =>
        a_phone_is_told_what_to_do_and_comes_in_when_it_may,
        a_seat_follows_its_person_from_tab_to_tab_over_the_relay;
    [Need::Namespaces] => a_guest_drops_into_an_open_seat_of_tanks;
}

const PHONE: [u32; 3] = [320, 568, 2];

fn a_seat_follows_its_person_from_tab_to_tab_over_webrtc() {
    a_seat_follows_its_person_from_tab_to_tab("webrtc");
}

fn a_seat_follows_its_person_from_tab_to_tab_over_the_relay() {
    a_seat_follows_its_person_from_tab_to_tab("relay");
}

fn a_seat_follows_its_person_from_tab_to_tab(link: &str) {
    let mut network = Network::new();
    let (host, guest) = (network.add_machine(), network.add_machine());
    let mut hosting = host.start(&format!(
        "host --headless --seat idle --link {link} --frames 1800 --record match.bsr"
    ));
    let invite = hosting.first("invite");
    let mut browser = Browser::open(&guest, &invite, DESKTOP);
    browser.click("Ready");
    host.wait_for_frames("match.bsr", 60);

    let first = browser.open_tab(&invite);
    browser.read("You are in this room already");
    browser.click("Play here");
    browser.wait_for(HAS_STARTED);
    let second = browser.turn_to(first);
    browser.read("Open in another window");
    browser.call("Page.navigate", json!({"url": "about:blank"}));
    browser.turn_to(second);
    browser.reload();

    for result in [browser.finish(&guest), hosting.finish().result(0)] {
        assert_eq!((&result["link"], &result["frames"]), (&link.into(), &1800.into()), "{result}");
    }
    host.assert_same_match(&guest);
}

fn a_room_outlives_every_screen_of_its_host() {
    let mut network = Network::new();
    let (server, host, guest) =
        (network.add_machine(), network.add_machine(), network.add_machine());
    let mut serving = server.start("serve");
    let mut page = Browser::open(&host, &format!("{}/?link=relay", serving.first("url")), DESKTOP);
    page.click("Play a friend");
    let invite = page.read("/r/");
    page.screenshot("invite");

    let mut phone = Browser::open(&guest, &invite, PHONE);
    phone.read("Goals to win: 7");
    phone.tap("More");
    phone.tap("Your name");
    phone.type_text("<b>小明</b>🚀");
    phone.tap("OK");
    page.read("<b>小明</b>🚀");
    let ready = phone.aim_at("Ready");
    phone.eval(&format!(
        "for (const detail of [1, 2]) document.elementFromPoint(...{ready:?}).dispatchEvent(
             new MouseEvent('click', {{bubbles: true, detail, clientX: {}, clientY: {}}}))",
        ready[0], ready[1]
    ));
    phone.draw();
    phone.button("Not ready");

    for label in ["More", "Game and rules"] {
        page.click(label);
    }
    for fewer in ["5", "3", "2", "1"] {
        page.click("−");
        phone.read(&format!("Goals to win: {fewer}."));
    }
    page.screenshot("rules");
    // A race on little fuel is soon over.
    for game in ["Air hockey", "Hockey doubles"] {
        page.click(game);
    }
    for fuel in ["5", "2", "1"] {
        page.wait_for("document.querySelector('[aria-label=\"Fuel: less\"]').click(); true");
        phone.read(&format!("Fuel: {fuel}."));
    }
    for label in ["Back", "Settings", "Back", "Leave", "Stay", "Chat"] {
        page.click(label);
    }
    page.type_text("<img src=x> سلام");
    page.click("Send");
    phone.read("Host: <img src=x> سلام");
    assert_eq!(phone.eval("document.querySelectorAll('#card img, #card b').length"), 0);
    page.screenshot("chat");
    phone.screenshot("lobby-phone");

    page.reload();
    page.read("Host (you)");
    page.click("Ready");
    phone.tap("Ready");
    phone.wait_for(HAS_STARTED);
    phone.screenshot("match-phone");
    page.click("Watch the replay");
    page.read("frame ");
    phone.screenshot("result-phone");
    phone.tap("Play again");
    phone.button("Not ready");
    page.click("More");
    page.click("The room");
    page.read("🚀 is ready");

    page.click("The room");
    page.click("Leave");
    page.read("It closes for everyone");
    page.click("Leave");
    phone.read("The room has closed");
}

fn a_phone_is_told_what_to_do_and_comes_in_when_it_may() {
    let mut network = Network::new();
    let (server, host, guest) =
        (network.add_machine(), network.add_machine(), network.add_machine());
    let mut serving = server.start("serve");
    let url = serving.first("url");
    let mut page = Browser::open(&host, &format!("{url}/?host"), DESKTOP);
    let invite = page.read("/r/");
    for label in ["More", "People", "Lock the room"] {
        page.click(label);
    }
    let mut phone = Browser::open(&guest, &format!("{url}/r/{}", "a".repeat(24)), PHONE);
    phone.read("Ask your friend for a new link");
    phone.tap("Menu");
    phone.tap("Join a friend");
    phone.type_text(&format!("Watch us: {invite}?watch"));
    phone.tap("OK");
    phone.read("Ask them to unlock it");
    phone.screenshot("locked-phone");

    page.click("Unlock the room");
    phone.read("Watching: Guest (you)");
    phone.tap("Sit down");
    phone.button("Ready");
    phone.reload();
    phone.button("Ready");

    page.call("Page.navigate", json!({"url": "about:blank"}));
    phone.read("The room waits 5 min more");
    phone.tap("Leave");
    phone.read("Leave the room?");
    phone.tap("Leave");
    phone.tap("Play a friend");
    let own_invite = phone.read("/r/");
    assert_eq!(phone.eval("location.href"), own_invite);
}

fn a_clubs_server_is_remembered_and_opens_the_room() {
    let mut network = Network::new();
    let machines = [(); 3].map(|()| network.add_machine());
    let mut servers = [0, 1].map(|number| machines[number].start("serve"));
    let [own, club] = servers.each_mut().map(|server| server.first("url"));
    let mut page = Browser::open(&machines[2], &own, DESKTOP);
    for label in ["Settings", "Use a club server"] {
        page.click(label);
    }
    page.type_text(&format!(" {club}/ "));
    page.click("OK");
    page.reload();
    for label in ["Play a friend", "On the club server"] {
        page.click(label);
    }
    assert!(page.read("/r/").starts_with(&club));
}

fn a_guest_drops_into_an_open_seat_of_tanks() {
    let mut network = Network::new();
    let (host, guest) = (network.add_machine(), network.add_machine());
    let mut hosting =
        host.start("host tanks --headless --seat ai --seat open --frames 480 --record match.bsr");
    let invite = hosting.first("invite");
    host.wait_for_frames("match.bsr", 60);
    let joining = guest.start(&format!("join {invite} --headless --name Late --record match.bsr"));
    let results = [hosting, joining].map(Process::finish).map(|finished| finished.result(0));
    assert_eq!(results[0]["names"], json!(["ai", "Late", "ai (3)", "ai (4)", "ai (5)", "ai (6)"]));
    host.assert_same_match(&guest);

    let hand_overs =
        |machine: &Machine| machine.run("replay info match.bsr").result(0)["hand_overs"].take();
    assert_eq!(hand_overs(&host), hand_overs(&guest));
    assert_eq!(hand_overs(&host)[0]["name"], "Late");
    assert!(hand_overs(&host)[0]["frame"].as_u64().unwrap() >= 60);
}
