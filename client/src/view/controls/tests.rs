use super::*;

fn with_pads(controls: &mut Controls, sticks: &[Vec2]) {
    let pads = sticks.iter().map(|&stick| Pad { stick, ..Pad::default() }).collect();
    controls.take_in(Events::default(), pads, Duration::ZERO);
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
        (controls.arrows().x * 100.0).round()
    });
    assert_eq!(leans, [0.0, 1.0, 100.0]);
}

#[test]
fn pads_find_their_people_as_they_are_plugged_in_and_out() {
    let mut controls = Controls::default();
    let mut steering = |sticks: &[Vec2]| {
        with_pads(&mut controls, sticks);
        [0, 1].map(|person| controls.stick(person, 2))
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
        let pad = Pad { buttons: [true, false, false, false, false], ..Pad::default() };
        controls.let_go();
        controls.take_in(Events::default(), vec![pad], Duration::ZERO);
        controls.was_pressed(KeyCode::Enter)
    };
    assert_eq!([is_pressed(), is_pressed()], [true, false]);
}
