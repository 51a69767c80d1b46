use bitstep_core::{Fixed, Game, Rng};
use bitstep_games::tanks::{self, Fire, Input, Kind, Move};
use serde_json::{Value, json};

use crate::{Range, assert_near, firing, fixed};

#[test]
fn teams_start_on_a_circle_facing_the_centre() {
    for (format, bearings) in [
        ("6x1", [0, 60, 120, 180, 240, 300]),
        ("3x2", [-15, 15, 105, 135, 225, 255]),
        ("2x3", [-30, 0, 30, 150, 180, 210]),
    ] {
        let range = Range::start(json!({"format": format}), Kind::Heavy);
        assert_eq!(range.game.obstacle().is_some(), format == "2x3");
        for (tank, bearing) in range.state.tanks.iter().zip(bearings) {
            let (sin, cos) = f64::from(bearing).to_radians().sin_cos();
            assert_near(tank.position.x, 640.0 + 300.0 * cos);
            assert_near(tank.position.y, 400.0 + 300.0 * sin);
            assert!(
                (tank.angle.to_f64().cos() + cos).hypot(tank.angle.to_f64().sin() + sin) < 1e-6
            );
            assert_eq!((tank.crew, tank.hull, tank.reload, tank.premium_shells), (100, 250, 0, 0));
        }
    }
}

#[test]
fn the_last_player_with_a_living_tank_gains_100_and_the_highest_score_wins() {
    let mut range = Range::of_mediums();
    range.state.tanks[2..].iter_mut().for_each(|tank| tank.hull = 0);
    (range.place(1, 1300.0, 1000.0, 90.0).hull, range.state.scores[4]) = (1, 500);
    range.play(100, &[firing(Fire::Regular)]);
    assert_eq!((range.state.frame, range.state.scores[0]), (12, 20 + 1 + 25 + 100));
    assert_eq!(range.game.standing(&range.state).places, [1, 2, 2, 2, 0, 2]);
    assert_eq!(range.game.standing(&range.state).winner(), Some(4));
}

#[test]
fn a_match_ends_after_5000_ticks_or_when_every_strategy_has_crashed() {
    let mut range = Range::of_mediums();
    range.play(6000, &[]);
    assert_eq!(range.state.frame, 5000);

    let Range { game, mut state, .. } = Range::of_mediums();
    let mut inputs = vec![None; 6];
    (state.scores[1], inputs[0]) = (7, Some(Input::default()));
    game.step(&mut state, &inputs, &mut Vec::new());
    assert!(!game.standing(&state).finished);
    game.step(&mut state, &vec![None; 6], &mut Vec::new());
    assert_eq!(game.standing(&state).winner(), Some(1));
}

#[test]
fn a_config_changes_a_tables_numbers_and_is_stored_whole() {
    let rules = tanks::rules();
    let setup = rules.setup(&json!({"table": "early", "heavy": {"power": 9000}}), 1).unwrap();
    let heavy = &setup.config["heavy"];
    assert_eq!([&heavy["power"], &heavy["mass"], &heavy["rear_power"]], [9000.0, 20.0, 0.5]);
    assert_eq!(rules.setup(&setup.config, 1).unwrap(), setup);

    let error = |config: Value| rules.setup(&config, 1).unwrap_err().to_string();
    assert!(error(json!({"medium": {"mass": 0}})).starts_with("`medium.mass`: 0 is out of range"));
    assert!(error(json!({"medium": {"weight": 1}})).contains("unknown field `weight`"));
    assert!(error(json!({"format": "4x4"})).contains("`6x1`"));
    assert!(rules.pick(&mut setup.clone(), 0, json!(["heavy", "heavy"])).is_err());
}

#[test]
fn wild_inputs_on_extreme_configs_keep_every_tank_near_the_field() {
    let wild = json!({"mass": 1, "power": 50_000, "width": 10, "height": 10, "reload": 10, "crew": 10_000, "hull": 10_000});
    let configs = [
        json!({}),
        json!({"medium": wild, "physics": {"drag": 0.1, "turn_drag": 1, "drive_divisor": 1000, "turn_divisor": 1000, "restitution": 1, "ram_damage": 0}}),
        json!({"format": "2x3", "field": {"width": 200, "height": 200, "start_radius": 0}, "bonuses": {"interval": 1}}),
        json!({"regular": {"speed": 500, "mass": 100, "ricochet_angle": 0}, "medium": {"reload": 10, "gun_length": 0}, "physics": {"ram_damage": 0}}),
    ];
    for (seed, config) in (0..).zip(configs) {
        let (mut range, mut rng) = (Range::start(config, Kind::Medium), Rng::new(seed));
        for _ in 0..400 {
            let mut any = || rng.between(fixed(-2.0), fixed(2.0));
            range.play(
                5,
                &[(); 6].map(|()| Move::new([any(), any()], any(), Fire::PremiumPreferred)),
            );
            for tank in &range.state.tanks {
                assert!(
                    tank.position.is_within(Fixed::int(4000)) && tank.angle.abs() <= Fixed::PI,
                    "{seed}: {tank:?}"
                );
            }
        }
    }
}
