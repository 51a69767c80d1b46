use bitstep_core::physics::Block;
use bitstep_core::{Angle, Fixed, Rng, Vec2};
use bitstep_games::tanks::{Kind, Move, Tank};
use serde_json::json;

use crate::{Range, assert_near, fixed, point, tracks};

/// The share of a medium's speed that drag leaves before contacts are resolved.
const KEPT: f64 = 0.95;

fn hull(range: &Range, tank: &Tank) -> Block {
    let half = range.game.config().model(tank.kind).size() / 2;
    Block { centre: tank.position, heading: Angle::from_radians(tank.angle).direction(), half }
}

#[test]
fn two_mediums_that_meet_head_on_rebound_and_both_lose_hull() {
    let mut range = Range::of_mediums();
    range.state.tanks[0].velocity = point(3.1 / KEPT, 0.0);
    range.place(1, 1089.0, 1000.0, 180.0).velocity = point(-3.1 / KEPT, 0.0);
    let tank = range.play(1, &[]);
    assert_near(tank.velocity.x, -1.0075);
    assert_near(range.state.tanks[1].velocity.x, 1.0075);
    assert_near(tank.position.x, 1000.0 - 0.8 * 0.99 / 2.0 - 1.0075);
    assert_near(tank.angular_speed, 0.0);
    assert_eq!(
        (range.health(0), range.health(1), &range.state.scores[..2]),
        ((100, 184), (100, 184), &[16, 16][..])
    );
}

#[test]
fn a_wreck_harms_the_tank_that_rams_it_and_scores_nothing() {
    let mut range = Range::of_mediums();
    range.state.tanks[0].velocity = point(3.1 / KEPT, 0.0);
    range.place(1, 1089.0, 1000.0, 0.0).crew = 0;
    range.play(1, &[]);
    assert_eq!(
        (range.health(0), range.health(1), &range.state.scores[..2]),
        ((100, 196), (0, 200), &[0, 0][..])
    );
    assert!(range.state.tanks[1].velocity.x > Fixed::ONE);
}

#[test]
fn a_wall_and_the_obstacle_return_a_third_of_the_speed_with_no_friction_or_damage() {
    for (format, x) in [("6x1", 4000.0 - 44.0), ("2x3", 2000.0 - 60.0 - 44.0)] {
        let mut range = Range::new(json!({"format": format}), Kind::Medium);
        range.place(0, x, 2000.0, 0.0).velocity = point(4.0 / KEPT, 1.0 / KEPT);
        let tank = range.play(1, &[]);
        assert_near(tank.velocity.x, -1.3);
        assert_near(tank.velocity.y, 1.0);
        assert_near(tank.position.x, x - 0.8 * 0.99 - 1.3);
        assert_eq!(tank.hull, 200);
    }
}

/// At 30°, the front corner is 45 cos 30° + 30 sin 30° ahead of the centre, and r × n = ±3.480762.
#[test]
fn a_corner_against_a_wall_turns_the_tank() {
    let mut range = Range::of_mediums();
    range.place(0, 4000.0 - 53.0, 2000.0, 30.0).velocity = point(4.0 / KEPT, 0.0);
    let (tank, arm) = (range.play(1, &[]), 30.0 * 30_f64.to_radians().cos() - 22.5);
    let impulse = 1.325 * 4.0 / (0.1 + arm * arm / 9750.0);
    assert_near(tank.velocity.x, 4.0 - impulse / 10.0);
    assert_near(tank.angular_speed, -impulse * arm / 9750.0);
}

