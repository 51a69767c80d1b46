//! The limits on every AI: a player's speed and reaction time, and the same play in both seats.

use bitstep_core::{Fixed, Vec2};
use bitstep_games::hockey::{Body, Call, Event, FRAME_RATE, Input, State};
use serde_json::json;

use crate::{LEVELS, Point, Table, ai, speed, vec2};

/// 0.12 s, rounded up.
const REACTION_FRAMES: usize = 8;
/// Classic's scenario 3, the one in which it may answer at once.
const NO_REACTION_TIME: &str = "3:";

#[test]
fn no_mallet_breaks_the_speed_limit_or_leaves_its_half() {
    for (level, limit) in LEVELS.into_iter().flat_map(|level| [(level, 12.0), (level, 1.5)]) {
        let mut table = Table::new(json!({"mallet_top_speed": limit}), 1);
        let mut ais = [0, 1].map(|seat| ai(level, seat, seat.into()));
        for _ in 0..600 {
            table.step(ais.each_mut().map(|ai| ai.input(&table.game, &table.state)));
            let [near, far] = table.state.mallets;
            assert!(speed(&near).max(speed(&far)) < limit + 1e-5, "{level}");
            assert!(near.position.y < Fixed::ZERO && far.position.y > Fixed::ZERO, "{level}");
        }
        assert!(table.hits() > 0, "{level} never played at {limit} m/s");
    }
}

#[test]
fn every_level_plays_on_unusual_tables() {
    let tables = [
        json!({"table_width": 0.6, "table_length": 1}),
        json!({"table_width": 3, "table_length": 5, "goal_width": 1}),
        json!({"puck_top_speed": 50, "mallet_top_speed": 50, "mallet_grip": 1}),
        json!({"wall_restitution": 0, "mallet_restitution": 0, "puck_damping": 0}),
    ];
    for (level, config) in LEVELS.into_iter().flat_map(|it| tables.iter().map(move |at| (it, at))) {
        let mut table = Table::new(config.clone(), 1);
        let mut ais = [0, 1].map(|seat| ai(level, seat, seat.into()));
        while table.state.call != Call::Play && table.state.frame < 400 {
            table.step(ais.each_mut().map(|ai| ai.input(&table.game, &table.state)));
        }
        assert_eq!(table.state.call, Call::Play, "{level} never served on {config}");
    }
}

/// Seat 1 strikes a drifting puck from one side. Returns the AI's inputs from the frame in which it
/// could first see the hit, for as long as its reaction time applies.
fn answer(level: &str, puck: [Point; 2], strike_at: u32, side: f64) -> Vec<Input> {
    let (mut table, mut ai) = (Table::drill(json!({}), puck[0], puck[1]), ai(level, 0, 1));
    (0..strike_at).for_each(|_| table.let_play(&mut *ai));
    let (own, puck) = (ai.input(&table.game, &table.state), table.state.puck.position);
    table.state.mallets[1].position = puck + vec2([0.02 * side, 0.085]);
    table.step([own, Input::toward(puck + vec2([0.02 * side, 0.05]))]);
    assert!(table.events.iter().any(|event| matches!(event, Event::Hit { seat: 1, .. })));
    let next = |_| {
        let input = ai.input(&table.game, &table.state);
        table.step([input, Input::default()]);
        let label = ai.intent(&table.game).expect("an intent").label;
        (!label.starts_with(NO_REACTION_TIME)).then_some(input)
    };
    (0..40).map_while(next).collect()
}

#[test]
fn no_ai_can_tell_two_shots_apart_within_a_reaction_time() {
    // The last puck hits a wall first, so that the strike comes while the AI is reacting to the
    // bounce.
    let pucks = [[[0.0, 0.7], [0.1, 0.0]], [[0.1, 0.1], [0.0; 2]], [[0.48, 0.7], [0.8, 0.0]]];
    for level in LEVELS {
        let mut answered = 0;
        for (puck, strike_at) in pucks.into_iter().flat_map(|it| [3, 7, 25].map(|at| (it, at))) {
            let [left, right] = [-1.0, 1.0].map(|side| answer(level, puck, strike_at, side));
            if let Some(parted) = left.iter().zip(&right).position(|(a, b)| a != b) {
                assert!(parted >= REACTION_FRAMES, "{level} took {parted} frames: {puck:?}");
                answered += 1;
            }
        }
        assert!(answered > 0, "{level} never answered at all");
    }
}

/// The table after half a turn, with the seats swapped.
fn turned(state: &State) -> State {
    let turn = |body: Body| Body { position: -body.position, velocity: -body.velocity };
    let ([near, far], [ours, theirs]) = (state.mallets, state.score);
    let (puck, mallets) = (turn(state.puck), [turn(far), turn(near)]);
    State { puck, mallets, score: [theirs, ours], side: 1 - state.side, ..state.clone() }
}

#[test]
fn an_ai_plays_exactly_alike_in_both_seats() {
    for level in LEVELS {
        let mut table = Table::new(json!({}), 2);
        let mut twin = Table { state: turned(&table.state), ..table.clone() };
        let mut ais = [ai(level, 0, 10), ai(level, 1, 11)];
        let mut twins = [ai(level, 0, 11), ai(level, 1, 10)];
        for _ in 0..900 {
            table.step(ais.each_mut().map(|ai| ai.input(&table.game, &table.state)));
            twin.step(twins.each_mut().map(|ai| ai.input(&twin.game, &twin.state)));
            assert_eq!(twin.state, turned(&table.state), "{level}");
        }
        assert!(table.hits() > 2, "{level}");
    }
}

#[test]
fn every_level_names_what_it_does_and_shows_a_path_from_its_mallet_to_the_puck() {
    for (level, seat) in LEVELS.into_iter().flat_map(|level| [(level, 0), (level, 1)]) {
        let place = [0.1, f64::from(seat) - 0.5];
        let (mut table, mut ai) = (Table::drill(json!({}), place, [0.0; 2]), ai(level, seat, 1));
        let (mut labels, mut showed_a_shot) = (Vec::new(), false);
        while table.hits() == 0 {
            let mut inputs = [Input::default(); 2];
            inputs[usize::from(seat)] = ai.input(&table.game, &table.state);
            let intent = ai.intent(&table.game).expect("an intent after every decision");
            let from_mallet = intent.paths[0][0] - table.state.mallets[usize::from(seat)].position;
            assert!(from_mallet.is_within(table.game.config().mallet_top_speed / FRAME_RATE));
            let passes = |near: &dyn Fn(&Vec2) -> bool| intent.paths.iter().flatten().any(near);
            showed_a_shot = passes(&|point| (*point - vec2(place)).is_within(Fixed::ratio(1, 8)))
                && passes(&|point| point.y.to_f64() * place[1] < place[1] * place[1] - 0.05);
            labels.push(intent.label);
            table.step(inputs);
            assert!(table.state.frame < 300, "{level} never struck");
        }
        labels.dedup();
        assert!(labels.len() >= 2 && showed_a_shot, "{level}: {labels:?}");
    }
}
