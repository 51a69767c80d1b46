//! Public rooms, on both servers.

use std::collections::BTreeMap;

use crate::browser::{DESKTOP, PHONE};
use crate::rig::{Browser, HAS_STARTED, Machine, Need, Network, Page, Process, tests};
use crate::worker::{WORKER, start_worker};

tests! {
    [Need::Namespaces, Need::Workerd] =>
        those_who_search_at_once_meet_in_pairs_and_show_no_address,
        a_link_is_direct_only_if_both_allow_it,
        a_search_passes_over_a_frozen_host_and_other_games;
    [Need::Browser, Need::Namespaces, Need::Workerd] =>
        two_browsers_meet_from_the_menu;
    [Need::Unix] => a_search_says_what_is_wrong;
}

const FLAGS: &str = "--headless --record match.bsr --frames 90";

/// Runs a test with the address of `serve`, and then of the Worker.
fn on_both(test: fn(&mut Network, &str)) {
    type Start = fn(&Machine) -> (Process, String);
    let starts: [Start; 2] = [
        |machine| {
            let mut server = machine.start("serve");
            let url = server.first("url");
            (server, url)
        },
        |machine| (start_worker(machine), WORKER.to_owned()),
    ];
    for start in starts {
        let mut network = Network::new();
        let machine = network.add_machine();
        let (_server, url) = start(&machine);
        test(&mut network, &url);
    }
}

fn those_who_search_at_once_meet_in_pairs_and_show_no_address() {
    on_both(|network, url| {
        let machines = [(); 6].map(|()| network.add_machine());
        network.filter("meta l4proto udp counter");
        let seekers =
            machines.each_ref().map(|it| it.start(&format!("find --server {url} {FLAGS}")));
        let mut pairs = BTreeMap::<String, usize>::new();
        for result in seekers.map(|it| it.finish().result(0)) {
            assert_eq!((&result["frames"], &result["link"]), (&90.into(), &"relay".into()));
            *pairs.entry(result["digest"].to_string()).or_default() += 1;
        }
        assert_eq!(Vec::from_iter(pairs.into_values()), [2, 2, 2]);
        assert_eq!(network.counters(), [0]);
    });
}

fn a_link_is_direct_only_if_both_allow_it() {
    on_both(|network, url| {
        for (allowed, link) in [("", "relay"), (" --direct", "webrtc")] {
            let machines = [(); 2].map(|()| network.add_machine());
            let mut host =
                machines[0].start(&format!("host --public --direct --server {url} {FLAGS}"));
            // A guest who comes by the link may meet strangers too.
            let joining =
                format!("join {} --headless --record match.bsr{allowed}", host.first("invite"));
            assert_eq!(machines[1].run(&joining).result(0)["link"], link);
            host.finish().result(0);
            machines[0].assert_same_match(&machines[1]);
        }
    });
}

fn a_search_passes_over_a_frozen_host_and_other_games() {
    on_both(|network, url| {
        let machine = network.add_machine();
        let hosts =
            ["--public --name Frozen", "tanks --public", "--name Private", "--public --name Ann"];
        let hosts = hosts.map(|flags| {
            let mut host =
                machine.start(&format!("host {flags} --server {url} --headless --frames 90"));
            host.first("invite");
            std::thread::sleep(std::time::Duration::from_millis(300));
            host
        });
        hosts[0].signal("STOP");
        let found =
            network.add_machine().run(&format!("find --server {url} --headless --name Bob"));
        assert_eq!(found.result(0)["names"], serde_json::json!(["Ann", "Bob"]));
    });
}

fn two_browsers_meet_from_the_menu() {
    let mut network = Network::new();
    let machines = [(); 3].map(|()| network.add_machine());
    let _worker = start_worker(&machines[0]);
    let mut first = Browser::open(&machines[1], WORKER, PHONE);
    first.screenshots_on_small_phones("menu-with-find");
    first.click("Find an opponent");
    first.read("Nobody is waiting");
    first.click("Play now");
    first.wait_for(HAS_STARTED);
    first.screenshot("awaiting-a-stranger");

    let mut second = Browser::open(&machines[2], WORKER, DESKTOP);
    second.click("Find an opponent");
    second.button("1 of 2 free");
    second.screenshot("public-rooms");
    second.click("Play now");
    first.read("Starting in");
    second.wait_for(HAS_STARTED);
    second.click("Menu");
    second.click("More");
    second.screenshot("public-room-more");
    second.click("Allow a direct link");
    second.click("Back");
}

fn a_search_says_what_is_wrong() {
    let machine = Machine::here();
    for (words, status, advice) in [
        ("find --headless", 2, "--server"),
        ("host --public --headless", 2, "--server"),
        ("find --headless --server 127.0.0.1:9 --seat remote --seat remote", 2, "host --public"),
        ("find --headless --server 127.0.0.1:9 --link webrtc", 2, "--direct"),
        ("find --headless --server 127.0.0.1:9", 1, "cannot reach the server"),
    ] {
        let finished = machine.run(words);
        assert_eq!(finished.status, Some(status));
        finished.assert_says(advice);
    }
}
