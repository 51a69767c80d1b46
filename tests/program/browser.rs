//! The web client, in real Chromium.

use std::time::Duration;

use serde_json::{Value, json};

use crate::rig::{Browser, HAS_STARTED, Machine, Need, Network, Page, tests};
use crate::window::assert_near;

tests! {
    [Need::Browser, Need::Namespaces] =>
        a_hidden_tab_plays_on_against_a_native_host_over_webrtc,
        a_key_and_a_pads_button_are_bound_in_settings_and_outlast_a_reload,
        a_phone_plays_a_browser_by_touch,
        a_phone_plays_tanks_and_pursuit,
        a_reloaded_tab_is_back_in_its_seat,
        the_page_finds_the_same_bits_and_shows_a_dropped_replay,
        two_fingers_steer_two_mallets_and_a_pad_can_be_plugged_in;
}

/// Small, since the pixels are drawn in software.
pub const DESKTOP: [u32; 3] = [480, 360, 1];
pub const PHONE: [u32; 3] = [240, 420, 3];

fn two_machines() -> (Network, Machine, Machine) {
    let mut network = Network::new();
    let (first, second) = (network.add_machine(), network.add_machine());
    (network, first, second)
}

fn mallet(frame: &Value, seat: usize) -> &Value {
    &frame["state"]["mallets"][seat]["position"]
}

fn a_hidden_tab_plays_on_against_a_native_host_over_webrtc() {
    let (_network, host, guest) = two_machines();
    // A tab that fell silent for long would lose its seat.
    let mut hosting = host.start("host --headless --seat idle --name <b>Юля</b> --frames 900 --rejoin-time 6 --record match.bsr");
    let mut browser = Browser::open(&guest, &hosting.first("invite"), DESKTOP);
    assert_eq!(browser.read("Юля"), "<b>Юля</b>");
    browser.click("Ready");
    browser.wait_for(HAS_STARTED);
    browser.move_mouse([278.0, 266.5]);
    browser.draw();
    browser.hide_for(Duration::from_secs(10));

    browser.read("All machines agreed on every frame.");
    browser.click("Details");
    let proof = browser.read("Digest");
    browser.click("Back");
    for result in [browser.finish(&guest), hosting.finish().result(0)] {
        assert!(proof.ends_with(result["digest"].as_str().unwrap()), "{proof}");
        assert_eq!(
            (&result["link"], &result["frames"]),
            (&"webrtc".into(), &900.into()),
            "{result}"
        );
    }
    // Drop the friend's replay on the result card.
    browser.drop_files(&host, &["match.bsr"]);
    browser.read("Identical for all 900 frames");
    browser.click("More");
    let digest = host.assert_same_match(&guest)["digest"].take();
    browser.read(&format!("Digest {}", digest.as_str().unwrap()));
    assert_near(
        mallet(host.run("replay export match.bsr").objects().last().unwrap(), 1),
        [-0.26, 0.74],
    );
}

fn a_phone_plays_a_browser_by_touch() {
    let (_network, server, host) = two_machines();
    // Browsers find each other by mDNS names, which do not cross the router.
    let guest = host.neighbour();
    let mut serving = server.start("serve");
    let mut desktop =
        Browser::open(&host, &format!("{}/?host&frames=360", serving.first("url")), DESKTOP);
    let mut phone = Browser::open(&guest, &desktop.read("/r/"), PHONE);
    phone.tap("Ready");
    desktop.read("Guest");
    desktop.click("Ready");
    phone.wait_for(HAS_STARTED);
    phone.touch("touchStart", &[[168.0, 347.0]]);

    phone.wait_for("bitstep.results.length > 0");
    phone.touch("touchEnd", &[]);
    for result in [desktop.finish(&host), phone.finish(&guest)] {
        assert_eq!(
            (&result["link"], &result["frames"]),
            (&"webrtc".into(), &360.into()),
            "{result}"
        );
    }
    host.assert_same_match(&guest);
    // 40 pixels ahead of the finger.
    assert_near(
        mallet(host.run("replay export match.bsr").objects().last().unwrap(), 1),
        [-0.30, 0.64],
    );
}

fn a_key_and_a_pads_button_are_bound_in_settings_and_outlast_a_reload() {
    let mut network = Network::new();
    let machine = network.add_lone_machine();
    let mut serving = machine.start("serve --listen 127.0.0.1:0");
    let mut browser = Browser::open(&machine, &serving.first("url"), DESKTOP);
    for label in ["Settings", "Controls", "Move up"] {
        browser.click(label);
    }
    for kind in ["keyDown", "keyUp"] {
        browser.call("Input.dispatchKeyEvent", json!({"type": kind, "key": "a", "code": "KeyA"}));
    }
    browser.button("Move up\nA");
    browser.screenshot("controls");
    browser.click("Keys");
    browser.button("Move left\nUp");
    browser.click("Second keys");
    browser.click("Move down");
    browser.eval("navigator.getGamepads = () => [{connected: true, axes: [], buttons: [{value: 0}, {value: 1}]}]");
    browser.button("Move down\neast");

    browser.reload();
    browser.click("Play");
    browser.read("A, Left, Down and Right");
}

