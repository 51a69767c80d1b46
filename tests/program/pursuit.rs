//! Group pursuit: its commands, and a turn-based match online and in a window.

use std::fs;

use serde_json::json;

use crate::networks::compare;
use crate::rig::{Display, Machine, Need, run_tool, tests};

tests! {
    [] => the_map_is_given_as_json_text_and_a_picture, solving_gives_the_value_and_a_line_or_null, best_play_online_takes_the_solved_number_of_moves;
    [Need::Xvfb] => a_person_drives_each_car_and_then_hands_over_to_best_play;
}

const TWO_CARS: &str = "evader = [2, 7]\n[[cars]]\n[[cars]]\nposition = [3, 0]\nheading = 'east'";

fn the_map_is_given_as_json_text_and_a_picture() {
    let machine = Machine::here();
    let cells = machine.run("pursuit map").result(0)["cells"].take();
    assert_eq!(
        (cells.as_array().unwrap().len(), &cells[0]),
        (70, &json!({"x": -2, "y": -1, "moves": 9, "cars": [9]}))
    );
    let text = run_tool(machine.command(crate::rig::program()).args(["pursuit", "map"]));
    assert!(text.contains("  -1   9   0   0   0   1   1   3   4   5   8\n"), "{text}");

    machine.write("two.toml", TWO_CARS);
    let joint = machine.run("pursuit map --config two.toml --picture map.svg --json").result(0);
    assert!(
        joint["cells"]
            .as_array()
            .unwrap()
            .contains(&json!({"x": 5, "y": 0, "moves": 1, "cars": [3, 1]}))
    );
    assert_eq!(fs::read_to_string(machine.path("map.svg")).unwrap().matches(" rx=").count(), 140);
    machine.run("pursuit map --picture map.svg").assert_says("add --overwrite");
}

fn solving_gives_the_value_and_a_line_or_null() {
    let machine = Machine::here();
    let solve = |config: &str| {
        machine.write("start.toml", config);
        machine.run("pursuit solve --config start.toml")
    };
    let solved = solve("evader = [2, 7]\n[[cars]]").result(0);
    assert_eq!((&solved["moves"], solved["line"].as_array().unwrap().len()), (&json!(11), 21));
    assert!(solve(TWO_CARS).result(0)["moves"].as_u64().unwrap() <= 11);
    assert!(solve("cars = []").result(2)["error"].as_str().unwrap().contains("`cars`"));
    assert_eq!(solve("evader = [-3, 0]\n[[cars]]").result(0)["moves"], json!(null));

    let hopeless = machine.run("play pursuit --headless --config start.toml");
    hopeless.assert_says("cannot force a capture");
    assert_eq!(hopeless.result(0)["winner"], 1);
}

fn best_play_online_takes_the_solved_number_of_moves() {
    let (host, guest) = (Machine::here(), Machine::here());
    let moves = host.run("pursuit solve").result(0)["moves"].take();
    let flags = "--headless --link relay --seat ai:exact --record match.bsr";
    let mut hosting = host
        .start(&format!("host pursuit --listen 127.0.0.1:0 --simulate ping=50ms,loss=10% {flags}"));
    let joined = guest.run(&format!("join {} {flags}", hosting.first("invite"))).result(0);
    let results = [hosting.finish().result(0), joined];
    compare(&host, &guest, &results);
    assert!(results.iter().all(|it| it["winner"] == 0 && it["rollbacks"] == 0), "{results:?}");
    assert_eq!(host.run("replay export match.bsr").result(0)["state"]["moves"], moves);
}

fn a_person_drives_each_car_and_then_hands_over_to_best_play() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    machine.write("two.toml", TWO_CARS);
    let window = machine.start("play pursuit --config two.toml --frames 6 --record match.bsr");
    machine.wait_for_frames("match.bsr", 0);
    // The keys are the map's directions, and a car has only two.
    crate::rig::wait_until("the first move", || {
        display.act("mousemove 5 300 key Left key Up sleep 0.1 key Down sleep 0.1");
        (machine.run("replay info match.bsr").objects().pop()?["frames"] != 0).then_some(())
    });
    display.act("key space");
    window.finish().result(0);
    assert_eq!(
        machine.run("replay export match.bsr").objects()[1]["inputs"][0]["cars"],
        json!(["straight", "right"])
    );
}
