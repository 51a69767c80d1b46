//! A tournament gives one table, however it is run.

use std::fs;

use serde_json::{Value, json};

use crate::bots::with_bots;
use crate::rig::{Machine, Need, tests, wait_until};

tests! {
    [] =>
        any_jobs_and_any_shards_give_the_same_files,
        a_killed_run_resumes,
        a_random_seed_is_large_and_is_kept_for_the_next_run,
        a_folder_takes_more_games_and_refuses_another_tournament,
        the_sprt_stops_at_the_same_match_for_any_jobs,
        a_wrong_plan_is_refused_before_a_folder_is_made;
    [Need::Bots, Need::Bubblewrap] =>
        a_folder_of_bots_gets_a_random_seed_which_shards_must_be_given,
        results_are_not_kept_for_a_bot_that_has_changed,
        a_folder_of_bots_that_the_last_release_began_is_continued,
        a_class_is_ranked_and_its_broken_bots_are_listed,
        a_name_stays_text_in_the_page_the_spreadsheet_and_the_paths;
}

const LADDER: &str = "tournament hockey --seat idle --seat ai:classic --seat ai:easy --frames 3000";

fn read(machine: &Machine, name: &str) -> String {
    fs::read_to_string(machine.path(name)).unwrap()
}

#[track_caller]
pub fn assert_same_files(machine: &Machine, a: &str, b: &str) {
    for name in ["results.jsonl", "standings.csv", "matches.csv", "report.html"] {
        assert_eq!(read(machine, &format!("{a}/{name}")), read(machine, &format!("{b}/{name}")));
    }
}

pub fn seed_in(machine: &Machine, folder: &str) -> u64 {
    let plan = read(machine, &format!("{folder}/tournament.json"));
    serde_json::from_str::<Value>(&plan).unwrap()["setup"]["seed"].as_u64().unwrap()
}

