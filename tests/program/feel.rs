//! Prints the figures of "How it feels" in `docs/performance.md`, and shows each game at each size.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::browser::DESKTOP;
use crate::rig::{Browser, Display, HAS_STARTED, Machine, Need, Network, Page, tests};

tests! {
    [Need::Time, Need::Browser, Need::Namespaces] =>
        a_move_is_shown_in_the_next_frame,
        each_game_is_drawn_at_each_size;
    [Need::Time, Need::Xvfb] => a_window_shows_each_move;
}

const PROBE: &str = include_str!("feel.js");

fn take(browser: &mut Browser, name: &str) -> String {
    browser.eval(&format!("feel.take('{name}')")).as_str().unwrap().to_owned()
}

fn a_move_is_shown_in_the_next_frame() {
    let mut network = Network::new();
    let [host, guest] = [(); 2].map(|()| network.add_machine());
    let mut hosting = host.start("host --headless --seat idle --link relay");
    let mut browser = Browser::open(&guest, "about:blank", DESKTOP);
    let slow = json!({"offline": false, "latency": 40, "downloadThroughput": 625_000, "uploadThroughput": 125_000});
    browser.call("Network.enable", json!({}));
    browser.call("Network.emulateNetworkConditions", slow);
    let (invite, start) = (hosting.first("invite"), Instant::now());
    browser.go_to(&invite);
    browser.button("Ready");
    println!("from the link to the lobby, at 5 Mbit/s: {:.1?}", start.elapsed());
    browser.click("Ready");
    browser.wait_for(HAS_STARTED);

    browser.eval(PROBE);
    let [x, y] = [f64::from(DESKTOP[0]) / 2.0, f64::from(DESKTOP[1]) * 0.78];
    for step in 0..40 {
        browser.move_mouse([x + if step % 2 == 0 { 30.0 } else { 52.0 }, y]);
        sleep(Duration::from_millis(207));
    }
    let frames = take(&mut browser, "framesToShow");
    println!("frames until a move is shown: {frames}");
    println!("ms from its event to the end of that frame: {}", take(&mut browser, "millisToShow"));
    println!("ms from a frame's start to its packet: {}", take(&mut browser, "millisToSend"));
    assert!(frames.starts_with("median 1.0"));
}

/// Xvfb shows a frame as soon as it is drawn. The mallet jumps between two places, and the test
/// watches a pixel that only one of them covers.
fn a_window_shows_each_move() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    let _window = machine.start("play --seat human --seat idle --record match.bsr");
    machine.wait_for_frames("match.bsr", 60);
    let (server, screen) = x11rb::connect(Some(&display.name)).unwrap();
    let root = server.setup().roots[screen].root;
    let is_mallet_at = |x| {
        let pixel = server.get_image(ImageFormat::Z_PIXMAP, root, x, 547, 1, 1, !0).unwrap();
        let pixel = pixel.reply().unwrap().data;
        pixel[0].abs_diff(pixel[2]) > 45
    };
    let mut times: Vec<_> = [510, 532]
        .into_iter()
        .cycle()
        .take(60)
        .map(|x| {
            sleep(Duration::from_millis(107));
            let start = Instant::now();
            server.warp_pointer(x11rb::NONE, root, 0, 0, 0, 0, x, 547).unwrap();
            while !is_mallet_at(x) {
                assert!(start.elapsed() < Duration::from_secs(5), "the mallet never came");
                sleep(Duration::from_micros(200));
            }
            start.elapsed()
        })
        .collect();
    times.sort();
    println!(
        "from a move to its picture: median {:.1?}, from {:.1?} to {:.1?}",
        times[30], times[3], times[56]
    );
    assert!(times[30] > Duration::from_millis(1), "the pixel did not tell the two places apart");
}

fn each_game_is_drawn_at_each_size() {
    let mut network = Network::new();
    let machine = network.add_machine();
    let mut serving = machine.start("serve");
    let url = serving.first("url");
    let mut browser = Browser::open(&machine, "about:blank", [1280, 720, 1]);
    for game in ["menu", "hockey", "doubles", "saucers", "tanks", "pursuit"] {
        browser.go_to(&if game == "menu" {
            url.clone()
        } else {
            format!("{url}/?play&game={game}")
        });
        browser.wait_for(if game == "menu" { "bitstep.buttons.length > 0" } else { HAS_STARTED });
        browser.eval(PROBE);
        sleep(Duration::from_secs(if ["saucers", "tanks"].contains(&game) { 12 } else { 3 }));
        for size in [[360, 700], [700, 340], [1280, 720]] {
            browser.resize(size);
            take(&mut browser, "work");
            sleep(Duration::from_secs(2));
            let work = take(&mut browser, "work");
            println!("{game} at {size:?}, ms of a frame's script: {work}");
            assert_ne!(work, "none");
            browser.screenshot(&format!("{game}-{}", size[0]));
        }
    }
}
