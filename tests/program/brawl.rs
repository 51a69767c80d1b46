//! Brawl, in macroquad and in Bevy. `cargo xtask long bevy` builds both.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use crate::browser::DESKTOP;
use crate::rig::{Browser, Display, Machine, Need, Network, Page, Process, tests, wait_until};

tests! {
    [Need::Time] =>
        bevy_hosts_a_native_guest_and_a_browser_and_all_replays_are_identical,
        bevy_in_a_browser_plays_native_bevy_as_guest_and_as_host,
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
    std::thread::sleep(Duration::from_secs(3));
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

    let result = guest.finish().result(0);
    assert_eq!((&result["frames"], &result["referee"]), (&900.into(), &"Bevy".into()));
    browser.finish(&visitor);
    assert_eq!(bevy.line(1), "Ended: Finished { departures: [] }");
    let replay = bevy.line(2).replace("Replay: ", "");
    for other in [&native, &visitor] {
        let diff = format!("replay diff --json {replay} {}", other.path("match.bsr").display());
        assert_eq!(start(&host, "brawl", &diff).finish().result(0)["identical"], true);
    }
    assert_eq!(last_inputs(&host, &replay)[0]["fire"], true, "the key should reach the match");
}

fn bevy_in_a_browser_plays_native_bevy_as_guest_and_as_host() {
    const PAGE: &str = "http://127.0.0.1:8000/";
    const CONFIG: &str = r#"{"players":2,"max_frames":1800}"#;
    const KEEP_LINES: &str = "lines = []; console.log = (line) => lines.push(line)";
    for is_host in [false, true] {
        let (mut network, display) = (Network::new(), Display::with_room_beside());
        let (native, visitor) =
            (network.add_machine().with_display(&display), network.add_machine());
        let mut server = start(&native, "brawl", "serve --json");
        visitor.write("host.py", include_str!("rig/static_host.py"));
        let folder = std::env::var_os("BITSTEP_BEVY_PAGE").expect("run `cargo xtask long bevy`");
        let mut files = visitor.command("python3");
        let mut files = Process::start(files.arg(visitor.path("host.py")).current_dir(folder));
        files.line(0);

        let mut browser = Browser::open(&visitor, "about:blank", [480, 300, 1]);
        browser.call("Page.enable", json!({}));
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": KEEP_LINES}));
        browser.go_to(&format!("{PAGE}?host=::"));
        browser.wait_for("document.body.innerText.startsWith('The game cannot start')");
        let server = server.first("url");
        let mut bevy = if is_host {
            browser.go_to(&format!("{PAGE}?host={server}&config={CONFIG}"));
            let link = browser.wait_for("location.hash && location.href || null");
            start(&native, "bevy-brawl", &format!("join {}", link.as_str().unwrap()))
        } else {
            let mut bevy = start(&native, "bevy-brawl", &format!("host {server} {CONFIG}"));
            browser.go_to(&format!("{PAGE}#{}", bevy.line(0).replace("Invite: ", "")));
            bevy
        };
        let replay =
            wait_until("the match", || native.path("brawl/replays").read_dir().ok()?.next());
        let replay = replay.unwrap().path().display().to_string();
        let frames = || {
            let info = start(&native, "brawl", &format!("replay info --json {replay}")).finish();
            info.objects().last()?["frames"].as_u64()
        };
        wait_until("play", || frames().filter(|frames| *frames > 120));
        browser.screenshot("bevy-page");
        let before = frames().unwrap();
        browser.hide_for(Duration::from_secs(5));
        assert!(frames().unwrap() > before + 200, "the hidden tab held the match up");
        browser.draw();
        browser.draw();
        browser.eval("isOldPage = true");
        browser.call("Page.reload", json!({}));

        assert_eq!(bevy.line(1), "Ended: Finished { departures: [] }");
        let name = "!globalThis.isOldPage && lines.find(it => it.startsWith('Replay: ')).slice(8)";
        let bytes = browser.wait_for(&format!("[...bitstep.replayBytes({name}, 0)]"));
        let bytes: Vec<u8> = serde_json::from_value(bytes).unwrap();
        std::fs::write(native.path("page.bsr"), bytes).unwrap();
        let diff = start(&native, "brawl", &format!("replay diff --json {replay} page.bsr"));
        let diff = diff.finish().result(0);
        assert_eq!((&diff["first_frame"], &diff["frames"]), (&0.into(), &1800.into()));
    }
}
