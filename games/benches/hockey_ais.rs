//! How the hockey AIs fare against each other, and how long they take to decide.
//!
//! `MATCHES` and `FIRST_SEED` choose the matches of each pairing. Arguments choose what to run:
//! pairings such as `hard:classic`, and `time`.

#[path = "../tests/hockey/ladder.rs"]
mod ladder;

use std::time::{Duration, Instant};

use bitstep_core::{Controller, Game};
use bitstep_games::hockey::{Classic, Config, Hockey, Level, Planner};

/// No level was tuned on this seed or later ones.
const FIRST_SEED: u64 = 1_000_000;
const EVERYTHING: &str = "time classic:easy hard:classic expert:hard expert:classic hard:easy \
    expert:easy easy:easy classic:classic hard:hard expert:expert";
const TIMED_FRAMES: usize = 20_000;

fn main() {
    let number = |name, default| std::env::var(name).map_or(default, |it| it.parse().expect(name));
    let (first, count) = (number("FIRST_SEED", FIRST_SEED), number("MATCHES", 200));
    let mut jobs: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    if jobs.is_empty() {
        jobs.extend(EVERYTHING.split(' ').map(str::to_owned));
    }
    for job in jobs {
        if let Some((one, other)) = job.split_once(':') {
            println!("{job} {:?}", ladder::tally([one, other], first..first + count));
        } else if job == "time" {
            time_decisions("easy", |seat| Planner::new(seat, first + u64::from(seat), Level::EASY));
            time_decisions("classic", |seat| Classic::new(seat, first + u64::from(seat)));
            time_decisions("hard", |seat| Planner::new(seat, first + u64::from(seat), Level::HARD));
            time_decisions("expert", |seat| {
                Planner::new(seat, first + u64::from(seat), Level::EXPERT)
            });
        }
    }
}

/// Times an AI's decisions. One that seems the slowest yet is timed again as the best of many runs,
/// to exclude the system's interruptions.
fn time_decisions<C: Controller<Hockey> + Clone>(name: &str, make: impl Fn(u8) -> C) {
    let mut config = Config::default();
    config.goals_to_win = u16::MAX;
    let game = Hockey::new(&config).expect("a legal config");
    let mut state = game.start(1, &[(), ()]).expect("hockey has no picks");
    let (mut ais, mut total, mut slowest) = ([0, 1].map(make), Duration::ZERO, Duration::ZERO);
    for _ in 0..TIMED_FRAMES {
        let time = |mut ai: C| {
            let since = Instant::now();
            std::hint::black_box(ai.input(&game, &state));
            since.elapsed()
        };
        let best_of = |runs| (0..runs).map(|_| time(ais[0].clone())).min().unwrap_or_default();
        let taken = Some(best_of(2)).filter(|it| *it <= slowest).unwrap_or_else(|| best_of(30));
        (total, slowest) = (total + taken, slowest.max(taken));
        let inputs = ais.each_mut().map(|ai| Some(ai.input(&game, &state)));
        game.step(&mut state, &inputs, &mut Vec::new());
    }
    let mean = total / TIMED_FRAMES as u32;
    println!("{name} decides in {mean:.1?} on average, and {slowest:.1?} at the slowest");
}
