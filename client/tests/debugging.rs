//! From a crash or a desync to its line. With `AS_PROGRAM` set, this test is a program for football,
//! whose config plants a bug.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};

use bitstep::view::{Controls, Outline, Painter, Scene, View, theme, to_float, vec2};
use football::{FAULTY_FRAME, Football, Kick, OTHER_COMMIT, State, line_of};
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use tempfile::TempDir;

const AS_PROGRAM: &str = "AS_PROGRAM";

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(stringify!($test), || {
            $test(&Desk(TempDir::new().unwrap()));
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    if std::env::var_os(AS_PROGRAM).is_some() {
        let program = bitstep::Program::new("football", "1", football::games());
        return program.with_view(|_: &Football| Pitch).run();
    }
    let trials = trials![
        a_crash_leaves_a_replay_that_crashes_in_the_same_way,
        an_ai_that_panics_loses_its_seat_and_its_line_is_named,
        every_machine_of_an_online_match_records_the_crash,
        a_crash_on_a_guess_ends_its_replay_with_that_guess,
        a_tournament_goes_on_after_a_crash,
        one_command_gives_each_planted_line,
        plain_integers_give_the_field_and_a_way_to_a_debugger,
        overflow_is_found_and_play_still_wraps,
        another_program_that_is_missing_hangs_or_is_another_game_is_named,
        notes_are_shown_once_for_each_final_frame,
        info_reads_a_file_that_this_build_cannot_play,
        rerun_and_diff_give_the_fields_of_the_first_frame,
        builds_with_other_rules_are_warned_of_and_their_desync_is_explained,
        export_takes_frames_and_fields,
        traces_tell_last_digits_from_a_real_difference,
        traces_are_read_as_people_save_them,
        the_lab_gives_each_machine_its_figures,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

struct Pitch;

impl View<Football> for Pitch {
    fn draw(&mut self, scene: &Scene<Football>, painter: &Painter) {
        for body in scene.current.world.bodies() {
            let place = scene.stage.area.center() + to_float(body.position()) * vec2(20.0, -20.0);
            painter.fill(&Outline::circle(place, 20.0), theme::TEXT);
        }
    }

    fn input(&mut self, _: &Football, _: &State, _: u8, _: &Controls) -> Option<Kick> {
        Some(Kick::default())
    }
}

/// A folder to work in, which is also the program's home.
struct Desk(TempDir);

/// A command's last line as JSON, and all that it printed.
struct Printed {
    json: Value,
    text: String,
}

#[track_caller]
fn finish(child: Child, status: i32) -> Printed {
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let json = stdout.lines().last().and_then(|line| line.parse().ok()).unwrap_or_default();
    let text = stdout + &String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    Printed { json, text }
}

impl Printed {
    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no `{words}` in: {}", self.text);
        self
    }

    #[track_caller]
    fn names_line_of(&self, bug: &str) {
        assert_eq!(
            self.json["source"],
            json!({"file": "tests/planted/src/lib.rs", "line": line_of(bug)}),
            "{}",
            self.text
        );
    }
}

impl Desk {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn plant(&self, bug: &str) {
        self.write("bug.toml", format!("bug = '{bug}'"));
    }

    /// Records a match with the bug as `BUG.bsr`.
    fn record(&self, bug: &str) {
        self.plant(bug);
        self.run(&format!("play --headless --seed 1 --config bug.toml --record {bug}.bsr"), 0);
    }

    /// The word `OTHER` stands for the other commit's program. Before the first word, it runs that one.
    fn start(&self, words: &str) -> Child {
        let program = std::env::current_exe().unwrap();
        let mut command = Command::new(&program);
        command.env(AS_PROGRAM, "").env("BITSTEP_HOME", self.0.path()).env_remove("RUST_BACKTRACE");
        if words.starts_with("OTHER ") {
            command.env(OTHER_COMMIT, "");
        }
        let other = format!("{OTHER_COMMIT}= '{}'", program.display());
        let words = shlex::split(words.trim_start_matches("OTHER ")).unwrap();
        command.args(words.iter().map(|word| if word == "OTHER" { &other } else { word }));
        command
            .current_dir(self.0.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    #[track_caller]
    fn run(&self, words: &str, status: i32) -> Printed {
        finish(self.start(words), status)
    }

    /// Starts a host with two seats, and a guest with the other two.
    fn online(&self, bug: &str, guest_prefix: &str, flags: &str) -> [Child; 2] {
        self.plant(bug);
        let both = format!("--json --headless --link relay --seat ai --seat ai {flags}");
        let mut host = self.start(&format!("host {both} --listen 127.0.0.1:0 --config bug.toml --input-delay 0 --record host.bsr --overwrite"));
        let mut output = BufReader::with_capacity(1, host.stdout.take().unwrap());
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        host.stdout = Some(output.into_inner());
        let invite = line.parse::<Value>().unwrap()["invite"].take();
        [
            host,
            self.start(&format!(
                "{guest_prefix}join {invite} {both} --record guest.bsr --overwrite"
            )),
        ]
    }

    #[track_caller]
    fn assert_replays_crash(&self, crashed: &Value) {
        let verified = self.run(&format!("replay verify --json {}", crashed["replay"]), 1).json;
        assert_eq!(
            (&verified["error"], &verified["frame"]),
            (&crashed["error"], &crashed["frame"])
        );
    }
}

fn a_crash_leaves_a_replay_that_crashes_in_the_same_way(desk: &Desk) {
    for (bug, record) in [("panic", "--record crash.bsr"), ("panic", ""), ("panic_in_standing", "")]
    {
        desk.plant(bug);
        let crashed = desk.run(&format!("play --json --headless --config bug.toml {record}"), 1);
        crashed
            .says(&format!("frame {FAULTY_FRAME}, at tests/planted/src/lib.rs:{}: ", line_of(bug)));
        assert_eq!((&crashed.json["frame"], &crashed.json["frames"]), (&json!(37), &json!(36)));
        desk.assert_replays_crash(&crashed.json);
        desk.run(&format!("replay explain --json {}", crashed.json["replay"]), 1)
            .names_line_of(bug);
    }
    desk.run("replay info crash.bsr", 0).says("36 frames").says("index out of bounds");
    desk.run("replay rerun crash.bsr --record again.bsr", 1).says("The rules panicked");
    desk.plant("none");
    assert_eq!(
        desk.run("replay rerun --json crash.bsr --config bug.toml --record mended.bsr", 0).json["frames"],
        37
    );
    assert_eq!(desk.run("play --json --headless", 0).json["replay"], Value::Null);
}

fn an_ai_that_panics_loses_its_seat_and_its_line_is_named(desk: &Desk) {
    desk.plant("panic_in_ai");
    let played = desk.run("play --json --headless --config bug.toml --record ai.bsr", 0);
    let line = format!("its AI panicked at tests/planted/src/lib.rs:{}: ", line_of("panic_in_ai"));
    let reason = played.json["faults"][0]["reason"].as_str().unwrap();
    assert!(reason.starts_with(&line), "{reason}");
    desk.run("replay verify ai.bsr", 0);
    let hosting = "host --json --headless --listen 127.0.0.1:0 --config bug.toml --frames 60";
    let hosted = desk.run(&format!("{hosting} --seat idle --seat open --seat idle --seat idle"), 0);
    hosted.says(&format!("seat 1 is idle from frame {FAULTY_FRAME}: {line}"));
    let config = json!({"bug": "panic_in_ai"});
    let checked = bitstep_arena::check_game::<Football>(&football::games(), &config, &[]);
    assert!(checked.unwrap_err().to_string().contains(&line));
}

fn every_machine_of_an_online_match_records_the_crash(desk: &Desk) {
    for network in ["ping=0", "ping=120ms,jitter=20ms,loss=10%"] {
        for machine in desk.online("panic", "", &format!("--simulate {network}")) {
            let crashed = finish(machine, 1);
            assert_eq!(crashed.json["frame"], FAULTY_FRAME, "{}", crashed.text);
            desk.assert_replays_crash(&crashed.json);
        }
    }
}

fn a_crash_on_a_guess_ends_its_replay_with_that_guess(desk: &Desk) {
    let [host, guest] = desk.online("panic_on_guess", "", "--simulate ping=100ms");
    for crashed in [finish(host, 1), finish(guest, 1)] {
        crashed.names_line_of("panic_on_guess");
        desk.assert_replays_crash(&crashed.json);
    }
    desk.run("play --headless --config bug.toml", 0);
    for ping in [60, 150, 400] {
        let lab = format!(
            "lab --json --headless --config bug.toml --input-delay 0 --simulate ping={ping},loss=5"
        );
        desk.assert_replays_crash(&desk.run(&lab, 1).says("a kick came twice").json);
    }
}

fn a_tournament_goes_on_after_a_crash(desk: &Desk) {
    desk.plant("panic");
    let table = desk
        .run("tournament --json --config bug.toml --seat ai --seat idle --games 4 --out cup", 0)
        .json;
    assert_eq!((&table["played"], table["crashes"].as_array().unwrap().len()), (&json!(4), 4));
    let mut last = table["crashes"][3].clone();
    last["replay"] = format!("cup/{}", last["replay"].as_str().unwrap()).into();
    desk.assert_replays_crash(&last);
    assert!(
        std::fs::read_to_string(desk.0.path().join("cup/report.html"))
            .unwrap()
            .contains("index out of bounds")
    );
}

fn one_command_gives_each_planted_line(desk: &Desk) {
    let twice = ["hash_map", "static_counter"].map(|bug| (bug, ""));
    for (bug, with) in
        twice.into_iter().chain(["stacked_boost", "noted_integer"].map(|bug| (bug, "--with OTHER")))
    {
        desk.record(bug);
        let found = desk.run(&format!("replay explain --json {bug}.bsr {with}"), 1);
        found.names_line_of(bug);
        assert_eq!(found.json["identical"], false);
        // A map may happen to end in the same kick for some frames.
        let frame = found.json["frame"].as_u64().unwrap() as u32;
        assert!(
            frame == FAULTY_FRAME || (bug == "hash_map" && frame > FAULTY_FRAME),
            "{bug}: {frame}"
        );
    }
    let in_words = desk.run("replay explain stacked_boost.bsr --with OTHER", 1);
    in_words
        .says("state.boost: 1")
        .says("bodies[1].velocity[0] (ball)")
        .says("The file agrees with this build");
    desk.record("none");
    for with in ["", "--with OTHER"] {
        let same = desk.run(&format!("replay explain --json none.bsr {with}"), 0).json;
        assert_eq!((&same["identical"], &same["frames"]), (&json!(true), &json!(150)));
    }
    desk.run("OTHER replay explain stacked_boost.bsr", 0)
        .says("From frame 37 on, the file agrees with neither");
}

fn plain_integers_give_the_field_and_a_way_to_a_debugger(desk: &Desk) {
    desk.record("plain_integer");
    let found = desk.run("replay explain --json plain_integer.bsr --with OTHER", 1).json;
    assert_eq!(found["fields"], json!([{"path": "state.touches", "a": 0, "b": 1}]));
    assert_eq!((&found["frame"], found.get("source")), (&json!(37), None));
    desk.run("replay explain plain_integer.bsr --with OTHER", 1)
        .says("plain integers")
        .says("BITSTEP_BREAK=37 gdb");
}

fn overflow_is_found_and_play_still_wraps(desk: &Desk) {
    desk.record("overflow");
    desk.run("replay verify overflow.bsr", 0);
    desk.run("replay explain --allow-overflow overflow.bsr", 0);
    for command in ["explain", "verify --sync-test"] {
        desk.run(&format!("replay {command} --json overflow.bsr"), 1)
            .says("in frame 37")
            .names_line_of("overflow");
    }
    let place = format!("overflows at tests/planted/src/lib.rs:{}", line_of("overflow"));
    desk.run("play --headless --sync-test --config bug.toml", 1).says(&place);
    let check =
        |bug| bitstep_arena::check_game::<Football>(&football::games(), &json!({"bug": bug}), &[]);
    assert!(check("overflow").unwrap_err().to_string().contains(&place));
    check("none").unwrap();
}

fn another_program_that_is_missing_hangs_or_is_another_game_is_named(desk: &Desk) {
    desk.record("none");
    let explain =
        |with: &str| desk.run(&format!("replay explain none.bsr --timeout 1 --with '{with}'"), 2);
    explain("./nowhere").says("`./nowhere` ended without an answer").says("not found");
    explain("true").says("it must start a Bitstep program");
    for hanging in ["sleep 600 #", "yes #"] {
        explain(hanging).says("gave no answer in 1 s");
    }
    explain(env!("CARGO_BIN_EXE_bitstep")).says("cannot play this replay").says("football");
    explain(" ").says("--with needs");
}

fn notes_are_shown_once_for_each_final_frame(desk: &Desk) {
    let expected = Vec::from_iter((1..=15).map(|tenth| format!("frame {}: boost = 1", 10 * tenth)));
    let online = desk.online("none", "", "--simulate ping=100ms").map(|machine| finish(machine, 0));
    assert_ne!(online[0].json["rollbacks"], 0);
    for printed in online.iter().chain([&desk.run("play --headless", 0)]) {
        assert_eq!(
            Vec::from_iter(printed.text.lines().filter(|line| line.contains("boost ="))),
            expected
        );
    }
    assert_eq!(desk.run("replay export host.bsr --to 20", 0).json["notes"], json!({"boost": 1}));
}

fn info_reads_a_file_that_this_build_cannot_play(desk: &Desk) {
    desk.record("plain_integer");
    let info = desk.run("OTHER replay info --json plain_integer.bsr", 1).json;
    assert_eq!([&info["frame"], &info["frames"], &info["state_frame"]], [37, 150, 150]);
    assert_eq!(info["fields"], json!([{"path": "state.touches", "a": 0, "b": 114}]));

    let mut other_game = Command::new(env!("CARGO_BIN_EXE_bitstep"));
    other_game.args(["replay", "info", "plain_integer.bsr"]).current_dir(desk.0.path());
    let info = finish(other_game.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), 0);
    info.says("football, rules version 1, seed 1, 150 frames")
        .says("The game reached its end")
        .says("warning");
}

fn rerun_and_diff_give_the_fields_of_the_first_frame(desk: &Desk) {
    desk.record("plain_integer");
    desk.run("OTHER replay rerun plain_integer.bsr --record new.bsr", 0);
    let diff = desk.run("replay diff --json plain_integer.bsr new.bsr", 1).json;
    assert_eq!([&diff["frame"], &diff["state_frame"]], [37, 37]);
    assert_eq!(diff["fields"][1], json!({"path": "state.touches", "a": 0, "b": 1}));

    desk.run("play --headless --seed 1 --config bug.toml --frames 50 --record short.bsr", 0);
    let diff = desk.run("OTHER replay diff --json short.bsr new.bsr", 1).json;
    assert_eq!((&diff["state_frame"], &diff["fields"][1]["b"]), (&json!(50), &json!(14)));
}

fn builds_with_other_rules_are_warned_of_and_their_desync_is_explained(desk: &Desk) {
    for machine in desk.online("stacked_boost", "OTHER ", "") {
        finish(machine, 1).says("if they differ in the rules").says("`replay explain`");
    }
    desk.run("replay info guest.bsr", 1).says("Here against there, state.boost: 2 against 1");
    let found = desk.run("replay explain --json guest.bsr --with OTHER", 1);
    assert_eq!(found.json["agrees_with"], json!([false, true]));
    found.names_line_of("stacked_boost");
}

fn export_takes_frames_and_fields(desk: &Desk) {
    desk.record("none");
    let chosen =
        desk.run("replay export none.bsr --from 9 --to 10 --field touches --field 'boost'", 0).text;
    let expected = [
        json!({"frame": 9, "state": {"boost": 1, "touches": 0}}),
        json!({"frame": 10, "state": {"boost": 1, "touches": 0}, "notes": {"boost": 1}}),
    ];
    assert_eq!(Vec::from_iter(chosen.lines().map(|line| line.parse::<Value>().unwrap())), expected);
    let table =
        desk.run("replay export none.bsr --csv --from 150 --field 'velocity[0]*ball'", 0).text;
    assert!(
        table.starts_with("frame,state.world.bodies[1].velocity[0]\n150,")
            && table.lines().count() == 2,
        "{table}"
    );
    desk.run("replay export none.bsr --from 151", 2).says("ends at frame 150");
    desk.run("replay export none.bsr --from 9 --to 8", 2).says("is after");
    desk.run("replay export none.bsr --to 1 --field goalie", 2).says("no field matches");
}

fn trace(states: &[&str]) -> String {
    let line = |(frame, state)| format!("{{\"frame\": {frame}, \"state\": {{\"x\": {state}}}}}\n");
    states.iter().enumerate().map(line).collect()
}

fn traces_tell_last_digits_from_a_real_difference(desk: &Desk) {
    for (a, b, cause) in [
        ("0.30000000000000004", "0.3", "last_digits"),
        ("16.100002", "16.1", "last_digits"),
        ("1", "1.0000000000000002", "last_digits"),
        ("1.2e-16", "0.0", "last_digits"),
        ("0.3", "0.3001", "state"),
        ("1e-9", "2e-9", "state"),
        ("10000000", "10000001", "state"),
        ("10000000.0", "10000001.0", "state"),
        ("[1.5]", "[1.5, 2]", "state"),
        ("true", "1", "state"),
    ] {
        desk.write("a.jsonl", trace(&["1.0", a, "5"]));
        desk.write("b.jsonl", trace(&["1", b, "6"]));
        let diff = desk.run("replay diff --json a.jsonl b.jsonl", 1).json;
        assert_eq!((&diff["cause"], &diff["frame"]), (&json!(cause), &json!(1)), "{a} {b}");
        assert_eq!(diff["real"]["frame"], if cause == "state" { 1 } else { 2 });
    }
}

fn traces_are_read_as_people_save_them(desk: &Desk) {
    let clean = trace(&["1", "2", "3"]);
    desk.write("a.jsonl", &clean);
    let diff = |contents: &[u8], status| {
        desk.write("b.txt", contents);
        desk.run("replay diff a.jsonl b.txt", status)
    };
    diff(format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n\r\n")).as_bytes(), 0)
        .says("all 3 frames");
    diff(trace(&["1", "2"]).trim_end().as_bytes(), 1).says("Only one has frame 2");
    diff(clean.split_once('\n').unwrap().1.as_bytes(), 1).says("Only one has frame 0");
    diff(trace(&["1", "NaN"]).as_bytes(), 2).says("b.txt, line 2").says("NaN");
    diff(clean.replace("\"frame\": 2", "\"frame\": 1").as_bytes(), 2)
        .says("frame 1 follows frame 1");
    diff(b"\xff\xfe{\0", 2).says("UTF-8");
    diff(b"", 2).says("no frame in common");
    diff(&football::replay("none").unwrap(), 2).says("`replay export`");
}

fn the_lab_gives_each_machine_its_figures(desk: &Desk) {
    let words = "lab --json --headless --seed 1 --machines 3 --input-delay 0 --simulate ping=20 --simulate ping=20 --simulate ping=300";
    let result = desk.run(&format!("{words} --record lab.bsr"), 0).json;
    let of_each = |key: &str| {
        Vec::from_iter(result["machines"].as_array().unwrap().iter().map(|it| it[key].clone()))
    };
    assert_eq!(of_each("seats"), [json!([0, 3]), json!([1]), json!([2])]);
    assert_eq!(
        of_each("checksum"),
        vec![desk.run("replay verify --json lab.bsr", 0).json["checksum"].take(); 3]
    );
    // The first machine referees, and has the longest of the others' round trips to it.
    assert_eq!(of_each("rtt_ms"), [320, 40, 320]);
    assert!(of_each("rollbacks").iter().all(|it| it.as_u64() > Some(50)), "{result}");
    assert_eq!(desk.run(words, 0).json["machines"], result["machines"]);

    desk.plant("static_counter");
    let desync = desk.run("lab --json --headless --config bug.toml", 1).json;
    desk.run(&format!("replay explain --json {}", desync["replay"]), 1)
        .names_line_of("static_counter");
    desk.run("lab --headless --machines 6", 0).says("Machine 6: 150 frames");
    desk.run("lab --headless --simulate loss=100", 1).says("The connection was lost");
}