fn a_reloaded_tab_is_back_in_its_seat() {
    let (_network, host, guest) = two_machines();
    let mut hosting = host.start("host --headless --frames 360 --record match.bsr");
    let mut browser =
        Browser::open(&guest, &format!("{}?seat=ai", hosting.first("invite")), DESKTOP);
    host.wait_for_frames("match.bsr", 120);
    browser.call("Page.reload", json!({}));

    assert_eq!(hosting.finish().result(0)["frames"], 360);
    browser.finish(&guest);
    host.assert_same_match(&guest);
}

fn the_page_finds_the_same_bits_and_shows_a_dropped_replay() {
    let (_network, server, visitor) = two_machines();
    let mut serving = server.start("serve");
    let url = serving.first("url");
    let mut browser = Browser::open(&visitor, &url, DESKTOP);
    browser.button("Replays");
    let sent = browser
        .eval("performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)");
    assert!(
        (200_000..1_600_000).contains(&sent.as_u64().unwrap()),
        "{sent} bytes came over the wire"
    );

    browser.go_to(&format!("{url}/determinism"));
    let report = browser.wait_for("bitstep.report");
    assert_eq!((&report["ok"], &report["platform"]), (&true.into(), &"wasm32-web".into()));
    visitor.write("report.json", report.to_string());
    assert_eq!(
        visitor.run("determinism --against report.json").result(0)["digest"],
        report["digest"]
    );

    visitor.run("play saucers --headless --frames 90 --record гонка.bsr").result(0);
    browser.call("Page.navigate", json!({"url": url}));
    browser.button("Replays");
    browser.drop_files(&visitor, &["гонка.bsr"]);
    browser.read("frame 90 ");
    browser.click("More");
    browser.read("гонка.bsr");
}

fn two_fingers_steer_two_mallets_and_a_pad_can_be_plugged_in() {
    let (_network, server, visitor) = two_machines();
    let mut serving = server.start("serve");
    let mut browser = Browser::open(&visitor, &serving.first("url"), [240, 420, 2]);
    browser.tap("Two players");
    browser.read("a finger on your own half");
    browser.tap("Start");
    browser.wait_for(HAS_STARTED);
    browser.touch("touchStart", &[[168.0, 347.0], [72.0, 65.5]]);
    let play_for_three_seconds = |browser: &mut Browser| {
        (0..30).for_each(|_| {
            browser.draw();
            std::thread::sleep(Duration::from_millis(100));
        })
    };
    play_for_three_seconds(&mut browser);
    browser.touch("touchEnd", &[]);
    browser.eval(
        "navigator.getGamepads = () => [null, {connected: true, axes: [1, 0.05], buttons: []}]",
    );
    play_for_three_seconds(&mut browser);
    browser.tap("Pause");
    browser.tap("Leave");
    browser.read("Leave the match?");
    browser.tap("Leave");
    browser.tap("Replays");
    browser.tap("Player 1");
    browser.tap("More");
    browser.finish(&visitor);

    let frames = visitor.run("replay export match.bsr").objects();
    let is_touched = |frame: &&Value| !frame["inputs"][0]["target"].is_null();
    let touched = frames.iter().rfind(is_touched).unwrap();
    assert_near(mallet(touched, 0), [0.30, -0.64]);
    assert_near(mallet(touched, 1), [-0.30, 0.62]);
    assert!(mallet(frames.last().unwrap(), 1)[0].as_f64().unwrap() > 0.4, "the pad did not steer");
}

fn a_phone_plays_tanks_and_pursuit() {
    let (_network, server, visitor) = two_machines();
    let mut serving = server.start("serve");
    let url = serving.first("url");
    let last_order_under = |finger| {
        let mut browser =
            Browser::open(&visitor, &format!("{url}/?play&game=tanks&frames=90"), [240, 420, 1]);
        browser.wait_for(HAS_STARTED);
        browser.touch("touchStart", &[finger]);
        browser.wait_for("bitstep.results.find(it => it.checksum)");
        browser.touch("touchEnd", &[]);
        browser.finish(&visitor);
        visitor.run("replay export match.bsr").result(0)["inputs"][0]["tanks"][0].take()
    };
    let drives = |order: &Value| ["left", "right"].iter().any(|track| order[track] != 0);
    let order = last_order_under([120.0, 200.0]);
    assert!(drives(&order), "a finger on the ground did not drive: {order}");
    let order = last_order_under([120.0, 100.0]);
    assert!(
        !drives(&order) && order["fire"] == "premium_preferred",
        "a finger held on the rival: {order}"
    );

    let pursuit = format!("{url}/?play&game=pursuit&seat=ai:exact&seat=ai:exact");
    let mut browser = Browser::open(&visitor, &pursuit, [240, 420, 1]);
    let result = browser.wait_for("bitstep.results.find(it => it.game == 'pursuit')");
    let native = visitor.run("play pursuit --headless --seat ai:exact --seat ai:exact").result(0);
    assert_eq!((&result["checksum"], &result["winner"]), (&native["checksum"], &0.into()));
}
