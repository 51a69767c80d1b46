//! How the hockey AIs fare against each other, and how long they take to decide.
//!
//! `MATCHES=N` changes the count of matches for each pairing.

#[path = "../tests/hockey/ladder.rs"]
mod ladder;

use std::time::{Duration, Instant};

use bitstep_core::Controller;
use bitstep_games::hockey::{self, Hockey, Level, Planner};

/// None of the levels was tuned on seeds from here on.
const FIRST_SEED: u64 = 1_000_000;

fn main() {
    let count = std::env::var("MATCHES").map_or(200, |count| count.parse().expect("a number"));
    let first =
        std::env::var("FIRST_SEED").map_or(FIRST_SEED, |seed| seed.parse().expect("a number"));
    println!("the expert's slowest decision: {:?}", slowest_decision());
    let steps = [
        ["classic", "easy"],
        ["hard", "classic"],
        ["expert", "hard"],
        ["expert", "classic"],
        ["hard", "easy"],
        ["expert", "easy"],
    ];
    for entrants in
        steps.into_iter().chain(hockey::rules().ai_names().into_iter().map(|ai| [ai; 2]))
    {
        println!("{entrants:?}: {:?}", ladder::tally(entrants, first..first + count));
    }
}

/// Each decision counts by the best of three runs, which leaves the system's interruptions out.
fn slowest_decision() -> Duration {
    let rules = hockey::rules();
    let setup = rules.setup(&serde_json::json!({"goals_to_win": 1000}), 1).expect("a legal config");
    let mut live = rules.start(&setup).expect("a legal config");
    let (mut experts, mut slowest) =
        ([0, 1].map(|seat| Planner::new(seat, seat.into(), Level::EXPERT)), Duration::ZERO);
    for _ in 0..20_000 {
        let (game, state) = live.typed::<Hockey>().expect("hockey");
        let time = |mut expert: Planner| {
            let since = Instant::now();
            std::hint::black_box(expert.input(game, state));
            since.elapsed()
        };
        slowest = slowest.max((0..3).map(|_| time(experts[0].clone())).min().unwrap_or_default());
        let inputs = experts
            .each_mut()
            .map(|it| Some(bitstep_core::PackedInput::new(&it.input(game, state))));
        live.step(&inputs).expect("legal inputs");
    }
    slowest
}
