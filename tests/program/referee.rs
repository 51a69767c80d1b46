//! Refereed matches between real programs.

use std::time::Duration;

use serde_json::Value;

use crate::browser::DESKTOP;
use crate::rig::{Browser, HAS_STARTED, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Namespaces] =>
        a_frozen_guest_stalls_nobody_and_ends_with_the_same_replay,
        the_match_outlives_a_host_that_is_killed_with_its_server,
        a_neutral_host_plays_match_after_match_and_prints_each_result;
    [Need::Browser, Need::Namespaces] =>
        a_browser_referees_and_shows_who_is_played_by_the_ai;
}

const FLAGS: &str = "--headless --record match.bsr";

/// A host and two guests, two seconds into a match of tanks.
fn three_under_way(flags: &str) -> (Network, [Machine; 3], [Process; 3]) {
    let mut network = Network::new();
    let machines = [(); 3].map(|()| network.add_machine());
    machines[0].write("three.toml", "format = '3x2'");
    let hosting = format!("host tanks --config three.toml --name Ann {FLAGS} {flags}");
    let mut host = machines[0].start(&hosting);
    let invite = host.first("invite");
    let [first, second] = [(1, "Bob"), (2, "Cy")].map(|(index, name)| {
        machines[index].start(&format!("join {invite} --name {name} {FLAGS}"))
    });
    machines[1].wait_for_frames("match.bsr", 120);
    (network, machines, [host, first, second])
}

fn late_inputs(result: &Value) -> Vec<u64> {
    result["late_inputs"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).collect()
}

fn a_frozen_guest_stalls_nobody_and_ends_with_the_same_replay() {
    let (_network, machines, programs) = three_under_way("--frames 720");
    programs[2].signal("STOP");
    // Among equals, the others would wait here for the frozen one.
    machines[1].wait_for_frames("match.bsr", 480);
    programs[2].signal("CONT");
    let results = programs.map(|program| program.finish().result(0));
    let late = late_inputs(&results[0]);
    assert!(late.iter().any(|count| *count > 200), "{late:?}");
    for (result, machine) in results.iter().zip(&machines).skip(1) {
        assert_eq!((late_inputs(result), &result["referee"]), (late.clone(), &"Ann".into()));
        assert_eq!(machines[0].assert_same_match(machine)["frames"], 720);
    }
}

fn the_match_outlives_a_host_that_is_killed_with_its_server() {
    let (_network, machines, [host, first, second]) =
        three_under_way("--frames 720 --rejoin-time 5");
    host.signal("KILL");
    for guest in [first, second] {
        let finished = guest.finish();
        finished.assert_says("The connection to Ann was lost");
        let result = finished.result(1);
        assert_eq!((&result["frames"], &result["link"]), (&720.into(), &"webrtc".into()));
        assert!(result["referee"] == "Bob" || result["referee"] == "Cy", "{result}");
    }
    machines[1].assert_same_match(&machines[2]);
}

fn a_neutral_host_plays_match_after_match_and_prints_each_result() {
    let club = Machine::here();
    let mut host = club.start(
        "host --headless --listen 127.0.0.1:0 --seat remote --seat remote --frames 90 --matches 2 --link relay",
    );
    let invite = host.first("invite");
    for number in 1..=2 {
        let machines = [Machine::here(), Machine::here()];
        let guests =
            machines.each_ref().map(|it| it.start(&format!("join {invite} --link relay {FLAGS}")));
        let results = guests.map(|guest| guest.finish().result(0));
        let printed = host.json_line(number);
        assert_eq!((&printed["referee"], &printed["frames"]), (&"The host".into(), &90.into()));
        assert!(results.iter().all(|result| result["digest"] == printed["digest"]));
    }
    assert_eq!(host.finish().objects().len(), 3);
}

fn a_browser_referees_and_shows_who_is_played_by_the_ai() {
    let mut network = Network::new();
    let [server, host, first, second] = [(); 4].map(|()| network.add_machine());
    let mut serving = server.start("serve");
    let mut browser = Browser::open(
        &host,
        &format!("{}/?host&game=tanks&frames=900", serving.first("url")),
        DESKTOP,
    );
    let invite = browser.read("/r/");
    let guests =
        [(&first, "Bob --seat ai"), (&second, "Cy --seat ai --seat ai --seat ai --seat ai")]
            .map(|(machine, who)| machine.start(&format!("join {invite} {FLAGS} --name {who}")));
    browser.click("Ready");
    browser.wait_for(HAS_STARTED);
    first.wait_for_frames("match.bsr", 60);
    guests[0].signal("STOP");
    browser.read("The AI plays for Bob");
    browser.screenshot("stand-in");
    guests[0].signal("CONT");
    browser.hide_for(Duration::from_secs(3));

    let digest = browser.finish(&host)["digest"].take();
    for guest in guests {
        assert_eq!(guest.finish().result(0)["digest"], digest);
    }
    first.assert_same_match(&second);
}
