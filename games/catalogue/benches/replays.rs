//! The figures of `docs/replay-format.md`: verifying, seeking, growth with the file, and refusals.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use bitstep_catalogue::games;
use bitstep_core::{Rng, Row, Simulation};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder, Timeline};
use divan::counter::{BytesCount, ItemsCount};
use divan::{AllocProfiler, Bencher};
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const MINUTES: [u32; 3] = [6, 60, 600];

fn main() {
    divan::main();
}

/// A match between the game's default AIs.
fn record(game: &str, config: &Value) -> Vec<u8> {
    let rules = games().latest(game).expect("a game").clone();
    let setup = rules.setup(config, 1).expect("a legal config");
    let mut live = rules.start(&setup).expect("a legal setup");
    let ai = |seat| rules.ai(None, seat, setup.seed).expect("the game has an AI");
    let mut ais: Vec<_> = (0..live.seats()).map(ai).collect();
    let mut recorder = Recorder::new(Vec::new(), &Header::new(setup), &live).expect("memory");
    while !live.standing().finished {
        let row: Row =
            ais.iter_mut().map(|ai| ai.input(&live, Duration::ZERO).into_input()).collect();
        live.step(&row).expect("an AI's inputs are legal");
        recorder.record(&live).expect("memory");
    }
    recorder.finish(&Ending::new(Reason::Finished)).expect("memory")
}

/// A hockey replay of this length, with an otherwise default config.
fn long_match(minutes: u32) -> &'static [u8] {
    static FILES: Mutex<BTreeMap<u32, &[u8]>> = Mutex::new(BTreeMap::new());
    let config = json!({"goals_to_win": u16::MAX, "max_frames": minutes * 3600});
    let mut files = FILES.lock().expect("there is one thread");
    files.entry(minutes).or_insert_with(|| record("hockey", &config).leak())
}

fn verify(file: &[u8]) -> Simulation {
    let mut playback = Playback::open(file, &games()).expect("a replay");
    playback.play_to_end().expect("a good replay");
    playback.simulation().clone()
}

fn index(file: &[u8]) -> Timeline {
    let mut timeline = Timeline::open(file.to_vec(), &games()).expect("a replay");
    while timeline.index(10_000) {}
    assert!(timeline.ending().is_some(), "{:?}", timeline.problem());
    timeline
}

fn seek_at_random(bencher: Bencher, file: &[u8]) {
    let (mut timeline, mut rng) = (index(file), Rng::new(1));
    bencher.bench_local(|| timeline.seek(rng.below(timeline.frames() + 1)).frame());
}

fn names() -> Vec<&'static str> {
    games().newest().map(|rules| rules.name()).collect()
}

/// Each game at its default config. The items are frames.
mod defaults {
    use super::*;

    #[divan::bench(args = names(), sample_count = 50)]
    fn verifying(bencher: Bencher, game: &str) {
        let file = record(game, &json!({}));
        bencher.counter(ItemsCount::new(verify(&file).frame())).bench(|| verify(&file));
    }

    #[divan::bench(args = names(), sample_count = 2000, sample_size = 1)]
    fn seeking(bencher: Bencher, game: &str) {
        seek_at_random(bencher, &record(game, &json!({})));
    }
}

/// Equal byte rates mean that time is linear in the file's size.
mod minutes_of_hockey {
    use super::*;

    #[divan::bench(args = MINUTES, sample_count = 5)]
    fn verifying(bencher: Bencher, minutes: u32) {
        let file = long_match(minutes);
        let bencher = bencher.counter(ItemsCount::new(minutes * 3600));
        bencher.counter(BytesCount::of_slice(file)).bench(|| verify(file));
    }

    #[divan::bench(args = MINUTES, sample_count = 5)]
    fn indexing(bencher: Bencher, minutes: u32) {
        let file = long_match(minutes);
        bencher.counter(BytesCount::of_slice(file)).bench(|| index(file));
    }

    #[divan::bench(args = MINUTES, sample_count = 2000, sample_size = 1)]
    fn seeking(bencher: Bencher, minutes: u32) {
        seek_at_random(bencher, long_match(minutes));
    }
}

/// Six tanks that are too tough to die, so that the battle has all its 5,000 ticks.
#[divan::bench(sample_count = 30)]
fn verifying_a_whole_tank_battle(bencher: Bencher) {
    let file = record("tanks", &json!({"medium": {"crew": 10_000, "hull": 10_000}}));
    assert_eq!(verify(&file).frame(), 5000);
    bencher.bench(|| verify(&file));
}

/// The costliest known config: the most saucers, all on one spot.
#[divan::bench(sample_count = 5)]
fn refusing(bencher: Bencher) {
    let rules = games().latest("saucers").expect("a game").clone();
    let mut header = Header::new(rules.setup(&json!({}), 1).expect("the default config"));
    let start = rules.start(&header.setup).expect("the default config");
    let saucer = |index: u32| json!({"team": index % 2, "position": [1, 1]});
    header.setup.config["saucers"] = (0..4096).map(saucer).collect();
    let recorder = Recorder::new(Vec::new(), &header, &start).expect("memory");
    let file = recorder.finish(&Ending::new(Reason::Quit)).expect("memory");
    bencher.bench(|| assert!(Playback::open(&file[..], &games()).is_err()));
}