fn column(table: &Value, key: &str) -> Value {
    table["standings"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

fn any_jobs_and_any_shards_give_the_same_files() {
    let machine = Machine::here();
    let table = machine.run(&format!("{LADDER} --games 4 --jobs 1 --out one")).result(0);
    assert_eq!(column(&table, "seat"), json!(["ai:classic", "ai:easy", "idle"]));
    assert_eq!(column(&table, "games"), json!([8, 8, 8]));
    machine.run(&format!("{LADDER} --games 4 --jobs 5 --out five")).result(0);
    assert_same_files(&machine, "one", "five");

    for shard in 1..=4 {
        machine.run(&format!("{LADDER} --games 4 --shard {shard}/4 --out s{shard}")).result(0);
    }
    assert_eq!(machine.run("tournament merge s3 s1 s1 --out merged").result(1)["complete"], false);
    machine.run("tournament merge s4 s2 --out merged").result(0);
    assert_same_files(&machine, "one", "merged");

    machine.write(
        "s1/results.jsonl",
        read(&machine, "s1/results.jsonl").replace("\"frames\":", "\"frames\":1"),
    );
    machine.run("tournament merge s1 --out merged").assert_says("already has another result");

    let verified = machine.run("replay verify merged/replays").objects();
    let results = read(&machine, "merged/results.jsonl");
    let results = results.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let checksums = results.map(|it| it["checksum"].clone()).collect::<Vec<_>>();
    assert_eq!(
        verified.iter().take(12).map(|it| it["checksum"].clone()).collect::<Vec<_>>(),
        checksums
    );
}

fn a_killed_run_resumes() {
    let (machine, words) = (Machine::here(), format!("{LADDER} --games 20 --jobs 1 --out"));
    let first = machine.start(&format!("{words} cut"));
    let lines =
        || Some(fs::read_to_string(machine.path("cut/results.jsonl")).ok()?.lines().count());
    wait_until("three results", || lines().filter(|count| *count >= 3));
    drop(first);
    let kept = read(&machine, "cut/results.jsonl");
    machine.write("cut/results.jsonl", &kept[..kept.len() - 20]);
    machine.write("cut/replays/000001.bsr", "not played again");

    let resumed = machine.run(&format!("{words} cut"));
    resumed.assert_says(&format!("{} of 60 matches are kept", kept.lines().count() - 1));
    assert_eq!(read(&machine, "cut/replays/000001.bsr"), "not played again");
    machine.run(&format!("{words} whole")).result(0);
    assert_same_files(&machine, "cut", "whole");
}

fn a_folder_takes_more_games_and_refuses_another_tournament() {
    let machine = Machine::here();
    machine.run(&format!("{LADDER} --games 1 --out out")).result(0);
    assert_eq!(machine.run(&format!("{LADDER} --games 2 --out out")).result(0)["played"], 6);
    let before = read(&machine, "out/results.jsonl");
    for (flags, key) in [
        ("--games 1", "plan.games"),
        ("--games 2 --seed 9", "plan.setup.seed"),
        ("--games 2 --bot-timeout 5", "plan.bots.timeout_ms"),
    ] {
        let refused = machine.run(&format!("{LADDER} {flags} --out out"));
        refused.result(2);
        refused.assert_says(key);
    }
    assert_eq!(read(&machine, "out/results.jsonl"), before);

    machine.write("out/results.jsonl", before.replace("\"places\":[", "\"places\":[0,"));
    machine.run(&format!("{LADDER} --games 2 --out out")).assert_says("line 1 is no result");
    machine.write("report.html", "mine");
    machine.run(&format!("{LADDER} --out .")).result(2);
    assert_eq!(read(&machine, "report.html"), "mine");
}

fn the_sprt_stops_at_the_same_match_for_any_jobs() {
    let machine = Machine::here();
    let words = "tournament --seat idle --seat ai --frames 2000 --sprt --games 1000";
    let table = machine.run(&format!("{words} --jobs 1 --out one")).result(0);
    assert_eq!((&table["sprt"]["better"], &table["complete"]), (&json!("ai"), &json!(true)));
    assert!(table["played"].as_u64().unwrap() < 60, "{table}");
    machine.run(&format!("{words} --jobs 7 --out seven")).result(0);
    assert_same_files(&machine, "one", "seven");
    assert_eq!(table["played"], fs::read_dir(machine.path("seven/replays")).unwrap().count());
}

fn a_wrong_plan_is_refused_before_a_folder_is_made() {
    let machine = Machine::here();
    for (flags, cause) in [
        ("--seat ai", "two entrants or more"),
        ("--seat ai --seat human", "`human` cannot enter"),
        ("--seat ai --seat ai:best", "no AI called `best`"),
        ("--seat ai --seat ai --seat ai --sprt", "compares two"),
        ("--seat ai --seat ai --games 4000000000", "1 to 1000000 matches"),
        ("--seat ai --seat ai --shard 0/2", "from 1 to N"),
        ("--bots nowhere", "nowhere"),
    ] {
        let refused = machine.run(&format!("tournament hockey {flags} --out out"));
        refused.assert_says(cause);
        assert!(refused.status == Some(2) && !machine.path("out").exists(), "{flags}");
    }
}

fn a_class_is_ranked_and_its_broken_bots_are_listed() {
    let machine = with_bots();
    machine.shell(
        "mkdir -p class/.git class/empty class/typo class/own && cp unruly.py class/own
         mv bots/hockey 'class/the starter' && echo 'def (' > class/typo/Player.py",
    );
    machine.write("class/own/Command.txt", "\u{feff}# Mine\r\n python3 unruly.py crash \r\n\r\n");
    let table = machine.run("tournament --seat idle --bots class --games 2 --out out").result(0);
    assert_eq!(column(&table, "seat"), json!(["the starter", "idle", "own", "typo"]));
    assert_eq!(column(&table, "wins"), json!([6, 4, 2, 0]));
    assert_eq!(column(&table, "faults"), json!([0, 0, 4, 6]));
    assert_eq!(table["cross_table"][1], json!([0.0, null, 1.0, 1.0]));
    let broken = &table["broken"];
    assert_eq!(
        [&broken[0]["seat"], &broken[1]["seat"], &broken[2]],
        [&json!("empty"), &json!("typo"), &json!(null)]
    );
    assert!(read(&machine, "out/logs/000001-seat1.log").contains("ValueError: no more ideas"));
}

fn a_name_stays_text_in_the_page_the_spreadsheet_and_the_paths() {
    let machine = with_bots();
    let name = "=<script>\"'$(touch pwned)`touch pwned`\u{1b}[2J";
    fs::create_dir_all(machine.path("class").join(name)).unwrap();
    let bot = r#"input(); print('{"name": "../../x"}', flush=True); input(); print("<script>")"#;
    machine.write(&format!("class/{name}/bot.py"), bot);
    let words = "tournament --seat idle --bots class --games 2 --out out".split(' ');
    let printed = crate::rig::run_tool(machine.command(crate::rig::program()).args(words));
    assert!(printed.contains("<script>") && !printed.contains('\x1b'));

    let page = read(&machine, "out/report.html");
    assert!(page.contains("=&lt;script&gt;&quot;") && !page.contains("<script"));
    for name in ["out/standings.csv", "out/matches.csv"] {
        assert!(!read(&machine, name).contains('\x1b'), "{name}");
    }
    assert!(read(&machine, "out/standings.csv").contains("\n\"'=<script>\"\""));
    assert!(read(&machine, "out/matches.csv").contains(",\"'=<script>\"\""));
    assert_eq!(
        machine.shell("find . -name pwned -o -name 'x*'; ls out/replays"),
        "000001.bsr\n000002.bsr\n"
    );
}

fn a_random_seed_is_large_and_is_kept_for_the_next_run() {
    let machine = Machine::here();
    let random = "tournament --seat idle --seat ai --frames 10 --seed Random";
    let first_seed = |flags: &str, folder: &str| {
        machine.run(&format!("{random} {flags} --out {folder}")).result(0);
        let results = read(&machine, &format!("{folder}/results.jsonl"));
        serde_json::from_str::<Value>(results.lines().next().unwrap()).unwrap()["seed"].as_u64()
    };
    let [a, b] = ["a", "b"].map(|folder| first_seed("--games 2", folder).unwrap());
    assert!(a != b && (1 << 32..1 << 53).contains(&a.max(b)), "{a} {b}");
    assert_eq!(first_seed("--games 4", "a"), Some(a));
    let sharded = machine.run(&format!("{random} --shard 1/2 --out c"));
    crate::bad_input::assert_refused(sharded, 2, "cannot go with --shard");
}

fn a_folder_of_bots_gets_a_random_seed_which_shards_must_be_given() {
    let machine = with_bots();
    machine.shell("mkdir class && mv bots/hockey class");
    let run = |flags: &str| machine.run(&format!("tournament --seat idle --frames 5 {flags}"));
    run("--bots class --games 2 --out a").result(0);
    run("--bots class --games 2 --out b --no-sandbox").result(0);
    let [a, b] = ["a", "b"].map(|folder| seed_in(&machine, folder));
    assert!(a != b && a.min(b) > 1 << 20, "{a} {b}");
    assert_eq!(run("--bots class --games 4 --out a").result(0)["played"], 4);
    assert_eq!(seed_in(&machine, "a"), a);

    crate::bad_input::assert_refused(run("--bots class --shard 1/2 --out c"), 2, "same --seed");
    run("--bots class --games 2 --shard 1/2 --seed 77 --out c").result(0);
    run("--seat ai --shard 1/2 --out d").result(0);
    assert_eq!(["c", "d"].map(|folder| seed_in(&machine, folder)), [77, 1]);
}

fn results_are_not_kept_for_a_bot_that_has_changed() {
    let machine = with_bots();
    machine.shell("mkdir class && mv bots/hockey class/ann");
    let words = "tournament --seat idle --bots class --frames 5 --games 2 --out out";
    machine.run(words).result(0);
    machine.shell("mkdir class/ann/__pycache__ && touch class/ann/__pycache__/bot.pyc");
    machine.run(words).result(0);
    let outside = machine.run(&format!("{words} --no-sandbox"));
    crate::bad_input::assert_refused(outside, 2, "it began in the sandbox");
    machine.shell("echo '# Mended' >> class/ann/bot.py");
    crate::bad_input::assert_refused(machine.run(words), 2, "`ann`; undo that, or give another");
}

/// The folder's plan is the released one, with the bot moved into a folder.
fn a_folder_of_bots_that_the_last_release_began_is_continued() {
    let machine = with_bots();
    machine.shell(&format!(
        "cp -r '{}/tests/released/0.1.0/tournament' out && mkdir -p class/ann
         echo true > class/ann/command.txt",
        crate::bots::ROOT
    ));
    let plan = read(&machine, "out/tournament.json").replacen("cmd:true", "ann", 1);
    machine.write("out/tournament.json", plan);
    let words = "tournament hockey@1 --seat idle --bots class --frames 30 --out out --games";
    machine.run(&format!("{words} 4 --shard 1/1")).assert_says("2 of 4 matches are kept");
    assert_eq!(machine.run(&format!("{words} 6")).result(0)["played"], 6);
    assert_eq!(seed_in(&machine, "out"), 1);
}
