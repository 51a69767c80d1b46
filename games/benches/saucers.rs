//! The cost of one frame of saucers, from 16 to 4,096 of them, all as crowded as the default start.

use bitstep_core::{Controller, Game};
use bitstep_games::saucers::{Cruise, Saucers};
use divan::Bencher;
use divan::counter::ItemsCount;

/// Enough that the branch predictor cannot memorise one frame.
const SAUCERS_A_SAMPLE: usize = 16_384;

fn main() {
    divan::main();
}

/// Every row steps the same number of saucers, so equal times mean linear growth.
#[divan::bench(args = [16, 64, 256, 1024, 4096])]
fn frames(bencher: Bencher, saucers: usize) {
    let scale = (saucers as f64 / 16.0).sqrt();
    let config = serde_json::json!({
        "team_size": saucers / 2, "track_width": 40.0 * scale, "start_depth": 25.0 * scale,
    });
    let game =
        Saucers::new(&serde_json::from_value(config).expect("its keys")).expect("its values");
    let start = |seed| {
        let state = game.start(seed as u64, &[(), ()]).expect("there are no picks");
        ([0, 1].map(|seat| Some(Cruise::new(seat).input(&game, &state))), state)
    };
    let starts: Vec<_> = (0..SAUCERS_A_SAMPLE / saucers).map(start).collect();
    bencher.counter(ItemsCount::new(SAUCERS_A_SAMPLE)).with_inputs(|| starts.clone()).bench_refs(
        |races| {
            races.iter_mut().for_each(|(inputs, state)| game.step(state, inputs, &mut Vec::new()));
        },
    );
}
