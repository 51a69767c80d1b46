//! The web client in Firefox and in WebKit. `cargo xtask long browsers` installs them and runs these.

use serde_json::Value;

use crate::browser::DESKTOP;
use crate::rig::{Browser, DrivenBrowser, Engine, Machine, Need, Network, Page, tests, wait_until};

tests! {
    [Need::Browser, Need::Namespaces, Need::Xvfb, Need::Time] =>
        firefox_computes_the_same_bits,
        firefox_plays_the_native_program,
        firefox_plays_chromium,
        firefox_stores_and_opens_replays,
        webkit_computes_the_same_bits,
        webkit_plays_the_native_program,
        webkit_plays_chromium,
        webkit_stores_and_opens_replays;
}

fn firefox_computes_the_same_bits() {
    computes_the_same_bits(Engine::Firefox);
}

fn webkit_computes_the_same_bits() {
    computes_the_same_bits(Engine::WebKit);
}

fn firefox_plays_the_native_program() {
    plays_the_native_program(Engine::Firefox);
}

fn webkit_plays_the_native_program() {
    plays_the_native_program(Engine::WebKit);
}

fn firefox_plays_chromium() {
    plays_chromium(Engine::Firefox);
}

fn webkit_plays_chromium() {
    plays_chromium(Engine::WebKit);
}

fn firefox_stores_and_opens_replays() {
    stores_and_opens_replays(Engine::Firefox);
}

fn webkit_stores_and_opens_replays() {
    stores_and_opens_replays(Engine::WebKit);
}

/// A machine for the server, and a browser on another.
fn set_up(engine: Engine) -> (Network, Machine, DrivenBrowser) {
    let mut network = Network::new();
    let (server, visitor) = (network.add_machine(), network.add_machine());
    (network, server, DrivenBrowser::open(engine, &visitor))
}

/// Debian builds WebKit without WebRTC.
fn expected_link(engine: Engine, browser: &mut DrivenBrowser) -> &'static str {
    let has_webrtc = browser.eval("'RTCPeerConnection' in window") == true;
    assert!(has_webrtc || engine == Engine::WebKit);
    if has_webrtc { "webrtc" } else { "relay" }
}

/// Waits for a match to end, and saves its replay as `match.bsr` with the page's own button.
fn download_replay(browser: &mut DrivenBrowser) -> Value {
    let result = browser.wait_for("bitstep.results.find(it => it.checksum)");
    browser.click("Download");
    let download = browser.machine.path(result["replay"].as_str().unwrap());
    wait_until("the download", || download.metadata().ok().filter(|file| file.len() > 0));
    std::fs::rename(download, browser.machine.path("match.bsr")).unwrap();
    result
}

fn computes_the_same_bits(engine: Engine) {
    let (_network, server, mut browser) = set_up(engine);
    let mut serving = server.start("serve");
    browser.go_to(&format!("{}/determinism", serving.first("url")));
    let report = browser.wait_for("bitstep.report");
    assert_eq!(report["ok"], true);
    assert_eq!(server.run("determinism").result(0)["digest"], report["digest"]);
}

fn plays_the_native_program(engine: Engine) {
    let (_network, host, mut browser) = set_up(engine);
    let mut hosting = host.start("host --headless --frames 900 --record match.bsr");
    let invite = format!("{}?seat=ai", hosting.first("invite"));
    browser.go_to(&invite);
    // Only the browser's stored token gets it back into its seat.
    host.wait_for_frames("match.bsr", 120);
    browser.go_to(&invite);

    let results = [download_replay(&mut browser), hosting.finish().result(0)];
    let link = expected_link(engine, &mut browser);
    for result in results {
        assert_eq!((&result["link"], &result["frames"]), (&link.into(), &900.into()), "{result}");
    }
    host.assert_same_match(&browser.machine);
}

fn plays_chromium(engine: Engine) {
    let (_network, server, mut host) = set_up(engine);
    let mut serving = server.start("serve");
    host.go_to(&format!("{}/?host&frames=600", serving.first("url")));
    // Browsers find each other by mDNS names, which do not cross the router.
    let guest = host.machine.neighbour();
    let mut chromium = Browser::open(&guest, &format!("{}?seat=ai", host.read("/r/")), DESKTOP);
    host.wait_for("!bitstep.texts.includes('A free seat')");
    host.click("Ready");

    let results = [download_replay(&mut host), chromium.finish(&guest)];
    let link = expected_link(engine, &mut host);
    for result in results {
        assert_eq!((&result["link"], &result["frames"]), (&link.into(), &600.into()), "{result}");
    }
    guest.assert_same_match(&host.machine);
}

fn stores_and_opens_replays(engine: Engine) {
    let (_network, server, mut browser) = set_up(engine);
    let mut serving = server.start("serve");
    let url = serving.first("url");
    browser.go_to(&format!("{url}/?play&frames=60"));
    browser.button("Download");
    browser.click("Menu");
    browser.click("Settings");
    let volume = browser.read("%");
    browser.click("−");
    let lower_volume = browser.read("%");
    assert_ne!(lower_volume, volume);

    browser.go_to(&url);
    browser.click("Settings");
    assert_eq!(browser.read("%"), lower_volume);
    browser.click("Back");
    browser.click("Replays");
    browser.button("hockey: ");

    browser.machine.run("play saucers --headless --frames 90 --record race.bsr").result(0);
    browser.pick_file("Open a file", "race.bsr");
    browser.read("frame 90 ");
}
