use bitstep_core::{Angle, Fixed, Rng, Vec2};
use bitstep_games::tanks::{Effect, Event, Fire, Kind, Shell, ShellKind};
use serde_json::json;

use crate::{Range, assert_near, firing, fixed, point};

const MUZZLE: f64 = 1067.5;

fn effects(range: &Range) -> Vec<Effect> {
    range
        .events
        .iter()
        .filter_map(|it| if let Event::Hit(_, effect) = it { Some(*effect) } else { None })
        .collect()
}

/// How far a regular shell has flown after `ticks` ticks.
fn flown(ticks: i32) -> f64 {
    (1..=ticks).map(|tick| 50.0 / 3.0 * 0.995_f64.powi(tick)).sum()
}

/// Fires at the middle of tank 1's side, which is turned by `degrees` and is struck in tick 10.
fn side_shot(degrees: f64, fire: Fire) -> Range {
    let (mut range, (sin, cos)) = (Range::of_mediums(), degrees.to_radians().sin_cos());
    let face = MUZZLE + flown(10) + 11.25 + 3.75 * sin / cos - 2.0;
    range.place(1, face + 30.0 * cos, 1000.0 + 30.0 * sin, 90.0 + degrees);
    range.state.tanks[0].premium_shells = 1;
    range.play(9, &[firing(fire)]);
    assert_eq!(effects(&range), []);
    range.play(if fire == Fire::Regular { 1 } else { 5 }, &[]);
    range
}

#[test]
fn each_shell_slows_at_its_own_rate_and_takes_no_speed_from_its_tank() {
    for (fire, first, speed, distance) in [
        (Fire::Regular, 16.583333, 12.971876, 735.263352),
        (Fire::Premium, 13.2, 8.066748, 521.391991),
    ] {
        let mut range = Range::of_mediums();
        (range.state.tanks[0].premium_shells, range.state.tanks[0].velocity) = (1, point(0.0, 3.0));
        range.play(1, &[firing(fire)]);
        assert_near(range.state.shells[0].velocity.x, first);
        range.play(49, &[]);
        let shell = range.state.shells[0];
        assert_near(shell.velocity.x, speed);
        assert!(
            (shell.position - point(MUZZLE + distance, 1000.0)).is_within(fixed(5e-6)),
            "{shell:?}"
        );
    }
}

#[test]
fn a_regular_shell_pierces_a_mediums_front_for_41_ticks() {
    for (ticks, health, score) in [(41, (80, 180), 40), (42, (100, 180), 20)] {
        let mut range = Range::of_mediums();
        range.place(1, MUZZLE + flown(ticks) + 11.25 + 45.0 - 1.0, 1000.0, 180.0);
        range.play(ticks as u32 - 1, &[firing(Fire::Regular)]);
        assert_eq!(range.health(1), (100, 200));
        range.play(1, &[]);
        assert_eq!(
            (range.health(1), range.state.scores[0], range.state.shells.len()),
            (health, score, 0)
        );
        // The shell's mass of 1 and the tank's of 10 go on together.
        assert_near(range.state.tanks[1].velocity.x, (flown(ticks) - flown(ticks - 1)) / 11.0);
    }
}

#[test]
fn on_a_side_it_pierces_dents_or_glances_off_by_its_angle() {
    for (degrees, effect, health) in [
        (40.0, Effect::Pierce, (80, 180)),
        (45.0, Effect::Dent, (100, 180)),
        (61.0, Effect::Ricochet, (100, 200)),
    ] {
        let range = side_shot(degrees, Fire::Regular);
        assert_eq!((effects(&range), range.health(1)), (vec![effect], health), "{degrees}");
    }
}

#[test]
fn a_ricochet_flies_on_clear_of_the_tank_and_points_where_it_goes() {
    let mut range = side_shot(61.0, Fire::Regular);
    let shell = range.state.shells[0];
    assert!(shell.velocity.y < Fixed::ZERO && shell.angle == Angle::of(shell.velocity).radians());
    let momentum = shell.velocity + range.state.tanks[1].velocity * 10;
    assert!((momentum - point(flown(10) - flown(9), 0.0)).is_within(fixed(1e-6)), "{momentum:?}");
    range.play(20, &[]);
    assert_eq!((effects(&range).len(), range.state.shells.len()), (1, 1));
}

