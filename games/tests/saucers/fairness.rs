//! No side is favoured: mirrored inputs give the exact mirrored race.

use bitstep_core::{Fixed, Game, Vec2};
use bitstep_games::saucers::{Cause, Event, Saucer, State};
use serde_json::json;

use crate::{Race, ai, saucer};

fn assert_mirrored(state: &State) {
    let flip = |it: Vec2| Vec2::new(it.x, -it.y);
    for ((_, own), (_, other)) in state.team(0).zip(state.team(1)) {
        let (position, velocity) = (flip(own.position), flip(own.velocity));
        assert_eq!(*other, Saucer { team: 1, position, velocity, ..*own }, "frame {}", state.frame);
    }
}

#[test]
fn crowded_races_with_bumps_and_crashes_are_exact_draws() {
    let (mut bumps, mut crashes) = (0, 0);
    for seed in 0..12 {
        let race = Race::new(json!({"team_size": 24}), seed);
        let game = race.game.clone();
        let race = race.run([ai("weaver", 0), ai("weaver", 1)], |before, inputs, after| {
            assert_mirrored(after);
            let mut events = Vec::new();
            game.step(&mut before.clone(), &inputs.clone().map(Some), &mut events);
            bumps += events.iter().filter(|event| matches!(event, Event::Bump { .. })).count();
        });
        crashes +=
            race.state.saucers.iter().filter(|it| it.cause == Some(Cause::Collision)).count();
        let standing = game.standing(&race.state);
        assert!(standing.scores[0] > Fixed::ZERO && standing.winner().is_none(), "{standing:?}");
    }
    assert!(bumps > 200 && crashes > 50, "{bumps} bumps and {crashes} crashes prove too little");
}

#[test]
fn a_block_of_touching_saucers_that_is_squeezed_stays_mirrored() {
    let block = |team: u8, side: f64| {
        (0..36).map(move |index| {
            let (column, row) = (f64::from(index / 9), f64::from(index % 9));
            let velocity = [5.0 - 0.1 * column, -side * (0.1 + 0.04 * row)];
            saucer(team, [10.0 + 2.0 * column, side * (1.0 + 2.0 * row)], velocity)
        })
    };
    let mut race = Race::without_drag(&block(0, 1.0).chain(block(1, -1.0)).collect::<Vec<_>>());
    let before = race[8].velocity;
    for _ in 0..40 {
        race = race.hold(0.0, 0.0, 1);
        assert_mirrored(&race.state);
    }
    assert_ne!(race[8].velocity, before);
}

#[test]
fn each_ai_draws_with_itself() {
    for name in ["cruise", "formation", "expert"] {
        let [first, second] = Race::new(json!({}), 3).between(name, name).scores();
        assert!(first == second && first > 140.0, "{name}: {first} and {second}");
    }
}
