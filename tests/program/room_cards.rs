//! What a room's cards say and offer, on a phone.

use std::time::Duration;

use crate::browser::DESKTOP;
use crate::rig::{Browser, Need, Network, Page, tests};

tests! {
    [Need::Browser, Need::Namespaces] => a_warm_up_ends_with_one_press_and_chat_covers_no_play;
    [Need::Browser, Need::Namespaces, Need::Time] =>
        try_again_loses_nothing_and_an_error_ends_by_itself,
        removing_asks_first_and_can_be_undone;
}

const PHONE: [u32; 3] = [360, 640, 2];
const LONG_LINE: &str =
    "Well played! That last shot came off both walls, and I never saw it until it was in the goal";

fn a_warm_up_ends_with_one_press_and_chat_covers_no_play() {
    let mut network = Network::new();
    let [server, home, friend] = [(); 3].map(|()| network.add_machine());
    let mut serving = server.start("serve");
    let mut host =
        Browser::open(&home, &format!("{}/?host&link=relay", serving.first("url")), PHONE);
    let invite = host.read("/r/");
    host.tap("Play the AI meanwhile");
    host.read("Starting in");
    host.button("Menu");

    let mut guest = Browser::open(&friend, &invite, PHONE);
    // Until then a card may be up, and its own Menu button disappears with it.
    guest.read("takes over from the AI");
    host.button("Start afresh");
    host.screenshot("warm-up");
    guest.tap("Menu");
    guest.tap("Chat");
    guest.type_text(LONG_LINE);
    host.tap("Start afresh");
    guest.read("Starting in");
    guest.screenshot("afresh");
    assert_eq!(host.eval("bitstep.results.at(-1).ending.detail"), "The host ended the warm-up.");

    // The chat line that the countdown interrupted is still there.
    guest.tap("Menu");
    guest.tap("Chat");
    guest.wait_for(&format!("document.querySelector('#card input').value == '{LONG_LINE}'"));
    guest.tap("Send");
    host.read(LONG_LINE);
    host.screenshot("chat-in-play");
    assert_eq!(host.eval("document.getElementById('toast').textContent"), "");

    let _queuer = host.open_tab(&format!("{invite}?watch"));
    host.tap("Menu");
    host.tap("Join the queue");
    host.read("You are next to play.");
}

fn try_again_loses_nothing_and_an_error_ends_by_itself() {
    let mut network = Network::new();
    let [server, home, friend] = [(); 3].map(|()| network.add_machine());
    let mut serving = server.start("serve");
    let mut host =
        Browser::open(&home, &format!("{}/?host&link=relay", serving.first("url")), DESKTOP);
    let mut guest = Browser::open(&friend, &host.read("/r/"), PHONE);
    guest.button("Ready");

    drop(serving);
    guest.read("No connection");
    guest.screenshot("no-connection");
    host.click("Try again");
    host.read("The connection to the room is down");
    std::thread::sleep(Duration::from_secs(1));
    let _serving = server.start("serve");
    guest.tap("Ready");
    host.click("Ready");
    guest.read("Starting in");
}

fn removing_asks_first_and_can_be_undone() {
    let mut network = Network::new();
    let [server, home, friend] = [(); 3].map(|()| network.add_machine());
    let mut serving = server.start("serve");
    let mut host =
        Browser::open(&home, &format!("{}/?host&link=relay", serving.first("url")), PHONE);
    let mut guest = Browser::open(&friend, &host.read("/r/"), PHONE);
    guest.button("Ready");
    for label in ["More", "People", "Guest", "Remove from the room"] {
        host.tap(label);
    }
    host.read("Remove Guest?");
    host.screenshot("remove");
    guest.button("Ready");
    host.tap("Remove them");
    guest.read("Only the host can let you back in");
    guest.screenshot("removed");
    assert_eq!(guest.eval("bitstep.buttons.map(([it]) => it).join()"), "Menu");
    host.tap("Lock it");
    host.tap("Let Guest back in");
    guest.tap("Leave");
    guest.read("The room is locked, so the link will not let you in again");
}
