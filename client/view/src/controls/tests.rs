use macroquad::math::vec2;

use super::*;
use crate::actions::{Action, PadInput};

fn with_pads(controls: &mut Controls, sticks: &[Vec2]) {
    let pad = |(id, &stick)| Pad { id: Some(id), sticks: [stick, Vec2::ZERO], ..Pad::default() };
    let pads = sticks.iter().enumerate().map(pad).collect();
    controls.take_in(Events::default(), pads, Duration::ZERO);
}

fn pressing(id: usize, input: PadInput) -> Pad {
    let mut pad = Pad { id: Some(id), ..Pad::default() };
    pad.buttons[input as usize] = 1.0;
    pad
}

const FIRE: Action = Action::button("Fire")
    .keys(&[KeyCode::Enter])
    .second_keys(&[KeyCode::F])
    .pad(&[PadInput::South, PadInput::East, PadInput::RightTrigger])
    .mouse(MouseButton::Left);
const AIM: Action = Action::stick("Aim").pad(PadInput::RIGHT_STICK).off_screen();

fn in_play(seats: &[u8]) -> Controls {
    let mut controls = Controls::default();
    let keymap = Keymap { actions: &[Action::MOVE, FIRE, AIM], ..Keymap::default() };
    controls.follow(Sensitivity::default(), keymap, Some(Rect::new(0.0, 0.0, 600.0, 300.0)));
    controls.set_people(seats);
    controls
}

fn touch(controls: &mut Controls, millis: u64, touches: &[(TouchPhase, u64, Vec2)]) {
    let touches = touches.iter().map(|&(phase, system_id, at)| TouchEvent { phase, system_id, at });
    let events = Events { touches: touches.collect(), ..Events::default() };
    controls.take_in(events, Vec::new(), Duration::from_millis(millis));
}

#[test]
fn a_stick_does_nothing_in_its_dead_zone_and_starts_gently_past_it() {
    let mut controls = Controls::default();
    let leans = [0.1, 0.16, 1.0].map(|lean| {
        with_pads(&mut controls, &[vec2(lean, 0.0)]);
        (controls.anyone().direction(Action::MOVE).x * 100.0).round()
    });
    assert_eq!(leans, [0.0, 1.0, 100.0]);
}

#[test]
fn pads_find_their_people_as_they_are_plugged_in_and_out() {
    let mut controls = Controls::default();
    let mut steering = |sticks: &[Vec2]| {
        with_pads(&mut controls, sticks);
        controls.set_people(&[0, 1]);
        [0, 1].map(|seat| controls.player(seat).direction(Action::MOVE))
    };
    assert_eq!(steering(&[Vec2::X]), [Vec2::ZERO, Vec2::X]);
    assert_eq!(steering(&[Vec2::X, Vec2::Y]), [Vec2::X, Vec2::Y]);
    assert_eq!(steering(&[]), [Vec2::ZERO; 2]);
}

#[test]
fn a_leaning_stick_is_one_press_of_an_arrow() {
    let mut controls = Controls::default();
    let presses = [0.9, 1.0, 0.0, 0.9].map(|lean| {
        with_pads(&mut controls, &[vec2(0.0, lean)]);
        controls.was_pressed(KeyCode::Down)
    });
    assert_eq!(presses, [true, false, false, true]);
}

#[test]
fn a_finger_goes_on_steering_after_a_late_frame() {
    let (mut controls, here) = (Controls::default(), vec2(10.0, 10.0));
    touch(&mut controls, 10, &[(TouchPhase::Started, 0, here)]);
    controls.let_go();
    touch(&mut controls, 280, &[(TouchPhase::Moved, 0, here)]);
    assert_eq!(controls.fingers().map(|finger| finger.at).collect::<Vec<_>>(), [here]);
}

#[test]
fn a_finger_that_lifts_and_lands_within_a_frame_is_a_new_one_at_its_new_place() {
    let (mut controls, here, there) = (Controls::default(), vec2(10.0, 10.0), vec2(300.0, 50.0));
    touch(&mut controls, 10, &[(TouchPhase::Started, 0, here)]);
    let first = controls.fingers().next().unwrap();
    touch(&mut controls, 26, &[(TouchPhase::Ended, 0, here), (TouchPhase::Started, 0, there)]);
    let fingers: Vec<_> = controls.fingers().collect();
    assert!(matches!(fingers[..], [second] if second.id != first.id && second.at == there));
    assert_eq!(controls.taps, [Tap { start: here, end: here, began: Duration::from_millis(10) }]);
}

#[test]
fn a_tap_counts_whatever_other_fingers_do_meanwhile() {
    let (mut controls, pause, table) = (Controls::default(), vec2(10.0, 690.0), vec2(200.0, 50.0));
    touch(&mut controls, 10, &[(TouchPhase::Started, 0, table)]);
    touch(&mut controls, 500, &[(TouchPhase::Started, 1, pause)]);
    touch(&mut controls, 520, &[(TouchPhase::Ended, 0, table), (TouchPhase::Started, 2, table)]);
    touch(&mut controls, 560, &[(TouchPhase::Ended, 1, pause)]);
    let began = Duration::from_millis(500);
    assert_eq!(controls.taps, [Tap { start: pause, end: pause, began }]);
    assert_eq!(controls.hints.device, Device::Touch);
}

