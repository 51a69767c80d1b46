//! Brawl in Bevy, in one match with the macroquad brawl. `cargo xtask long bevy` builds both.

use std::path::PathBuf;

use crate::browser::DESKTOP;
use crate::rig::{Browser, Display, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Time] => bevy_hosts_a_native_guest_and_a_browser_and_all_replays_are_identical;
}

fn start(machine: &Machine, example: &str, words: &str) -> Process {
    let folder = std::env::var_os("BITSTEP_EXAMPLES").expect("run `cargo xtask long bevy`");
    Process::start(machine.command(PathBuf::from(folder).join(example)).args(words.split(' ')))
}

fn bevy_hosts_a_native_guest_and_a_browser_and_all_replays_are_identical() {
    let mut network = Network::new();
    let display = Display::with_room_beside();
    let host = network.add_machine().with_display(&display);
    let (native, visitor) = (network.add_machine(), network.add_machine());
    let mut server = start(&native, "brawl", "serve --json");

    let config = r#"{"players":3,"max_frames":900}"#;
    let mut bevy = start(&host, "bevy-brawl", &format!("host {} {config}", server.first("url")));
    let invite = bevy.line(0).replace("Invite: ", "");
    let joining = format!("join {invite} --json --headless --seat ai --record match.bsr");
    let guest = start(&native, "brawl", &joining);
    let mut browser = Browser::open(&visitor, &invite, DESKTOP);
    browser.click("Ready");
    browser.wait_for(crate::rig::HAS_STARTED);
    display.act("mousemove 100 100 keydown Enter");
    browser.screenshot("brawl-against-bevy");

    assert_eq!(guest.finish().result(0)["frames"], 900);
    browser.finish(&visitor);
    assert_eq!(bevy.line(1), "Ended: Finished { departures: [] }");
    let replay = bevy.line(2).replace("Replay: ", "");
    for other in [&native, &visitor] {
        let diff = format!("replay diff --json {replay} {}", other.path("match.bsr").display());
        assert_eq!(start(&host, "brawl", &diff).finish().result(0)["identical"], true);
    }
    let exported = start(&host, "brawl", &format!("replay export --json {replay}")).finish();
    let last: serde_json::Value = exported.stdout.lines().last().unwrap().parse().unwrap();
    assert_eq!(last["inputs"][0]["fire"], true, "the key should reach the match");
}
