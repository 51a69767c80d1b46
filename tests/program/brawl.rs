//! Brawl, in macroquad and in Bevy. `cargo xtask long bevy` builds both.

use std::path::PathBuf;

use serde_json::Value;

use crate::browser::DESKTOP;
use crate::rig::{Browser, Display, Machine, Need, Network, Page, Process, tests};

tests! {
    [Need::Time] =>
        bevy_hosts_a_native_guest_and_a_browser_and_all_replays_are_identical,
        a_phone_drops_in_and_plays_with_its_thumbs;
}

fn start(machine: &Machine, example: &str, words: &str) -> Process {
    let folder = std::env::var_os("BITSTEP_EXAMPLES").expect("run `cargo xtask long bevy`");
    Process::start(machine.command(PathBuf::from(folder).join(example)).args(words.split(' ')))
}

fn last_inputs(machine: &Machine, replay: &str) -> Value {
    let exported = start(machine, "brawl", &format!("replay export --json {replay}")).finish();
    exported.stdout.lines().last().unwrap().parse::<Value>().unwrap()["inputs"].take()
}

fn a_phone_drops_in_and_plays_with_its_thumbs() {
    let mut network = Network::new();
    let (host, visitor) = (network.add_machine(), network.add_machine());
    let words = "host --json --headless --seat ai --seat open --frames 1200 --record match.bsr";
    let mut hosting = start(&host, "brawl", words);
    let mut phone = Browser::open(&visitor, &hosting.first("invite"), [740, 360, 2]);
    phone.wait_for(crate::rig::HAS_STARTED);
    phone.touch("touchStart", &[[90.0, 240.0], [680.0, 250.0]]);
    phone.touch("touchMove", &[[170.0, 240.0], [680.0, 250.0]]);
    std::thread::sleep(std::time::Duration::from_secs(3));
    phone.screenshot("brawl-phone");

    hosting.finish().result(0);
    let info = start(&host, "brawl", "replay info --json match.bsr").finish().result(0);
    let seat = info["hand_overs"][0]["seat"].as_u64().unwrap() as usize;
    let input = &last_inputs(&host, "match.bsr")[seat];
    assert_eq!((&input["run"], &input["jump"]), (&1.into(), &true.into()), "{input}");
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
    // With no window manager, nothing gives the window the keyboard focus.
    display.act("search --name bevy-brawl windowfocus --sync");
    display.act("keydown Return");
    browser.screenshot("brawl-against-bevy");

    assert_eq!(guest.finish().result(0)["frames"], 900);
    browser.finish(&visitor);
    assert_eq!(bevy.line(1), "Ended: Finished { departures: [] }");
    let replay = bevy.line(2).replace("Replay: ", "");
    for other in [&native, &visitor] {
        let diff = format!("replay diff --json {replay} {}", other.path("match.bsr").display());
        assert_eq!(start(&host, "brawl", &diff).finish().result(0)["identical"], true);
    }
    assert_eq!(last_inputs(&host, &replay)[0]["fire"], true, "the key should reach the match");
}
