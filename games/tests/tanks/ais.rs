use bitstep_core::{Controller, Fixed, Game};
use bitstep_games::tanks::{
    Basic, Bonus, BonusKind, Easy, Effect, Event, Expert, Fire, Format, Kind, Move, ShellKind,
    Tanks,
};
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde_json::json;

use crate::battle::expert_against_basics;
use crate::{Range, firing, point, tracks};

/// Tank 0 and its one living enemy, tank 1, which faces it.
fn duel(distance: f64) -> Range {
    let mut range = Range::of_mediums();
    range.state.tanks[2..].iter_mut().for_each(|tank| tank.hull = 0);
    range.place(1, 1000.0 + distance, 1000.0, 180.0);
    range
}

fn order(range: &Range, ai: &mut impl Controller<Tanks>) -> Move {
    ai.input(&range.game, &range.state).tanks[0]
}

/// The expert drives and does not fire, while tank 1 fires once. Returns the effects of the hits.
fn shot_at(range: &mut Range) -> Vec<Effect> {
    let mut expert = Expert::new(0);
    for _ in 0..90 {
        let mut own = order(range, &mut expert);
        own.fire = Fire::None;
        range.play(1, &[own, firing(Fire::Regular)]);
    }
    range
        .events
        .iter()
        .filter_map(|it| if let Event::Hit(_, effect) = it { Some(*effect) } else { None })
        .collect()
}

#[test]
fn the_basic_fetches_a_bonus_and_shoots_the_nearest() {
    let (mut range, mut basic) = (duel(400.0), Basic::new(0));
    range.place(2, 1000.0, 1900.0, 0.0).hull = 200;
    range.state.bonuses.push(Bonus {
        id: 9,
        kind: BonusKind::AmmoCrate,
        position: point(900.0, 800.0),
        life: 1000,
    });
    for _ in 0..600 {
        range.play(1, &[order(&range, &mut basic)]);
    }
    assert!(range.state.bonuses.is_empty() && range.health(1).1 < 200 && range.health(2).1 == 200);
}

#[test]
fn the_expert_dodges_a_shell() {
    let mut range = duel(700.0);
    range.place(0, 1000.0, 1000.0, 90.0);
    assert_eq!(shot_at(&mut range), []);
}

#[test]
fn too_close_to_dodge_it_turns_its_armour_for_a_ricochet() {
    let at_an_angle = || {
        let mut range = duel(400.0);
        range.place(0, 1000.0, 1000.0, -33.0);
        range
    };
    let mut still = at_an_angle();
    still.play(90, &[Move::default(), firing(Fire::Regular)]);
    assert!(still.health(0).1 < 200);
    assert_eq!(shot_at(&mut at_an_angle()), [Effect::Ricochet]);
}

#[test]
fn it_leads_a_moving_target() {
    let (mut range, mut expert) = (duel(450.0), Expert::new(0));
    range.place(1, 1450.0, 700.0, 90.0).velocity = point(0.0, 3.9);
    for _ in 0..110 {
        let own = order(&range, &mut expert);
        range.play(1, &[Move::new([Fixed::ZERO; 2], own.turret(), own.fire), tracks(1.0, 1.0)]);
    }
    assert!(range.health(1).1 < 200);
}

#[test]
fn it_holds_fire_for_a_wreck_a_bonus_or_a_teammate() {
    let fires = |block: fn(&mut Range)| {
        let mut range = Range::new(json!({"format": "3x2"}), Kind::Medium);
        range.place(2, 1500.0, 1000.0, 90.0);
        block(&mut range);
        order(&range, &mut Expert::new(0)).fire != Fire::None
    };
    assert!(fires(|_| {}));
    assert!(!fires(|range| range.place(3, 1250.0, 1000.0, 0.0).hull = 0));
    assert!(!fires(|range| range.place(1, 1250.0, 1000.0, 0.0).hull = 1));
    assert!(!fires(|range| range.state.bonuses.push(Bonus {
        id: 9,
        kind: BonusKind::Medikit,
        position: point(1250.0, 1000.0),
        life: 99
    })));
}

#[test]
fn it_saves_premium_shells_for_close_range() {
    let shell = |distance| {
        let mut range = duel(distance);
        range.state.tanks[0].premium_shells = 1;
        range.play(1, &[order(&range, &mut Expert::new(0))]);
        range.state.shells[0].kind
    };
    assert_eq!([shell(300.0), shell(900.0)], [ShellKind::Premium, ShellKind::Regular]);
}

/// The benchmark plays 200 battles of each format.
#[test]
fn it_is_first_in_most_battles_against_basics() {
    for format in [Format::SixOfOne, Format::ThreeOfTwo, Format::TwoOfThree] {
        let outcomes: Vec<_> =
            (0..18).into_par_iter().map(|seed| expert_against_basics(format, seed)).collect();
        let wins = outcomes.iter().filter(|it| it.has_won).count();
        let lead: i64 =
            outcomes.iter().map(|it| i64::from(it.score) - i64::from(it.best_other)).sum();
        assert!(wins >= 12 && lead > 0, "{format:?}: {wins} wins");
    }
}

/// A beginner who has not found the keys: the tank stands still, and only its gunner works.
fn is_won_standing_still(seed: u64, opponent: fn(u8, u64) -> Box<dyn Controller<Tanks>>) -> bool {
    let game = Tanks::new(&Default::default()).unwrap();
    let mut state = game.start(seed, &vec![vec![Kind::Medium]; 6]).unwrap();
    let mut gunner = Expert::new(0);
    let mut others: Vec<_> = (1..6).map(|seat| opponent(seat, seed + u64::from(seat))).collect();
    while !game.standing(&state).finished {
        let mut own = gunner.input(&game, &state);
        own.tanks[0] = Move::new([Fixed::ZERO; 2], own.tanks[0].turret(), own.tanks[0].fire);
        let theirs = others.iter_mut().map(|ai| ai.input(&game, &state));
        let inputs: Vec<_> = std::iter::once(own).chain(theirs).map(Some).collect();
        game.step(&mut state, &inputs, &mut Vec::new());
    }
    game.standing(&state).winner() == Some(0)
}

#[test]
fn a_beginner_beats_five_easy_opponents_and_not_five_basic_ones() {
    let wins = |opponent| {
        (0..20).into_par_iter().filter(|seed| is_won_standing_still(*seed, opponent)).count()
    };
    let against_easy = wins(|seat, seed| Box::new(Easy::new(seat, seed)));
    let against_basic = wins(|seat, _| Box::new(Basic::new(seat)));
    println!("{against_easy} and {against_basic} wins of 20");
    assert!(against_easy > 10 && against_basic < 10);
}
