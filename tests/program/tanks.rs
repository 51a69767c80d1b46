//! Tanks: bots of 2012, picks, six peers, and a person at the controls.

use std::collections::BTreeSet;
use std::fs::{self, File};

use bitstep_replays::Playback;
use serde_json::{Value, json};

use crate::rig::{Display, Finished, Machine, Need, run_tool, tests};

tests! {
    [Need::Bots] =>
        a_2012_bot_is_sent_the_world_as_the_replay_has_it,
        split_and_merged_messages_play_the_same_match,
        a_2012_bot_that_breaks_the_protocol_or_stops_has_crashed,
        a_seat_can_wait_on_a_port,
        a_2012_bot_enters_a_tournament,
        six_peers_with_their_own_picks_get_identical_replays;
    [Need::Xvfb] => a_person_drives_aims_and_fires;
}

fn machine() -> Machine {
    let machine = crate::bots::with_bots();
    machine.write("bot2012.py", include_str!("bot2012.py"));
    machine.write("teams.toml", "format = '2x3'\nbonuses.interval = 8");
    machine
}

fn play(machine: &Machine, mode: &str, flags: &str) -> Finished {
    let (bot, words) = (
        format!("raic:python3 bot2012.py {mode}"),
        "play tanks --headless --seed 1 --record match.bsr --overwrite --seat ai --seat",
    );
    machine.start_with(words.split(' ').chain([&*bot]).chain(flags.split(' '))).finish()
}

fn picks(machine: &Machine) -> Value {
    let file = File::open(machine.path("match.bsr")).unwrap();
    json!(Playback::open(file, &bitstep_catalogue::games()).unwrap().header().setup.picks)
}

/// `pairs` has a key of what was sent, and then a path into what was recorded, for each field.
#[track_caller]
fn assert_same(sent: &Value, recorded: &Value, pairs: &str) {
    let [sent, recorded] = [sent, recorded].map(|it| it.as_array().unwrap());
    assert_eq!(sent.len(), recorded.len());
    for (sent, recorded) in sent.iter().zip(recorded) {
        for (key, path) in pairs.split(' ').map(|pair| pair.split_once('=').unwrap()) {
            let [a, b] =
                [&sent[key], recorded.pointer(path).unwrap()].map(|it| it.as_f64().unwrap());
            assert!((a - b).abs() < 1e-9, "{key}: {sent} {recorded}");
        }
    }
}

fn a_2012_bot_is_sent_the_world_as_the_replay_has_it() {
    let machine = machine();
    let played = play(&machine, "log", "--config teams.toml --frames 200");
    played.assert_says("[seat 1] game over");
    assert_eq!(
        (&played.result(0)["faults"], &picks(&machine)[1]),
        (&json!([]), &json!(["medium", "heavy", "destroyer"]))
    );
    let frames = machine.run("replay export match.bsr").objects();
    let expected = json!([
        {"left": 1, "right": -1, "turret": 0, "fire": "none"},
        {"left": 0, "right": 1, "turret": -0.065536, "fire": "premium_preferred"},
        {"left": 0, "right": 0, "turret": 0, "fire": "none"},
    ]);
    assert_eq!(frames[1]["inputs"][1]["tanks"], expected);

    let (seen, mut kinds) =
        (fs::read_to_string(machine.path("seen.jsonl")).unwrap(), BTreeSet::new());
    assert_eq!(seen.lines().count(), 200);
    for (line, frame) in seen.lines().zip(&frames) {
        let context: Value = serde_json::from_str(line).unwrap();
        let (world, state) = (&context["world"], &frame["state"]);
        assert_eq!(
            [&world["tick"], &world["width"], &world["height"]],
            [&frame["frame"], &json!(1280.0), &json!(800.0)]
        );
        assert_eq!(
            world["obstacles"],
            json!([{"id": 6, "width": 120.0, "height": 120.0, "x": 640.0, "y": 400.0}])
        );
        assert_eq!(
            world["players"][1],
            json!({"name": "Seat1", "score": state["scores"][1], "strategy_crashed": false})
        );
        let moving =
            "x=/position/0 y=/position/1 speed_x=/velocity/0 speed_y=/velocity/1 angle=/angle";
        let crewed = "angular_speed=/angular_speed turret_relative_angle=/turret_angle crew_health=/crew hull_durability=/hull \
                      remaining_reloading_time=/reload premium_shell_count=/premium_shells";
        assert_same(&world["tanks"], &state["tanks"], &format!("{moving} {crewed}"));
        assert_same(&world["shells"], &state["shells"], &format!("{moving} id=/id"));
        assert_same(&world["bonuses"], &state["bonuses"], "id=/id x=/position/0 y=/position/1");
        assert_eq!(context["own"], json!(world["tanks"].as_array().unwrap()[3..]));
        for list in ["tanks", "shells", "bonuses"] {
            let types = |it: &Value| {
                Vec::from_iter(it[list].as_array().unwrap().iter().map(|it| it["type"].to_string()))
            };
            kinds.extend(
                types(world)
                    .into_iter()
                    .zip(types(state))
                    .map(|(number, name)| format!("{number}{}", name.trim_matches('"'))),
            );
        }
    }
    assert_eq!(
        Vec::from_iter(kinds).join(" "),
        "0medikit 0medium 0regular 1heavy 1repair_kit 2ammo_crate 2destroyer"
    );
    let first: Value = serde_json::from_str(seen.lines().next().unwrap()).unwrap();
    let row = |it: &Value| {
        json!([
            it["id"],
            it["player_name"],
            it["teammate_index"],
            it["teammate"],
            it["reloading_time"]
        ])
    };
    let tanks = &first["world"]["tanks"];
    assert_eq!(
        [row(&tanks[1]), row(&tanks[5])],
        [json!([1, "Seat0", 1, false, 150]), json!([5, "Seat1", 2, true, 125])]
    );
}

