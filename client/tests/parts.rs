//! The replay commands on a part of a match. With `AS_PROGRAM` set, this test is a program for the toy
//! game, which has the `check_state` that a part needs.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::process::{Command, ExitCode};

use bitstep::view::{Align, Controls, Painter, Scene, View, theme};
use bitstep_replays::{Ending, HandOver, Header, Reason, Recorder};
use bitstep_toy::{Cards, Hand};
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use tempfile::TempDir;

const AS_PROGRAM: &str = "AS_PROGRAM";

type Test = fn(&Files);

fn main() -> ExitCode {
    if std::env::var_os(AS_PROGRAM).is_some() {
        let program = bitstep::Program::new("toy", "1", bitstep_toy::registry());
        return program.with_view(|_: &Cards<2>| Names).run();
    }
    let tests: [(&str, Test); 4] = [
        ("info_and_verify_say_that_it_is_a_part", info_and_verify_say_that_it_is_a_part),
        ("diff_says_which_frames_it_compares", diff_says_which_frames_it_compares),
        ("export_and_rerun_begin_at_its_first_frame", export_and_rerun_begin_at_its_first_frame),
        ("a_clip_cannot_begin_before_it", a_clip_cannot_begin_before_it),
    ];
    let trials = tests.map(|(name, test)| {
        Trial::test(name, move || {
            test(&Files::new());
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

struct Names;

impl View<Cards<2>> for Names {
    fn draw(&mut self, scene: &Scene<Cards<2>>, painter: &Painter) {
        let (names, middle) = (scene.stage.names.join(", "), scene.stage.area.center());
        painter.text(&names, middle, 30.0, Align::Centre, theme::TEXT);
    }

    fn input(&mut self, _: &Cards<2>, _: &bitstep_toy::State, _: u8, _: &Controls) -> Option<Hand> {
        Some(Hand::default())
    }
}

/// A folder with replays of one match of 600 frames, in which Ada takes the AI's seat at frame 200.
struct Files(TempDir);

impl Files {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for (name, first, last) in [("whole", 0, 600), ("early", 0, 100), ("part", 300, 420)] {
            std::fs::write(folder.path().join(format!("{name}.bsr")), record(first, last)).unwrap();
        }
        Self(folder)
    }

    /// Runs a `replay` command, and returns its standard output followed by its standard error.
    #[track_caller]
    fn text(&self, words: &str, status: i32) -> String {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.env(AS_PROGRAM, "").current_dir(self.0.path()).arg("replay").args(words.split(' '));
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{text}");
        text
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        self.text(&format!("{words} --json"), 0).lines().next().unwrap().parse().unwrap()
    }

    #[track_caller]
    fn assert_says(&self, words: &str, status: i32, expected: &str) {
        let text = self.text(words, status);
        assert!(text.contains(expected), "{text}");
    }
}

fn record(first: u32, last: u32) -> Vec<u8> {
    let rules = bitstep_toy::rules::<2>();
    let mut header = Header::new(rules.setup(&json!({"seats": 2, "frames": 600}), 1).unwrap());
    header.names = vec!["Host".to_owned(), "ai".to_owned()];
    let mut live = rules.start(&header.setup).unwrap();
    let row = [0, 1].map(|seat| Some(live.neutral_input(seat)));
    (0..first).for_each(|_| live.step(&row).unwrap());
    let mut recorder = Recorder::new(Vec::new(), &header, &live).unwrap();
    for frame in first..last {
        if frame == first.max(200) {
            recorder.hand_over(&HandOver::new(frame, 1, Some("Ada".to_owned()))).unwrap();
        }
        live.step(&row).unwrap();
        recorder.record(&live).unwrap();
    }
    recorder.finish(&Ending::new(Reason::Quit)).unwrap()
}

fn info_and_verify_say_that_it_is_a_part(files: &Files) {
    files.assert_says("info part.bsr", 0, "A part of the match: it has frames 300 to 420");
    files.assert_says("info part.bsr", 0, "0 min 2 s of play");
    files.assert_says("verify --sync-test part.bsr", 0, "a part of a match; frames 300 to 420");
    let info = files.json("info part.bsr");
    assert_eq!([&info["first_frame"], &info["frames"]], [300, 420]);
    assert_eq!(info["names"], json!(["Host", "Ada"]));
    assert_eq!(files.json("info whole.bsr")["first_frame"], 0);
}

fn diff_says_which_frames_it_compares(files: &Files) {
    files.assert_says("diff part.bsr whole.bsr", 0, "the frames that both have, 300 to 420");
    let expected = json!({"identical": true, "first_frame": 300, "frames": 420});
    assert_eq!(files.json("diff whole.bsr part.bsr"), expected);
    files.assert_says("diff part.bsr early.bsr", 2, "no frame in common");
}

fn export_and_rerun_begin_at_its_first_frame(files: &Files) {
    let [part, whole] = ["part", "whole"].map(|it| files.text(&format!("export {it}.bsr"), 0));
    assert!(part.lines().eq(whole.lines().skip(300).take(121)));
    let table = files.text("export --csv part.bsr", 0);
    let frames: Vec<_> = table.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!((&frames[..2], frames.len()), (&["frame", "300"][..], 122));

    assert_eq!(files.json("rerun part.bsr --record again.bsr")["first_frame"], 300);
    assert_eq!(files.json("diff again.bsr whole.bsr")["frames"], 420);
}

fn a_clip_cannot_begin_before_it(files: &Files) {
    files.assert_says(
        "clip part.bsr --from 299 --out a.gif",
        2,
        "a part of a match, from frame 300",
    );
}