#[test]
fn a_pads_button_that_is_held_through_a_stall_is_pressed_once() {
    let mut controls = Controls::default();
    let mut is_pressed = || {
        let pad = pressing(0, PadInput::South);
        controls.let_go();
        controls.take_in(Events::default(), vec![pad], Duration::ZERO);
        controls.was_pressed(KeyCode::Enter)
    };
    assert_eq!([is_pressed(), is_pressed()], [true, false]);
}

#[test]
fn each_of_four_people_has_only_their_own_presses() {
    let seats = [1, 2, 3, 5];
    let who_fires = |key: Option<KeyCode>, pad: Option<usize>| {
        let mut controls = in_play(&seats);
        let events =
            Events { keys: Vec::from_iter(key.map(|key| (key, false))), ..Events::default() };
        let input = |id| if pad == Some(id) { PadInput::South } else { PadInput::Select };
        controls.take_in(events, [0, 1].map(|id| pressing(id, input(id))).into(), Duration::ZERO);
        let pressed = seats.map(|seat| controls.player(seat).was_pressed(FIRE));
        assert_eq!(pressed, seats.map(|seat| controls.player(seat).is_held(FIRE)));
        pressed.map(u8::from)
    };
    assert_eq!(who_fires(Some(KeyCode::Enter), None), [1, 0, 0, 0]);
    assert_eq!(who_fires(Some(KeyCode::F), None), [0, 1, 0, 0]);
    assert_eq!(who_fires(None, Some(0)), [0, 0, 1, 0]);
    assert_eq!(who_fires(None, Some(1)), [0, 0, 0, 1]);
}

#[test]
fn a_trigger_and_the_right_stick_give_amounts() {
    let (mut controls, mut pad) = (in_play(&[0]), pressing(0, PadInput::Select));
    pad.buttons[PadInput::RightTrigger as usize] = 0.25;
    pad.sticks[1] = Vec2::NEG_Y;
    controls.take_in(Events::default(), vec![pad], Duration::ZERO);
    let player = controls.player(0);
    assert_eq!((player.amount(FIRE), player.is_held(FIRE)), (0.25, false));
    assert_eq!([AIM, Action::MOVE].map(|it| player.direction(it)), [Vec2::NEG_Y, Vec2::ZERO]);
}

#[test]
fn a_pad_that_drops_out_takes_no_other_from_its_person_and_comes_back_to_its_own() {
    let mut controls = in_play(&[0, 1, 2]);
    let mut who_holds = |ids: &[usize], firing: usize| {
        let input = |id| if id == firing { PadInput::South } else { PadInput::Select };
        let pads = ids.iter().map(|&id| pressing(id, input(id))).collect();
        controls.take_in(Events::default(), pads, Duration::ZERO);
        (0..3).find(|&seat| controls.player(seat).is_held(FIRE))
    };
    assert_eq!(who_holds(&[0, 1, 2], 0), Some(0));
    assert_eq!(who_holds(&[0, 2], 0), Some(0));
    assert_eq!(who_holds(&[0, 2, 7], 7), Some(1));
}

#[test]
fn a_pads_east_button_pauses_only_where_no_action_has_it() {
    let pauses = [in_play(&[0]), Controls::default()].map(|mut controls| {
        controls.take_in(Events::default(), vec![pressing(0, PadInput::East)], Duration::ZERO);
        controls.was_pressed(KeyCode::Escape)
    });
    assert_eq!(pauses, [false, true]);
}

#[test]
fn thumbs_work_the_stick_and_a_button_and_other_fingers_reach_the_view() {
    let mut controls = in_play(&[0]);
    let (stick, button, sky) = (vec2(70.0, 230.0), vec2(550.0, 250.0), vec2(300.0, 20.0));
    touch(&mut controls, 10, &[(TouchPhase::Started, 0, stick), (TouchPhase::Started, 1, sky)]);
    assert!(!controls.player(0).is_held(FIRE), "a finger is no mouse button");
    let far_right = stick + Vec2::X * 480.0;
    touch(&mut controls, 26, &[(TouchPhase::Moved, 0, far_right)]);
    assert_eq!(controls.player(0).direction(Action::MOVE), Vec2::X);
    assert_eq!(controls.player(0).flick(Action::MOVE), Some(Vec2::X));
    assert!(!controls.player(0).is_held(FIRE));

    touch(&mut controls, 42, &[(TouchPhase::Started, 2, button), (TouchPhase::Ended, 2, button)]);
    assert!(controls.player(0).is_held(FIRE) && controls.click(MouseButton::Left).is_none());
    touch(&mut controls, 58, &[(TouchPhase::Cancelled, 0, far_right)]);
    assert_eq!(
        (controls.anyone().direction(Action::MOVE), controls.player(0).is_held(FIRE)),
        (Vec2::ZERO, false)
    );
    assert_eq!(controls.fingers().map(|finger| finger.start).collect::<Vec<_>>(), [sky]);
}