fn split_and_merged_messages_play_the_same_match() {
    let machine = machine();
    let [plain, split, merged] = ["plain", "split", "merged"]
        .map(|mode| play(&machine, mode, "--config teams.toml --frames 12").result(0));
    assert!(
        plain["faults"] == json!([])
            && split["checksum"] == plain["checksum"]
            && merged["checksum"] == plain["checksum"]
    );

    // With one tank the bot sends the 31 bytes of a Java bot's move.
    play(&machine, "plain", "--frames 1").result(0);
    let input = machine.run("replay export match.bsr").result(0)["inputs"][1].take();
    assert_eq!(input, json!({"tanks": [{"left": 1, "right": -1, "turret": 0, "fire": "none"}]}));
}

fn a_2012_bot_that_breaks_the_protocol_or_stops_has_crashed() {
    let machine = machine();
    for (mode, frame, reason) in [
        ("impostor", 0, "another token"),
        ("shy", 0, "exit status: 3"),
        ("rubbish", 5, "message 104, where 6 was due"),
        ("count", 5, "an array of 2147483647 for a team of 3"),
        ("enum", 5, "fire type 9"),
        ("close", 5, "closed its connection"),
        ("stop", 5, "no answer within 2000 ms"),
    ] {
        let result = play(&machine, mode, "--config teams.toml --frames 20").result(0);
        let fault = &result["faults"][0];
        assert!(
            fault["frame"] == frame && fault["reason"].as_str().unwrap().contains(reason),
            "{mode}: {result}"
        );
        let state = machine.run("replay export match.bsr").result(0)["state"].take();
        let last_type = if frame == 0 { "medium" } else { "destroyer" };
        assert_eq!(
            [&state["frame"], &state["gone"], &state["tanks"][5]["type"]],
            [&json!(20), &json!([false, true]), &json!(last_type)]
        );
    }
    let refused = machine.start_with(["play", "--headless", "--seat", "raic:true"]).finish();
    assert!(
        refused.result(2)["error"].as_str().unwrap().contains("plays tanks, and this is hockey")
    );
}

fn a_seat_can_wait_on_a_port() {
    let machine = machine();
    let mut command = machine.command("sh");
    let script = r#""$0" --json play tanks --headless --frames 9 --seat raic-port:0 2> log &
        until port=$(grep -so 'port [0-9]*' log); do sleep 0.05; done
        python3 bot2012.py plain localhost ${port#port } 0000000000000000 >&2; wait $!"#;
    let result: Value =
        serde_json::from_str(&run_tool(command.args(["-ec", script]).arg(crate::rig::program())))
            .unwrap();
    assert_eq!((&result["frames"], &result["faults"]), (&json!(9), &json!([])));
}

fn a_2012_bot_enters_a_tournament() {
    let words =
        "tournament tanks --frames 300 --games 3 --out out --seat ai:expert --seat idle --seat"
            .split(' ');
    let table =
        machine().start_with(words.chain(["raic:python3 bot2012.py plain"])).finish().result(0);
    assert_eq!(
        (&table["standings"][0]["seat"], &table["broken"]),
        (&json!("ai:expert"), &json!([]))
    );
}

fn six_peers_with_their_own_picks_get_identical_replays() {
    let machines = [(); 6].map(|()| machine());
    let flags = "--headless --link relay --record match.bsr";
    let mut host = machines[0].start(&format!(
        "host tanks --listen 127.0.0.1:0 --frames 300 --seat ai --pick Destroyer {flags}"
    ));
    let words = format!("join {} {flags} --seat", host.first("invite"));
    let seats: [&[&str]; 5] = [
        &["ai:expert"],
        &["ai", "--pick", "heavy"],
        &["idle"],
        &["cmd:python3 bots/tanks/bot.py"],
        &["raic:python3 bot2012.py plain"],
    ];
    let guests: Vec<_> = machines[1..]
        .iter()
        .zip(seats)
        .map(|(machine, seat)| machine.start_with(words.split(' ').chain(seat.iter().copied())))
        .collect();
    for result in guests.into_iter().chain([host]).map(|peer| peer.finish().result(0)) {
        assert_eq!((&result["frames"], &result["faults"]), (&json!(300), &json!([])));
        assert!(result["names"].as_array().unwrap().contains(&json!("Starter")), "{result}");
    }
    machines[1..].iter().for_each(|other| drop(machines[0].assert_same_match(other)));
    let mut picked =
        Vec::from_iter(picks(&machines[3]).as_array().unwrap().iter().map(Value::to_string));
    picked[1..].sort();
    assert_eq!(picked.concat(), r#"["destroyer"]["heavy"]["medium"]["medium"]["medium"][]"#);
}

fn a_person_drives_aims_and_fires() {
    let display = Display::new();
    let machine = machine().with_display(&display);
    let window = machine.start(
        "play tanks --config teams.toml --seat human --seat idle --frames 300 --record match.bsr",
    );
    machine.wait_for_frames("match.bsr", 20);
    display.act("mousemove 900 600 key Tab sleep 0.2 mousedown 1 keydown s");
    window.finish().result(0);

    let order = machine.run("replay export match.bsr").result(0)["inputs"][0]["tanks"][1].take();
    assert_eq!(
        [&order["left"], &order["right"], &order["fire"]],
        [&json!(-1), &json!(-1), &json!("regular")]
    );
}
