//! The expert's results against basic AIs, in each format: `cargo bench --bench tanks_ais [FIRST SEED]`.

#[path = "../tests/tanks/battle.rs"]
mod battle;

use bitstep_games::tanks::Format;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

const BATTLES: u64 = 200;

fn main() {
    let first = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1_000_000);
    for format in [Format::SixOfOne, Format::ThreeOfTwo, Format::TwoOfThree] {
        let results: Vec<_> = (first..first + BATTLES)
            .into_par_iter()
            .map(|seed| battle::expert_against_basics(format, seed))
            .collect();
        let wins = results.iter().filter(|it| it.has_won).count();
        let mean = |of: fn(&battle::Outcome) -> u32| {
            u64::from(results.iter().map(of).sum::<u32>()) / BATTLES
        };
        println!(
            "{format:?}: first in {wins} of {BATTLES}, mean score {}, the best other's {}",
            mean(|it| it.score),
            mean(|it| it.best_other)
        );
    }
}
