//! External bots play in any seat, and cannot harm a match.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::networks::compare;
use crate::rig::{Finished, Machine, Need, Process, tests, wait_until};

tests! {
    [Need::Bots] =>
        each_starter_beats_idle_from_every_seat_and_passes_the_check,
        a_bot_gets_the_messages_of_the_protocol_and_its_values_are_clamped,
        a_misbehaving_bot_loses_and_the_result_says_why,
        a_bot_that_only_logs_a_lot_plays_on,
        a_match_with_a_random_bot_verifies_without_it,
        the_check_explains_each_mistake,
        nothing_that_a_bot_started_outlives_the_program,
        a_crowded_core_causes_no_timeout,
        online_a_slow_bot_repeats_its_input_and_a_failed_one_forfeits;
    [Need::Bots, Need::OtherLanguages] => the_java_and_javascript_starters_fly_as_the_python_one;
    [Need::Bots, Need::Bubblewrap] => a_wrapper_confines_a_bot;
}

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn with_bots() -> Machine {
    let machine = Machine::here();
    machine.write("unruly.py", include_str!("unruly.py"));
    machine.shell(&format!("cp -r '{ROOT}/bots' ."));
    machine
}

/// Runs `words`, in which `BOT` stands for the unruly bot in `mode`.
fn start(machine: &Machine, words: &str, mode: &str) -> Process {
    let bot = format!("cmd:python3 unruly.py {mode}");
    let words = words.split(' ').map(|word| if word == "BOT" { &bot } else { word });
    // With `PYTHONUNBUFFERED` set, a bot that forgets to flush could not be tested.
    let mut command = machine.command(crate::rig::program());
    Process::start(command.env_remove("PYTHONUNBUFFERED").arg("--json").args(words))
}

fn play(machine: &Machine, mode: &str, flags: &str) -> Finished {
    start(machine, &format!("play --headless --seat idle --seat BOT {flags}"), mode).finish()
}

fn each_starter_beats_idle_from_every_seat_and_passes_the_check() {
    let machine = with_bots();
    for rules in bitstep_catalogue::games().newest() {
        let game = rules.name();
        let bot = format!("cmd:python3 bots/{}/bot.py", game.replace("doubles", "hockey"));
        let words =
            ["tournament", game, "--seat", "idle", "--seat", &bot, "--out", game, "--games", "4"];
        let best = &machine.start_with(words).finish().result(0)["standings"][0];
        assert_eq!((&best["seat"], &best["wins"]), (&json!(bot), &best["games"]), "{best}");
        assert_eq!(machine.start_with(["bot", "check", game, &bot]).finish().result(0)["ok"], true);
    }
}

fn the_java_and_javascript_starters_fly_as_the_python_one() {
    let machine = with_bots();
    let score = |command: &str| {
        let bot = format!("cmd:{command}");
        let words =
            ["play", "saucers", "--headless", "--seed", "1", "--seat", "idle", "--seat", &bot];
        let result = machine.start_with(words).finish().result(0);
        assert_eq!((&result["winner"], &result["faults"]), (&json!(1), &json!([])), "{command}");
        result["scores"][1].as_f64().unwrap()
    };
    let by_python = score("python3 bots/saucers/bot.py");
    for command in ["node bots/saucers-js/bot.js", "sh bots/saucers-java/run.sh"] {
        assert!((score(command) - by_python).abs() < 0.1, "{command}");
    }
}

fn a_bot_gets_the_messages_of_the_protocol_and_its_values_are_clamped() {
    let machine = with_bots();
    let played = play(&machine, "listener", "--frames 3 --record match.bsr");
    assert_eq!(played.result(0)["names"], json!(["idle", "Unruly"]));
    let logged = played.stderr.lines().filter_map(|line| line.strip_prefix("[seat 1] "));
    let heard: Vec<Value> = logged.map(|line| serde_json::from_str(line).unwrap()).collect();
    let frames = machine.run("replay export match.bsr").objects();
    let asked =
        (0..3).map(|it| json!({"type": "frame", "frame": it, "state": frames[it]["state"]}));
    let end = json!({"type": "end", "scores": [0, 0], "winner": null, "winners": []});
    assert_eq!(heard, Vec::from_iter(asked.chain([end])));
    assert_eq!(frames[1]["inputs"][1], json!({"target": [16.3835, -16.384]}));
}

