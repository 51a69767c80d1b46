//! Teams, pausing and resuming, between real programs.

use serde_json::json;

use crate::browser::DESKTOP;
use crate::rig::{Browser, HAS_STARTED, Machine, Need, Network, Page, tests, wait_until};

tests! {
    [] =>
        sixteen_machines_fly_a_race_to_a_winning_team,
        a_resumed_match_is_one_replay,
        a_file_that_cannot_be_resumed_says_why,
        the_starter_bots_play_doubles_and_fly_in_a_crew;
    [Need::Browser, Need::Namespaces] =>
        four_browsers_choose_sides_and_play_doubles,
        a_paused_match_is_stopped_and_resumed_from_the_library,
        a_thumb_steers_in_a_crew;
}

const PHONE: [u32; 3] = [360, 700, 1];
const FLAGS: &str = "--headless --link relay --record match.bsr";

fn sixteen_machines_fly_a_race_to_a_winning_team() {
    let host = Machine::here();
    host.write("crews.toml", "pilots = 8\nfuel = 0.5");
    let mut hosting = host.start(&format!(
        "host saucers --config crews.toml --seed 1 --listen 127.0.0.1:0 --seat ai:cruise {FLAGS}"
    ));
    let invite = hosting.first("invite");
    let stranger =
        Machine::here().run(&format!("join {invite} --team green --headless --link relay"));
    stranger.result(2);
    stranger.assert_says("no team called `green`; it has: Blue, Orange");
    let machines = [(); 15].map(|()| Machine::here());
    let guests = machines.iter().enumerate().map(|(index, machine)| {
        let (team, ai) = if index < 8 { ("orange", "formation") } else { ("blue", "cruise") };
        machine.start(&format!("join {invite} --team {team} --seat ai:{ai} {FLAGS}"))
    });
    let results: Vec<_> =
        guests.collect::<Vec<_>>().into_iter().map(|it| it.finish().result(0)).collect();
    let result = hosting.finish().result(0);
    let team = usize::from(result["scores"][1].as_f64() > result["scores"][0].as_f64());
    assert_eq!(result["winners"], result["teams"][team]["seats"]);
    assert!(
        result["names"]
            .as_array()
            .unwrap()
            .iter()
            .skip(1)
            .step_by(2)
            .all(|name| name.as_str().unwrap().starts_with("ai:formation"))
    );
    for (theirs, machine) in results.iter().zip(&machines) {
        assert_eq!(theirs["winners"], result["winners"]);
        host.assert_same_match(machine);
    }
    assert_eq!(host.run("replay info match.bsr").result(0)["winners"], result["winners"]);
}

fn a_resumed_match_is_one_replay() {
    for (game, guests) in [("hockey", 1), ("doubles", 3)] {
        let host = Machine::here();
        host.write("long.toml", "goals_to_win = 100");
        host.run(&format!("play {game} --config long.toml --headless --frames 3000 --seat ai:expert --seat ai:expert --record earlier.bsr")).result(0);
        let mut hosting = host.start(&format!(
            "host --resume earlier.bsr --frames 3060 --seat ai --listen 127.0.0.1:0 {FLAGS}"
        ));
        let invite = hosting.first("invite");
        let machines: Vec<_> = (0..guests).map(|_| Machine::here()).collect();
        let guests: Vec<_> =
            machines.iter().map(|it| it.start(&format!("join {invite} {FLAGS}"))).collect();
        assert_eq!(hosting.finish().result(0)["frames"], 3060);
        for (guest, machine) in guests.into_iter().zip(&machines) {
            guest.finish().result(0);
            assert_eq!(host.assert_same_match(machine)["frames"], 3060);
        }
        let compared = host.run("replay diff earlier.bsr match.bsr").result(1);
        assert_eq!((&compared["cause"], &compared["frame"]), (&json!("length"), &json!(3001)));
    }
}

fn a_file_that_cannot_be_resumed_says_why() {
    let host = Machine::here();
    host.run("play --headless --frames 900 --record half.bsr").result(0);
    host.run("play pursuit --headless --record whole.bsr").result(0);
    let mut damaged = std::fs::read(host.path("half.bsr")).unwrap();
    let middle = damaged.len() * 2 / 3;
    damaged[middle] ^= 0x55;
    host.write("damaged.bsr", damaged);
    host.write("letter.txt", "Dear Ann");
    for (flags, words) in [
        ("whole.bsr", "that match is finished"),
        ("damaged.bsr", "damaged"),
        ("letter.txt", "not a"),
        ("missing.bsr", "cannot resume missing.bsr"),
        ("half.bsr tanks", "it is a match of hockey, not of tanks"),
        ("half.bsr --frames 900", "--frames counts from frame 0"),
        ("half.bsr --record half.bsr --overwrite", "must name another file"),
    ] {
        let refused = host.run(&format!("host --headless --resume {flags}"));
        refused.result(2);
        refused.assert_says(words);
    }
}

fn the_starter_bots_play_doubles_and_fly_in_a_crew() {
    let machine = Machine::here();
    machine.write("doubles.toml", "goals_to_win = 2");
    machine.write("saucers.toml", "pilots = 2\nteam_size = 3\nfuel = 2");
    for (game, folder) in [("doubles", "hockey"), ("saucers", "saucers")] {
        let bot = format!("cmd:python3 '{}/../bots/{folder}/bot.py'", env!("CARGO_MANIFEST_DIR"));
        let config = format!("{game}.toml");
        let flags = ["play", game, "--headless", "--seed", "1", "--config", &config];
        let seats = ["idle", &bot, "idle", &bot].map(|seat| ["--seat", seat]).concat();
        let result = machine.start_with(flags.into_iter().chain(seats)).finish().result(0);
        assert_eq!((&result["winners"], &result["faults"]), (&json!([1, 3]), &json!([])));
    }
}

