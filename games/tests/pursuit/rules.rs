use bitstep_core::Game;
use bitstep_games::pursuit::{self, Car, EVADER, Heading, Input, POLICE, Point, Turn, Zones};
use serde_json::{Value, json};

use crate::{chase, play, step};

fn car(x: i32, y: i32, heading: Heading) -> Car {
    Car { position: Point(x, y), heading }
}

fn driving(cars: &[Turn]) -> Input {
    Input { cars: cars.to_vec(), step: Heading::South }
}

#[test]
fn all_cars_drive_two_blocks_and_then_the_evader_steps_one() {
    let (game, mut state) = chase(
        &[car(5, 5, Heading::West), car(0, 0, Heading::West), car(0, 0, Heading::South)],
        Point(10, 20),
        false,
    );
    step(&game, &mut state, driving(&[Turn::Straight, Turn::Right]));
    assert_eq!(
        state.cars,
        [car(3, 5, Heading::West), car(0, 2, Heading::North), car(0, -2, Heading::South)]
    );
    assert_eq!((state.evader.position, state.moves, state.to_move), (Point(15, 25), 1, EVADER));
    step(&game, &mut state, driving(&[]));
    assert_eq!(
        (state.cars[0].position, state.evader.position, state.moves, state.to_move),
        (Point(3, 5), Point(15, 24), 1, POLICE)
    );
}

#[test]
fn the_evader_is_caught_at_the_start_after_the_cars_move_or_after_its_own() {
    for (evader, frames) in [(Point(1, -1), 0), (Point(-1, 3), 1), (Point(1, 4), 2)] {
        let (game, mut state) = chase(&[Car::default()], evader, false);
        for _ in 0..frames {
            assert!(!game.standing(&state).finished);
            step(&game, &mut state, driving(&[]));
        }
        assert_eq!(game.standing(&state).winner(), Some(POLICE), "{evader:?}");
    }
}

#[test]
fn a_waiting_car_stays_parked_outside_its_zone() {
    let (game, mut state) = chase(&[Car::default(), car(10, 0, Heading::North)], Point(2, 7), true);
    step(&game, &mut state, driving(&[Turn::Straight, Turn::Right]));
    assert_eq!(state.cars, [car(0, 2, Heading::North), car(10, 0, Heading::North)]);
}

#[test]
fn the_evader_wins_at_the_move_limit_and_a_seat_that_has_gone_loses() {
    let (game, start) = chase(&[Car::default()], Point(-9, 0), true);
    let mut state = start.clone();
    (0..300).for_each(|_| step(&game, &mut state, driving(&[])));
    assert_eq!(
        (state.moves, state.evader.position, game.standing(&state).winner()),
        (100, Point(-9, -100), Some(EVADER))
    );

    let mut state = start;
    game.step(&mut state, &[Some(Input::default()), None], &mut Vec::new());
    assert_eq!(game.standing(&state).winner(), Some(POLICE));
}

#[test]
fn only_a_start_with_no_forced_capture_gets_a_remark() {
    let remark = |cars: &[Car], evader| {
        let (game, state) = chase(cars, evader, false);
        game.remark(&state)
    };
    assert_eq!(
        remark(&[Car::default()], Point(-3, 0)).unwrap(),
        "The police cannot force a capture."
    );
    assert!(
        remark(&[Car::default(), car(-35, 0, Heading::East)], Point(-3, 0))
            .unwrap()
            .starts_with("Too far")
    );
    assert_eq!(remark(&[Car::default()], Point(2, 7)), None);
    assert_eq!(remark(&[Car::default(), car(1, 0, Heading::North)], Point(-3, 0)), None);
}

#[test]
fn eight_cars_catch_an_evader_in_their_midst() {
    let ring = [(0, 0), (9, 0), (18, 0), (18, 9), (18, 18), (9, 18), (0, 18), (0, 9)]
        .map(|(x, y)| car(x, y, Heading::North));
    assert!(play(chase(&ring, Point(9, 9), false), pursuit::Exact, Zones).is_some());
}

#[test]
fn a_bad_config_names_its_key() {
    let error = |config: Value| pursuit::rules().setup(&config, 0).unwrap_err().to_string();
    assert_eq!(
        error(json!({"cars": vec![json!({}); 9]})),
        "`cars`: there are 9, and there must be 1 to 8"
    );
    assert!(error(json!({"cars": []})).starts_with("`cars`"));
    assert!(error(json!({"evader": [i32::MIN, 0]})).starts_with("`evader`"));
    assert!(error(json!({"cars": [{"heading": "up"}]})).starts_with("`cars[0].heading`"));
    assert!(error(json!({"radius": 32})).starts_with("`radius`"));
}