fn a_misbehaving_bot_loses_and_the_result_says_why() {
    let machine = with_bots();
    for (mode, limit, frame, reason) in [
        (
            "mute",
            "--bot-start-timeout 300",
            Some(0),
            "no answer to the start message within 300 ms",
        ),
        ("hang", "--bot-timeout 300", Some(5), "no answer within 300 ms"),
        (
            "hang",
            "--bot-timeout 0 --bot-match-timeout 300",
            Some(5),
            "300 ms that it has for a match",
        ),
        ("slow", "--bot-match-timeout 300", None, "300 ms that it has for a match"),
        ("crash", "--seed 1", Some(5), "exit status: 1): ValueError: no more ideas"),
        ("crash children", "--seed 1", Some(5), "exit status: 1"),
        ("flood", "--seed 1", Some(6), "with frame 5, where frame 6 was asked"),
        ("endless", "--seed 1", Some(5), "a line longer than 1048576 bytes"),
        ("print", "--seed 1", Some(5), "stray output, where a JSON object was due: `thinking`"),
        ("nan", "--seed 1", Some(5), "not valid JSON"),
        ("field", "--seed 1", Some(5), "unknown field `tagret`"),
    ] {
        let result =
            play(&machine, mode, &format!("--record match.bsr --overwrite {limit}")).result(0);
        let [fault] = &result["faults"].as_array().unwrap()[..] else { panic!("{mode}: {result}") };
        assert!(fault["reason"].as_str().unwrap().contains(reason), "{mode}: {fault}");
        assert!(
            fault["seat"] == 1 && frame.is_none_or(|it| fault["frame"] == it),
            "{mode}: {fault}"
        );
        assert_eq!(machine.run("replay verify match.bsr").result(0)["winner"], 0, "{mode}");
    }
}

fn a_bot_that_only_logs_a_lot_plays_on() {
    let played = play(&with_bots(), "logger", "--frames 300");
    let result = played.result(0);
    assert_eq!((&result["frames"], &result["faults"]), (&json!(300), &json!([])));
    played.assert_says("lines of this log are left out");
    assert!(played.stderr.len() < 500_000 && !played.stderr.contains('\x1b'));
}

fn a_match_with_a_random_bot_verifies_without_it() {
    let machine = with_bots();
    let record = |name| {
        play(&machine, "random", &format!("--seed 1 --frames 500 --record {name}")).result(0)
    };
    let (first, second) = (record("a.bsr"), record("b.bsr"));
    assert_ne!(first["checksum"], second["checksum"]);
    fs::remove_file(machine.path("unruly.py")).unwrap();
    assert_eq!(machine.run("replay verify a.bsr").result(0)["checksum"], first["checksum"]);
}