#[test]
fn a_premium_shell_never_glances_off_and_pierces_its_full_thickness() {
    assert_eq!(side_shot(61.0, Fire::Premium).health(1), (100, 165));
    let mut range = Range::new(json!({}), Kind::Destroyer);
    range.state.tanks[0].premium_shells = 1;
    range.place(1, 1700.0, 1000.0, 180.0);
    range.play(100, &[firing(Fire::Premium)]);
    assert_eq!(range.health(1), (65, 215));
}

#[test]
fn each_order_fires_what_the_tank_has_and_the_gun_reloads_in_150_ticks() {
    let fired = |fire, premium_shells, ticks| {
        let mut range = Range::of_mediums();
        range.state.tanks[0].premium_shells = premium_shells;
        range.play(ticks, &[firing(fire)]);
        Vec::from_iter(range.state.shells.iter().map(|it| it.kind))
    };
    assert_eq!(fired(Fire::Premium, 0, 1), []);
    assert_eq!(fired(Fire::Regular, 1, 150), [ShellKind::Regular]);
    assert_eq!(fired(Fire::PremiumPreferred, 1, 151), [ShellKind::Premium, ShellKind::Regular]);
}

#[test]
fn a_shell_vanishes_at_another_shell_at_a_wall_and_when_it_is_spent() {
    let mut duel = Range::of_mediums();
    duel.place(1, 1600.0, 1000.0, 180.0);
    duel.play(60, &[firing(Fire::Regular); 2]);
    assert_eq!(
        (duel.state.shells.len(), duel.health(0), duel.health(1)),
        (0, (100, 200), (100, 200))
    );

    let shells_after = |y: f64, ticks: u32| {
        let mut range = Range::of_mediums();
        range.place(0, 1000.0, y, -90.0).premium_shells = 1;
        range.play(ticks, &[firing(Fire::Premium)]);
        range.state.shells.len()
    };
    // 40/3 × 0.99ⁿ falls under 1 at n = 258.
    assert_eq!(
        [
            shells_after(100.0, 1),
            shells_after(100.0, 2),
            shells_after(3000.0, 257),
            shells_after(3000.0, 258)
        ],
        [1, 0, 1, 0]
    );
}

#[test]
fn a_kill_scores_what_was_left_and_25_and_a_wreck_or_a_teammate_scores_nothing() {
    let shot = |format, crew| {
        let mut range = Range::new(json!({"format": format}), Kind::Medium);
        range.place(1, 1300.0, 1000.0, 90.0).crew = crew;
        range.play(30, &[firing(Fire::Regular)]);
        (range.health(1), range.state.scores[0], range.state.shells.len())
    };
    assert_eq!(shot("6x1", 5), ((0, 180), 5 + 20 + 25, 0));
    assert_eq!(shot("6x1", 0), ((0, 200), 0, 0));
    assert_eq!(shot("3x2", 5), ((0, 180), 0, 0));
}

#[test]
fn no_shell_passes_through_a_tank_at_any_speed() {
    let mut rng = Rng::new(1);
    for _ in 0..3000 {
        let mut range = Range::of_mediums();
        let (way, speed) = (
            Angle::from_degrees(rng.between(fixed(0.0), fixed(360.0))),
            rng.between(fixed(20.0), fixed(500.0)),
        );
        range.place(0, 1000.0, 1000.0, rng.below(360).into());
        let aside = way.direction().perpendicular() * rng.between(fixed(-33.0), fixed(33.0));
        let position: Vec2 = point(1000.0, 1000.0) + aside
            - way.direction() * rng.between(fixed(70.0), fixed(600.0));
        let shell = Shell {
            id: 9,
            seat: 1,
            kind: ShellKind::Regular,
            position,
            velocity: way.direction() * speed,
            angle: way.radians(),
        };
        range.state.shells.push(shell);
        range.play(40, &[]);
        assert!(!effects(&range).is_empty(), "{shell:?}");
    }
}
