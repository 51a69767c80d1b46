//! Clips, by the command and in the viewer, as ffmpeg reads them.

use std::time::Duration;

use serde_json::Value;

use crate::browser::DESKTOP;
use crate::rig::{Browser, Display, Machine, Need, Network, Page, tests, wait_until};

tests! {
    [] => what_cannot_be_clipped_is_explained;
    [Need::Xvfb, Need::Ffmpeg] => a_highlight_becomes_a_small_gif_and_a_video, the_winning_goal_is_shown_and_held;
    [Need::Browser, Need::Namespaces, Need::Ffmpeg, Need::Time] => the_page_makes_a_gif_and_a_video;
}

fn record(machine: &Machine) {
    machine.run("play --headless --seed 1 --record a.bsr").result(0);
}

/// Returns a clip's codec, size and number of pictures.
fn probe(machine: &Machine, name: &str) -> (String, [u64; 2], u32) {
    let json =
        machine.shell(&format!("ffprobe -v error -count_frames -show_streams -of json {name}"));
    let stream = serde_json::from_str::<Value>(&json).unwrap()["streams"][0].take();
    let size = ["width", "height"].map(|key| stream[key].as_u64().unwrap());
    let pictures = stream["nb_read_frames"].as_str().unwrap().parse().unwrap();
    (stream["codec_name"].as_str().unwrap().to_owned(), size, pictures)
}

/// The right way up, the blue mallet is in the lower half and the red one in the upper. Both move.
fn assert_shows_hockey(machine: &Machine, name: &str) {
    machine
        .shell(&format!("ffmpeg -v error -y -i {name} -s 160x120 -f rawvideo -pix_fmt rgb24 raw"));
    let raw = std::fs::read(machine.path("raw")).unwrap();
    let pictures: Vec<_> = raw.chunks(160 * 120 * 3).collect();
    let (first, last) = (pictures[0], pictures[pictures.len() - 1]);
    let count =
        |half: &[u8], is_it: fn(&[u8]) -> bool| half.chunks(3).filter(|it| is_it(it)).count();
    let is_red: fn(&[u8]) -> bool = |it| it[0] > 180 && it[2] < 110;
    let is_blue: fn(&[u8]) -> bool = |it| it[0] < 100 && it[2] > 200;
    let (upper, lower) = first.split_at(first.len() / 2);
    assert!(count(upper, is_red) > count(lower, is_red), "{name}");
    assert!(count(lower, is_blue) > count(upper, is_blue), "{name}");
    assert!(
        first.iter().zip(last).filter(|(a, b)| a.abs_diff(**b) > 60).count() > 20,
        "{name} stands still"
    );
}

fn what_cannot_be_clipped_is_explained() {
    let machine = Machine::here();
    record(&machine);
    machine.write("taken.gif", "mine");
    for (flags, words) in [
        ("--out a.avi", "must end in .gif or .mp4"),
        ("--out a.gif --to 999999", "frame 999999 is past the end"),
        ("--out a.gif --from 50 --to 20", "must start before it ends"),
        ("--out a.gif --highlight 0", "there is no highlight 0"),
        ("--out a.gif --highlight 99", "there is no highlight 99"),
        ("--out taken.gif --highlight 1", "--overwrite"),
    ] {
        let refused = machine.run(&format!("replay clip a.bsr {flags}"));
        refused.result(2);
        refused.assert_says(words);
    }
    if cfg!(target_os = "linux") {
        machine
            .run("replay clip a.bsr --out a.gif --highlight 1")
            .assert_says("there is no display");
        let machine = machine.running_under("env PATH=/nowhere");
        machine.run("replay clip a.bsr --out a.mp4 --highlight 1").assert_says("needs ffmpeg");
        assert!(!machine.path("a.gif").exists() && !machine.path("a.mp4").exists());
    }
}

fn a_highlight_becomes_a_small_gif_and_a_video() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    record(&machine);
    let goal =
        machine.run("replay info a.bsr").result(0)["highlights"][1]["frame"].as_u64().unwrap();
    let gif = machine.run("replay clip a.bsr --out a.GIF --highlight 2").result(0);
    assert_eq!([&gif["from"], &gif["to"]], [goal - 240, goal + 60]);
    assert!(machine.path("a.GIF").metadata().unwrap().len() < 2_000_000);
    let (codec, size, pictures) = probe(&machine, "a.GIF");
    assert!(codec == "gif" && size == [640, 480] && (125..=126).contains(&pictures), "{pictures}");
    assert_shows_hockey(&machine, "a.GIF");

    machine.run("replay clip a.bsr --out a.mp4 --from 60 --to 120 --size 320x240").result(0);
    let (codec, size, pictures) = probe(&machine, "a.mp4");
    assert!(codec == "h264" && size == [320, 240] && (30..=31).contains(&pictures), "{pictures}");
    assert_shows_hockey(&machine, "a.mp4");
}

fn the_winning_goal_is_shown_and_held() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    record(&machine);
    let from = machine.run("replay info a.bsr").result(0)["frames"].as_u64().unwrap() - 11;
    machine.run(&format!("replay clip a.bsr --out a.gif --from {from} --size 160x160")).result(0);
    // Eleven frames take 0.18 s, and hockey's final picture is held for 2.4 s.
    assert_eq!(probe(&machine, "a.gif").2, 66);
}

fn the_page_makes_a_gif_and_a_video() {
    let mut network = Network::new();
    let machine = network.add_machine();
    record(&machine);
    machine.run("replay page a.bsr --out a.html").result(0);
    let url = format!("file://{}?frame=90", machine.path("a.html").display());
    let mut browser = Browser::open(&machine, &url, DESKTOP);
    browser.download_to(&machine);
    browser.read("frame 90 ");
    for format in ["Save a GIF", "Save a video"] {
        browser.click("More");
        browser.click("Make a clip");
        browser.screenshot("clip");
        browser.click(format);
        browser.hide_for(Duration::from_secs(8));
        let saved = browser.read(" kB");
        let name = saved.split(',').next().unwrap();
        wait_until("the download", || machine.path(name).metadata().ok().filter(|it| it.len() > 0));
        assert_eq!(probe(&machine, name).1, [640, 480]);
        assert_shows_hockey(&machine, name);
        // The clip lasts five seconds, with none of the time for which its tab was hidden.
        let times = machine
            .shell(&format!("ffprobe -v error -show_entries packet=pts_time -of csv=p=0 {name}"));
        let last = times.lines().filter_map(|time| time.parse().ok()).fold(0.0, f64::max);
        assert!((3.0..8.0).contains(&last), "{name} lasts {last} s");
        browser.click("Back to the replay");
    }
}