fn four_browsers_choose_sides_and_play_doubles() {
    let mut network = Network::new();
    let machines = [(); 4].map(|()| network.add_machine());
    machines[0].write(
        "drill.toml",
        "goals_to_win = 1\n[puck]\nposition = [0.18, -0.6]\nvelocity = [0, 1]",
    );
    let mut club = machines[0].start("host doubles --config drill.toml --headless --seat remote --seat remote --seat remote --seat remote");
    let invite = club.first("invite");
    let mut browsers = machines.each_ref().map(|machine| {
        let mut browser = Browser::open(machine, &invite, PHONE);
        browser.read("(you)");
        browser
    });
    browsers[0].click("Join Orange");
    browsers[1].read("Waiting to swap");
    browsers[1].screenshot("doubles-lobby");
    browsers[1].click("Join Blue");
    browsers[0].button("Join Blue");
    browsers[0].click("Chat");
    browsers[0].click("To everyone");
    browsers[0].click("Hello!");
    browsers[3].read("to the team: Hello!");
    browsers.iter_mut().for_each(|browser| browser.click("Ready"));
    browsers[0].wait_for(HAS_STARTED);
    browsers[0].screenshot("doubles-phone");
    for (browser, machine) in browsers.iter_mut().zip(&machines) {
        browser.read("Blue wins");
        assert_eq!(browser.finish(machine)["winners"], json!([0, 2]));
        machines[0].assert_same_match(machine);
    }
    browsers[1].read("That is your team");
    browsers[1].screenshot("doubles-result");
}

fn a_paused_match_is_stopped_and_resumed_from_the_library() {
    let mut network = Network::new();
    let [server, host, guest] = [(); 3].map(|()| network.add_machine());
    let mut serving = server.start("serve");
    let mut browser =
        Browser::open(&host, &format!("{}/?host&game=doubles", serving.first("url")), DESKTOP);
    let join = |browser: &mut Browser| {
        guest.start(&format!(
            "join {} --headless --seat ai --seat ai --record match.bsr --overwrite",
            browser.read("/r/")
        ))
    };
    browser.click("Two of us here");
    let friends = join(&mut browser);
    browser.read("ai (2)");
    browser.screenshot("doubles-together");
    browser.click("Ready");
    guest.wait_for_frames("match.bsr", 120);
    browser.screenshot("doubles");
    browser.click("Menu");
    browser.click("Pause for everyone");
    browser.read("You have paused");
    browser.screenshot("paused");
    browser.click("Stop, and resume");
    let stopped = friends.finish();
    stopped.assert_says("Player 1 has paused the match");
    stopped.assert_says("The host stopped the match, to resume it later");
    browser.read("To play on");
    browser.screenshot("adjourned");
    for label in ["The room", "Leave", "Leave", "Replays"] {
        browser.click(label);
    }
    browser.button("To be resumed");
    browser.click("More");
    browser.click("Resume with friends");
    browser.read("An unfinished match goes on from");
    browser.click("Two of us here");
    std::fs::rename(guest.path("match.bsr"), guest.path("earlier.bsr")).unwrap();
    let frames = guest.run("replay info earlier.bsr").result(0)["frames"].as_u64().unwrap() as u32;
    let friends = join(&mut browser);
    browser.read("ai (2)");
    browser.screenshot("resuming");
    browser.click("Ready");
    guest.wait_for_frames("match.bsr", frames + 60);
    friends.signal("INT");
    friends.finish();
    let compared = guest.run("replay diff earlier.bsr match.bsr").result(1);
    // The two machines had stopped a few frames apart.
    assert!(compared["frame"].as_u64().unwrap() + 30 > u64::from(frames), "{compared}");
}

fn a_thumb_steers_in_a_crew() {
    let mut network = Network::new();
    let [host, visitor] = [(); 2].map(|()| network.add_machine());
    host.write("crews.toml", "pilots = 8");
    let mut hosting = host.start(&format!(
        "host saucers --config crews.toml --seed 3 --seat ai --seat remote --seat open {FLAGS}"
    ));
    let mut browser = Browser::open(&visitor, &hosting.first("invite"), PHONE);
    browser.read("Crews of 8");
    browser.screenshot("crew-lobby");
    browser.click("Ready");
    browser.wait_for(HAS_STARTED);
    browser.touch("touchStart", &[[180.0, 400.0]]);
    browser.touch("touchMove", &[[180.0, 330.0]]);
    let speeds = || -> Vec<f64> {
        let frames = host.run("replay export match.bsr").objects();
        frames.iter().filter_map(|it| it["state"]["saucers"][8]["velocity"][0].as_f64()).collect()
    };
    let sprint = wait_until("a sprint", || speeds().iter().position(|speed| *speed > 7.0));
    browser.screenshot("crew-steering");
    browser.touch("touchEnd", &[]);
    // It first drops back into its crew's line, for a time that depends on the sprint's length.
    let is_cruising = |speeds: &[f64]| speeds.iter().all(|speed| (3.5..6.5).contains(speed));
    wait_until("two seconds of cruising", || {
        speeds().get(sprint..)?.windows(120).any(is_cruising).then_some(())
    });
    browser.screenshot("crew");
    hosting.assert_running();
    hosting.signal("INT");
    hosting.finish();
}
