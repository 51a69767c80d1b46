//! Tunes the parameters of the saucer AIs, and evaluates them on seeds that the search never saw.
//!
//! ```sh
//! cargo run --release -p bitstep-games --example tune_saucers -- judge
//! cargo run --release -p bitstep-games --example tune_saucers -- expert 40
//! ```
//!
//! The search is an evolution strategy. It prints values for `games/src/saucers/ai/tuning.rs`.

use std::ops::Range;

use bitstep_core::{Controller, Fixed, Game, Rng};
use bitstep_games::saucers::{Config, Cruise, Pilot, Saucers, Tuning};
use rayon::prelude::*;
use serde_json::{Value, json};

const JUDGING_SEEDS: Range<u64> = 0..200;
const FIRST_TUNING_SEED: u64 = 1_000_000;
const SEEDS_A_GENERATION: u64 = 8;
const POPULATION: usize = 16;
const PARENTS: usize = 4;
/// The largest mutation, as the logarithm of a factor, in the first and the last generation.
const STRIDES: (f64, f64) = (0.3, 0.08);
/// Sensitive parameters, such as the places in a line, which get smaller mutations.
const FINE_KEYS: [&str; 5] = ["pace", "behind", "aside", "clearance", "draft_gap"];

/// `None` is `ai:cruise`.
type Ai = Option<Tuning>;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match (words.first().map(String::as_str), words.get(1).and_then(|it| it.parse().ok())) {
        (Some("judge"), _) => judge(),
        (Some("formation"), Some(generations)) => tune(Tuning::FORMATION, &[None], generations),
        (Some("expert"), Some(generations)) => {
            tune(Tuning::EXPERT, &[None, Some(Tuning::FORMATION)], generations);
        }
        _ => eprintln!("usage: tune_saucers judge | formation GENERATIONS | expert GENERATIONS"),
    }
}

/// The scores of `own` and `rival`, which swap seats from seed to seed.
fn race(own: Ai, rival: Ai, seed: u64) -> [f64; 2] {
    let game = Saucers::new(&Config::default()).expect("the default config");
    let mut state = game.start(seed, &[(), ()]).expect("the default config");
    let own_seat = (seed % 2) as u8;
    let mut ais = [0, 1].map(|seat| -> Box<dyn Controller<Saucers>> {
        match if seat == own_seat { own } else { rival } {
            Some(tuning) => Box::new(Pilot::new(seat, tuning)),
            None => Box::new(Cruise::new(seat)),
        }
    });
    while !game.standing(&state).finished {
        let inputs = ais.each_mut().map(|ai| Some(ai.input(&game, &state)));
        game.step(&mut state, &inputs, &mut Vec::new());
    }
    [own_seat, 1 - own_seat].map(|seat| state.score(seat).to_f64())
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn judge() {
    let without = |key: &str| {
        let mut numbers = json!(Tuning::EXPERT);
        numbers[key] = false.into();
        Some(tuning(&numbers))
    };
    let (cruise, formation) = (("cruise", None), ("formation", Some(Tuning::FORMATION)));
    let expert = ("expert", Some(Tuning::EXPERT));
    let (aloof, gentle) = (("no drafts", without("drafts")), ("no attacks", without("attacks")));
    println!("{:12}{:12}{:>6}{:>8}{:>8}{:>8}", "AI", "against", "wins", "mean", "least", "theirs");
    for ((name, own), (against, rival)) in [
        (cruise, cruise),
        (formation, cruise),
        (expert, cruise),
        (expert, formation),
        (aloof, formation),
        (expert, gentle),
    ] {
        let scores: Vec<_> = JUDGING_SEEDS.into_par_iter().map(|it| race(own, rival, it)).collect();
        let wins = scores.iter().filter(|[own, theirs]| own > theirs).count();
        let [own, theirs] = [0, 1].map(|side| mean(scores.iter().map(|pair| pair[side])));
        let least = scores.iter().map(|[own, _]| *own).fold(f64::MAX, f64::min);
        println!("{name:12}{against:12}{wins:6}{own:8.1}{least:8.1}{theirs:8.1}");
    }
}

fn tune(start: Tuning, rivals: &[Ai], generations: u64) {
    let (mut centre, mut rng) = (json!(start), Rng::new(1));
    let numbers = centre.as_object().expect("a struct").iter().filter(|(_, it)| it.is_number());
    let keys = numbers.map(|(key, _)| key.clone());
    let keys: Vec<String> = keys.filter(|key| key != "squad_size").collect();
    let number = |of: &Value, key: &str| of[key].as_f64().expect("a number");

    for generation in 0..generations {
        let stride = STRIDES.0 + (STRIDES.1 - STRIDES.0) * generation as f64 / generations as f64;
        let mut mutant = || {
            let mut numbers = centre.clone();
            for key in &keys {
                let stride = if FINE_KEYS.contains(&key.as_str()) { stride / 4.0 } else { stride };
                let change = rng.between(-Fixed::ONE, Fixed::ONE).to_f64() * stride;
                numbers[key] = (number(&centre, key) * change.exp()).into();
            }
            numbers
        };
        // New seeds in each generation, to avoid overfitting to a few starts.
        let first = FIRST_TUNING_SEED + generation * SEEDS_A_GENERATION;
        let merit = |numbers: Value| {
            let rival = |seed| rivals[(seed / 2) as usize % rivals.len()];
            let score = |seed| race(Some(tuning(&numbers)), rival(seed), seed)[0];
            let total: f64 = (first..first + SEEDS_A_GENERATION).map(score).sum();
            (total / SEEDS_A_GENERATION as f64, numbers)
        };
        let mutants: Vec<Value> = (0..POPULATION).map(|_| mutant()).collect();
        let mut ranked: Vec<_> = mutants.into_par_iter().map(merit).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        for key in &keys {
            centre[key] = mean(ranked[..PARENTS].iter().map(|(_, it)| number(it, key))).into();
        }
        eprintln!("generation {generation}: {:.0} m", mean(ranked.iter().map(|it| it.0)));
    }
    for key in &keys {
        println!("{key}: thousandths({:.0}),", number(&centre, key) * 1000.0);
    }
}

fn tuning(numbers: &Value) -> Tuning {
    serde_json::from_value(numbers.clone()).expect("the fields of a tuning")
}
