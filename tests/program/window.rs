//! A person at a real window.

use serde_json::Value;

use crate::rig::{Display, Machine, Need, Network, tests, wait_until};

tests! {
    [Need::Xvfb] =>
        the_mouse_moves_the_mallet,
        a_windowed_match_is_recorded_unasked_and_can_be_played_again;
    [Need::Xvfb, Need::Namespaces] => two_people_play_over_webrtc_each_from_their_own_end;
}

/// A pixel of the window that lies in the near half of the table, right of the middle.
const NEAR_RIGHT: &str = "mousemove 578 547";
/// Where that pixel is on the table, in metres, for seat 0.
const NEAR_RIGHT_PLACE: [f64; 2] = [0.31, -0.665];

#[track_caller]
pub fn assert_near(point: &Value, [x, y]: [f64; 2]) {
    let [found_x, found_y] = [0, 1].map(|axis| point[axis].as_f64().unwrap_or(f64::NAN));
    assert!((found_x - x).hypot(found_y - y) < 0.02, "{point} is not near [{x}, {y}]");
}

#[track_caller]
fn assert_steered_to(machine: &Machine, seat: usize, place: [f64; 2]) {
    let frames = machine.run("replay export match.bsr").objects();
    assert_eq!(frames[1]["inputs"][seat]["target"], Value::Null, "the mouse had not moved yet");
    let last = frames.last().unwrap();
    assert_near(&last["inputs"][seat]["target"], place);
    assert_near(&last["state"]["mallets"][seat]["position"], place);
}

fn the_mouse_moves_the_mallet() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    let window = machine.start("play --seat human --seat idle --frames 300 --record match.bsr");
    machine.wait_for_frames("match.bsr", 60);
    display.act(NEAR_RIGHT);
    window.finish().result(0);
    assert_steered_to(&machine, 0, NEAR_RIGHT_PLACE);
}

fn a_windowed_match_is_recorded_unasked_and_can_be_played_again() {
    let display = Display::new();
    let machine = Machine::here().with_display(&display);
    machine.write("goal.toml", "goals_to_win = 1\n[puck]\nposition = [0, 0.93]\nvelocity = [0, 1]");
    let mut window = machine.start("play --seed 5 --config goal.toml");
    assert_eq!(window.json_line(0)["winner"], 0);
    let folder = machine.path("bitstep/replays");
    wait_until("the rematch", || {
        display.act("key r sleep 0.3");
        (folder.read_dir().unwrap().count() > 1).then_some(())
    });
    let rematch = window.json_line(1);
    let replay = machine.run(&format!("replay verify {}", rematch["replay"].as_str().unwrap()));
    assert_eq!((&replay.result(0)["seed"], &rematch["seed"]), (&6.into(), &6.into()));
}

fn two_people_play_over_webrtc_each_from_their_own_end() {
    let (mut network, displays) = (Network::new(), [Display::new(), Display::new()]);
    let [host, guest] = displays.each_ref().map(|it| network.add_machine().with_display(it));
    let mut hosting = host.start("host --frames 360 --link webrtc --record match.bsr");
    let joining = guest.start(&format!("join {} --record match.bsr", hosting.first("invite")));
    guest.wait_for_frames("match.bsr", 60);
    displays.iter().for_each(|display| display.act(NEAR_RIGHT));

    assert_eq!(hosting.finish().result(0)["link"], "webrtc");
    joining.finish().result(0);
    host.assert_same_match(&guest);
    assert_steered_to(&host, 0, NEAR_RIGHT_PLACE);
    assert_steered_to(&host, 1, NEAR_RIGHT_PLACE.map(|part| -part));
}