fn the_check_explains_each_mistake() {
    let machine = with_bots();
    let checks = [
        ("mute", "no answer (", "Answer the start message"),
        ("unflushed", "unflushed output", "flush=True"),
        ("print", "stray output", "file=sys.stderr"),
        ("field", "a bad field", r#"looks like {"target":["#),
        ("slow", "too slow: it takes 5", "misses frames"),
        ("late", "too slow (timeout", "--bot-timeout"),
        ("crash", "no more ideas", "Its log"),
    ];
    let words = "bot check hockey BOT --frames 20 --bot-start-timeout 2000";
    for (running, (mode, problem, advice)) in checks.map(|it| (start(&machine, words, it.0), it)) {
        let seat = running.finish().result(1)["seats"][0].take();
        let says = |key: &str, words| seat[key].as_str().is_some_and(|it| it.contains(words));
        assert!(says("problem", problem) && says("advice", advice), "{mode}: {seat}");
    }
}

fn nothing_that_a_bot_started_outlives_the_program() {
    let (play, tournament) = ("play --headless", "tournament --games 1 --out out");
    for (command, signal) in
        [(play, None), (play, Some("INT")), (play, Some("KILL")), (tournament, Some("INT"))]
    {
        let machine = with_bots();
        let words = format!("{command} --seat BOT --seat idle --frames 99 --bot-timeout 0");
        let mode = if signal.is_some() { "hang children" } else { "random children" };
        let mut running = start(&machine, &words, mode);
        let ids = wait_until("the bot", || fs::read_to_string(machine.path("ids")).ok());
        // A zombie process has no command line.
        let is_alive =
            |id: &&str| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|it| !it.is_empty());
        let alive = || ids.split_whitespace().filter(is_alive).count();
        if let Some(signal) = signal {
            wait_until("all three", || (alive() == 3).then_some(()));
            running.signal(signal);
        }
        running.wait();
        wait_until("their end", || (alive() == 0).then_some(()));
    }
}

/// The bot needs a third of its time, and gets a ninth of a core.
fn a_crowded_core_causes_no_timeout() {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let core = allowed.split(['-', ',', '\n']).next().unwrap();
    let hog = ["-c", core, "sh", "-c", "while :; do :; done"];
    let _hogs = [(); 8].map(|()| Process::start(Command::new("taskset").args(hog)));
    let machine = with_bots().running_under(&format!("taskset -c {core}"));
    let result =
        play(&machine, "thinker", "--frames 5 --bot-timeout 150 --bot-match-timeout 750").result(0);
    assert_eq!(result["faults"], json!([]));
}

fn online_a_slow_bot_repeats_its_input_and_a_failed_one_forfeits() {
    let (host, flags) =
        (with_bots(), "--seat BOT --headless --link relay --record match.bsr --overwrite");
    let against = |mode| {
        let guest = with_bots();
        let mut hosting =
            start(&host, &format!("host --listen 127.0.0.1:0 --frames 120 {flags}"), "slow");
        let joined =
            start(&guest, &format!("join {} {flags}", hosting.first("invite")), mode).finish();
        let results = [hosting.finish().result(0), joined.result(0)];
        compare(&host, &guest, &results);
        results
    };
    assert!(against("random").iter().all(|it| it["frames"] == 120 && it["faults"] == json!([])));
    let mut inputs: Vec<_> = host
        .run("replay export match.bsr")
        .objects()
        .iter()
        .map(|it| it["inputs"][0].clone())
        .collect();
    inputs.dedup();
    assert!((5..80).contains(&inputs.len()), "{inputs:?}");

    let [hosted, joined] = against("crash");
    assert_eq!((&hosted["winner"], &joined["faults"][0]["seat"]), (&json!(0), &json!(1)));
}

fn a_wrapper_confines_a_bot() {
    let wrapper = "bwrap --unshare-all --new-session --clearenv --ro-bind /usr /usr
        --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 --proc /proc
        --dev /dev --tmpfs /tmp --ro-bind {folder} {folder}";
    let machine = with_bots();
    machine.shell("mkdir -p class/ann && mv unruly.py class/ann && mv bots/hockey class/bo");
    machine.write("class/ann/command.txt", "python3 unruly.py trespass");
    let run = |flags: &[&str]| {
        let words = "tournament --bots class --no-sandbox --games 2 --frames 50".split(' ');
        machine.start_with(words.chain(flags.iter().copied())).finish().result(0)["broken"].take()
    };
    let broken = run(&["--out", "confined", "--bot-wrapper", wrapper]);
    assert!(broken[0]["reason"].as_str().unwrap().contains("Read-only file system"), "{broken}");
    assert!(broken[1].is_null() && !machine.path("class/ann/trespass").exists());
    assert!(run(&["--out", "free"]) == json!([]) && machine.path("class/ann/trespass").exists());
}
