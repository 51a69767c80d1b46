//! The second game, through the same commands as the first.

use crate::networks::play;
use crate::rig::{Display, Machine, Need, tests};

tests! {
    [] => the_largest_team_plays_online, a_larger_team_is_refused_online_and_plays_locally;
    [Need::Xvfb] => a_person_flies_one_saucer_and_the_autopilot_the_rest;
}

const HOST: &str = "saucers --listen 127.0.0.1:0 --config team.toml";

fn with_team(size: u16) -> Machine {
    let machine = Machine::here();
    machine.write("team.toml", format!("team_size = {size}\ntrack_width = 200\nstart_depth = 100"));
    machine
}

fn the_largest_team_plays_online() {
    let host_flags = format!("{HOST} --frames 60");
    let [result, _] = play(&with_team(252), &Machine::here(), &host_flags, "--link relay");
    assert_eq!((&result["game"], &result["frames"]), (&"saucers".into(), &60.into()));
}

fn a_larger_team_is_refused_online_and_plays_locally() {
    let machine = with_team(253);
    let refused = machine.run(&format!("host {HOST} --headless --link relay"));
    refused.result(2);
    refused.assert_says("too large to play online");
    machine.run("play saucers --config team.toml --headless --frames 5").result(0);
}

fn a_person_flies_one_saucer_and_the_autopilot_the_rest() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    machine.write("wide.toml", "team_size = 2\ntrack_width = 2000");
    let window =
        machine.start("play saucers --seed 1 --config wide.toml --frames 140 --record match.bsr");
    machine.wait_for_frames("match.bsr", 20);
    display.act("mousemove 5 200 key Tab sleep 0.2 key f sleep 0.2 keydown Up");
    for _ in 0..3 {
        display.act("sleep 0.3 key Right");
    }
    window.finish().result(0);

    let frames = machine.run("replay export match.bsr").objects();
    let [flown, other] = [0, 1].map(|index| {
        let input = &frames.last().unwrap()["inputs"][0]["saucers"][index];
        ["flow", "turn"].map(|key| input[key].as_f64().unwrap())
    });
    assert!(flown[0] == 1.0 && flown[1] > 3.0, "{flown:?}");
    assert!(other[0] < 1.0 && other[1].abs() < 3.0, "{other:?}");
}
