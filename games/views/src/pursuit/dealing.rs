//! New starts, graded by the solver.

use std::ops::RangeInclusive;

use bitstep_core::{Game, Rng};
use bitstep_games::pursuit::{Car, Config, Heading, POLICE, Point, Pursuit};

pub const TITLES: [&str; 3] = ["Easy start", "Medium start", "Hard start"];
/// For each level, the police moves to a capture with best play. For the evader, the order is reversed.
const MOVES: [RangeInclusive<u8>; 3] = [3..=5, 6..=11, 12..=24];
/// Both cars start within this many blocks of the evader, for which the solver is quickest.
const REACH: i32 = 7;
/// Under the usual rules, one start in five or so is of a given level.
const MOST_TRIES: usize = 10_000;

/// Returns a random start with two cars that never park. `None` if the move limit leaves no start
/// at that level.
pub fn deal(rules: &Config, level: usize, seat: u8, seed: u64) -> Option<Config> {
    let wanted = if seat == POLICE { MOVES.get(level) } else { MOVES.iter().nth_back(level) }?;
    // A limit that is too low for the level gets the hardest starts that it allows.
    let most = rules.move_limit.min(u32::from(*wanted.end()));
    let wanted = most.min(u32::from(*wanted.start()))..=most;
    let mut rng = Rng::new(seed);
    let mut starts = std::iter::repeat_with(|| random_start(rules, &mut rng)).take(MOST_TRIES);
    starts.find(|start| value_of(start).is_some_and(|moves| wanted.contains(&u32::from(moves))))
}

fn random_start(rules: &Config, rng: &mut Rng) -> Config {
    let mut car = || {
        let mut street = || rng.below(2 * REACH as u32 + 1) as i32 - REACH;
        let position = Point(street(), street());
        Car { position, heading: Heading::ALL[rng.below(4) as usize] }
    };
    let mut config = Config::default();
    config.move_limit = rules.move_limit;
    config.cars = vec![car(), car()];
    // The evader is at the origin.
    config.evader = config.cars[0].position * -1;
    config
}

fn value_of(config: &Config) -> Option<u8> {
    let game = Pursuit::new(config).ok()?;
    let state = game.start(0, &[(), ()]).ok()?;
    game.solve().moves_to_catch(&state).filter(|_| state.cars[0].position != state.cars[1].position)
}

#[test]
fn each_level_deals_different_starts_that_take_its_number_of_moves() {
    let mut rules = Config::default();
    for (level, moves) in MOVES.iter().enumerate() {
        let dealt: Vec<_> =
            (0..30).map(|seed| deal(&rules, level, POLICE, seed).unwrap()).collect();
        assert!(dealt.iter().all(|start| moves.contains(&value_of(start).unwrap())));
        assert!(dealt.windows(2).all(|pair| pair[0] != pair[1]));
    }
    let easy_for_the_evader = deal(&rules, 0, 1 - POLICE, 1).unwrap();
    assert!(value_of(&easy_for_the_evader) >= Some(12));
    rules.move_limit = 10;
    assert_eq!(value_of(&deal(&rules, 2, POLICE, 1).unwrap()), Some(10));
}

/// A game of turns waits for a person, so "hands off" here drives straight on.
#[test]
fn the_person_decides_an_easy_chase() {
    let rules = bitstep_games::pursuit::rules();
    let wins = |follows_hints: bool| {
        let is_won = |&seed: &u64| {
            let start = serde_json::json!(deal(&Config::default(), 0, POLICE, seed).unwrap());
            let mut live = rules.start(&rules.setup(&start, seed).unwrap()).unwrap();
            let mut best = [0, 1].map(|seat| rules.ai(None, seat, seed).unwrap());
            while !live.standing().finished {
                let row = [0, 1].map(|seat| {
                    if !live.asks(seat) || (seat == POLICE && !follows_hints) {
                        return Some(live.neutral_input(seat));
                    }
                    let mut ask =
                        || best[usize::from(seat)].input(&live, Default::default()).into_input();
                    std::iter::repeat_with(&mut ask).find_map(|input| input)
                });
                live.step(&row).unwrap();
            }
            live.standing().winner() == Some(POLICE)
        };
        (0..30).filter(is_won).count()
    };
    let [hands_off, taught] = [false, true].map(wins);
    println!(
        "of 30 chases, driving straight on wins {hands_off}, and following the hints {taught}"
    );
    assert!(hands_off <= 6 && taught == 30);
}
