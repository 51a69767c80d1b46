use bitstep_core::{Fixed, Game, Rng};
use bitstep_games::hockey::{Config, Drill, Event, Hockey, Input};

use super::*;
use crate::{to_fixed, vec2};

/// The table's scale in the default window.
const PIXELS_A_METRE: f64 = 320.0;
/// Metres a second.
const SWIPE_SPEED: f64 = 2.5;
const SWIPE_START: f64 = 1.0;

/// A hand that waves across the table, stops behind the puck, and then swipes through it.
fn hand(time: f64) -> Vec2 {
    let x = if time < 0.75 { 0.3 * (time / 0.75 * std::f64::consts::TAU).sin() } else { 0.0 };
    let y = -0.85 + SWIPE_SPEED * (time - SWIPE_START).clamp(0.0, 0.3);
    (vec2(x as f32, y as f32) * PIXELS_A_METRE as f32).round()
}

#[derive(Clone, Copy)]
enum Window {
    /// Gets every report, with no time.
    Native,
    /// Gets only a frame's newest report, with a time that is rounded to 0.1 ms.
    Browser,
}

type Sample = fn(&Pointer, f64) -> Vec2;

fn when_due(pointer: &Pointer, due: f64) -> Vec2 {
    pointer.at(Duration::from_secs_f64(due)).unwrap()
}

/// The puck's speed after that swipe, with the three clocks out of phase as the seed says.
fn shot(mouse_rate: f64, screen_rate: f64, seed: u64, window: Window, sample: Sample) -> f64 {
    let mut rng = Rng::new(seed);
    let mut share = || rng.between(Fixed::ZERO, Fixed::ONE).to_f64();
    let mut config = Config::default();
    let position = to_fixed(vec2(0.0, -0.5 + 0.2 * share() as f32)).unwrap();
    config.puck = Some(Drill { position, ..Drill::default() });
    let game = Hockey::new(&config).unwrap();
    let mut state = game.start(0, &[(), ()]).unwrap();

    let (mut report, mut due, mut drawn) = (share() / mouse_rate, share() / 60.0, 0.0);
    let (mut pointer, mut last, mut events) = (Pointer::default(), None, Vec::new());
    let mut stamp = 0.0;
    while drawn < 2.0 {
        drawn += 1.0 / screen_rate;
        let now = drawn + 0.001 * share();
        let mut reports = Vec::new();
        while report <= now {
            // A mouse sends no reports while it is still.
            let place = hand(report);
            if last.replace(place) != Some(place) {
                reports.push(place);
                stamp = (report * 1e4).floor() / 1e4;
            }
            report += 1.0 / mouse_rate;
        }
        let [time, age] = [now, now - stamp].map(Duration::from_secs_f64);
        match window {
            Window::Native => pointer.poll(time, &reports, None),
            Window::Browser => pointer.poll(time, reports.pop().as_slice(), Some(age)),
        }
        while due <= now && last.is_some() {
            let target = to_fixed(sample(&pointer, due) / PIXELS_A_METRE as f32).unwrap();
            game.step(
                &mut state,
                &[Some(Input::toward(target)), Some(Input::default())],
                &mut events,
            );
            if events.iter().any(|event| matches!(event, Event::Hit { .. })) {
                return state.puck.velocity.length().to_f64();
            }
            due += 1.0 / 60.0;
        }
    }
    panic!("the swipe missed the puck");
}

/// The worst gap between the three mice in one swipe, and the worst miss of the ideal shot, as fractions.
fn errors(window: Window, sample: Sample) -> (f64, f64) {
    let ideal = SWIPE_SPEED * (1.0 + <Config>::default().mallet_restitution.to_f64());
    let (mut gap, mut miss) = (0.0_f64, 0.0_f64);
    for screen in [30.0, 59.94, 60.0, 75.0, 144.0, 240.0] {
        for seed in 0..50 {
            let mut shots =
                [60.0, 125.0, 1000.0].map(|mouse| shot(mouse, screen, seed, window, sample));
            shots.sort_by(f64::total_cmp);
            gap = gap.max(shots[2] / shots[0] - 1.0);
            miss = miss.max(shots[2] / ideal - 1.0).max(1.0 - shots[0] / ideal);
        }
    }
    println!("between mice: {:.1}%; from the ideal: {:.1}%", gap * 100.0, miss * 100.0);
    (gap, miss)
}

#[test]
fn a_steady_swipe_gives_the_same_shot_from_any_mouse_on_any_screen() {
    for window in [Window::Native, Window::Browser] {
        let (gap, miss) = errors(window, when_due);
        assert!(gap < 0.1 && miss < 0.07);
    }
}

#[test]
fn taking_the_newest_report_would_not() {
    assert!(errors(Window::Native, |pointer, _| *pointer.reports.back().unwrap()).0 > 0.4);
}

#[test]
fn the_pointer_comes_to_rest_exactly_where_the_mouse_did() {
    let millis = Duration::from_millis;
    for age in [None, Some(millis(3))] {
        let mut pointer = Pointer::default();
        assert_eq!(pointer.at(millis(0)), None);
        pointer.poll(millis(10), &[vec2(5.0, 5.0)], age);
        pointer.poll(millis(20), &[vec2(50.0, 20.0), vec2(90.0, 40.0)], age);
        (3..200).for_each(|poll| pointer.poll(millis(poll * 10), &[], age));
        assert_eq!(pointer.at(millis(1995)), Some(vec2(90.0, 40.0)));
        assert_eq!(pointer.reports.len(), 1, "old reports are let go");
    }
}