#[test]
fn every_collision_keeps_momentum() {
    let (mut rng, mut blows) = (Rng::new(1), 0);
    for _ in 0..2000 {
        let mut apart = Range::of_mediums();
        for id in 0..3 {
            let [x, y, degrees] =
                [120, 120, 360].map(|most| f64::from(rng.below(most * 100)) / 100.0);
            let tank = apart.place(id, 1000.0 + x, 1000.0 + y, degrees);
            tank.kind = [Kind::Medium, Kind::Heavy, Kind::Destroyer][rng.below(3) as usize];
            tank.velocity = [(); 2].map(|()| rng.between(fixed(-7.0), fixed(7.0))).into();
            tank.angular_speed = rng.between(fixed(-0.05), fixed(0.05));
        }
        let mut together = Range { state: apart.state.clone(), ..Range::of_mediums() };
        apart
            .state
            .tanks
            .iter_mut()
            .zip(0..3)
            .for_each(|(tank, id)| tank.position.x += Fixed::int(500 * id));
        let [free, struck] = [&mut apart, &mut together].map(|range| {
            range.play(1, &[]);
            let momentum = |it: &Tank| it.velocity * range.game.config().model(it.kind).mass;
            range.state.tanks.iter().map(momentum).fold(Vec2::ZERO, |sum, it| sum + it)
        });
        assert!((free - struck).is_within(fixed(1e-6)), "{free:?} {struck:?}");
        blows += u32::from(apart.state.tanks[0].velocity != together.state.tanks[0].velocity);
    }
    assert!(blows > 800, "{blows}");
}

#[test]
fn a_heap_that_is_driven_into_a_corner_neither_sinks_nor_jitters() {
    let (mut deepest_driven, mut deepest_at_rest, mut most_motion) = (0.0_f64, 0.0_f64, 0.0_f64);
    for seed in 0..30 {
        let (mut rng, config) =
            (Rng::new(seed), json!({"physics": {"ram_damage": 0}, "bonuses": {"interval": 0}}));
        let mut range = Range::start(config, Kind::Medium);
        for (id, tank) in range.state.tanks.iter_mut().enumerate() {
            tank.kind = [Kind::Medium, Kind::Heavy, Kind::Destroyer][rng.below(3) as usize];
            tank.crew *= u16::from(id != 3 && id != 4);
        }
        let depth = |range: &Range| {
            let hulls: Vec<_> = range.state.tanks.iter().map(|it| hull(range, it)).collect();
            let pairs = (0..6).flat_map(|a| (0..a).map(move |b| (a, b)));
            let in_tanks =
                pairs.filter_map(|(a, b)| Some(hulls[a].contact(&hulls[b], Fixed::ZERO)?.depth));
            let in_walls = hulls.iter().flat_map(Block::corners).flat_map(|it| [-it.x, -it.y]);
            in_tanks.chain(in_walls).max().unwrap().to_f64()
        };
        for tick in 0..1500 {
            let order = |it: &Tank| it.tracks_to(Vec2::ZERO).map(Fixed::to_f64);
            let moves: Vec<Move> = range
                .state
                .tanks
                .iter()
                .map(order)
                .map(|[left, right]| tracks(left, right))
                .collect();
            range.play(1, &moves);
            deepest_driven = deepest_driven.max(if tick > 1200 { depth(&range) } else { 0.0 });
        }
        range.play(900, &[]);
        let before = range.state.tanks.clone();
        range.play(60, &[]);
        let moved = before
            .iter()
            .zip(&range.state.tanks)
            .map(|(a, b)| (a.position - b.position).length() + (a.angle - b.angle).abs() * 60);
        (most_motion, deepest_at_rest) =
            (most_motion.max(moved.max().unwrap().to_f64()), deepest_at_rest.max(depth(&range)));
    }
    assert!(
        deepest_driven < 3.0 && deepest_at_rest < 0.02 && most_motion < 0.01,
        "{deepest_driven} {deepest_at_rest} {most_motion}"
    );
}

#[test]
fn a_tank_that_pushes_a_wall_comes_to_lie_flat_and_still() {
    let mut range = Range::of_mediums();
    range.place(0, 3900.0, 2000.0, 10.0);
    range.play(1000, &[tracks(1.0, 1.0)]);
    for _ in 0..100 {
        let tank = range.play(1, &[tracks(1.0, 1.0)]);
        assert!(
            tank.angle.abs() < fixed(0.01) && (tank.position.x - fixed(3955.0)).abs() < fixed(0.5),
            "{tank:?}"
        );
    }
}
