//! Tests of replay files, on a game with six seats and inputs of varying length.

mod changed_files;
mod comparing;
mod hand_overs;
mod hostile_files;
mod interrupted_recording;
mod large_states;
mod parts;
mod round_trip;
mod seeking;

use std::time::Duration;

use bitstep_core::{Checksum, Row, Rules, Setup, Simulation};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder, ReplayError};
use serde_json::Value;

/// A match to record, which a test may alter first.
#[derive(Clone)]
struct Script {
    rules: Rules,
    header: Header,
    rows: Vec<Row>,
}

impl Script {
    fn new(config: Value) -> Self {
        let rules = bitstep_toy::rules::<2>();
        let setup = rules.setup(&config, 7).expect("a legal config");
        Self::played_by_ais(rules, setup)
    }

    fn played_by_ais(rules: Rules, setup: Setup) -> Self {
        let mut live = rules.start(&setup).expect("a legal setup");
        let ai = |seat| rules.ai(None, seat, setup.seed).expect("the game has an AI");
        let mut ais: Vec<_> = (0..live.seats()).map(ai).collect();
        let mut rows = Vec::new();
        while !live.standing().finished {
            let row: Row =
                ais.iter_mut().map(|ai| ai.input(&live, Duration::ZERO).into_input()).collect();
            live.step(&row).expect("an AI's inputs are legal");
            rows.push(row);
        }
        Self { rules, header: Header::new(setup), rows }
    }

    fn record_as(&self, reason: Reason) -> (Vec<u8>, Simulation) {
        self.record_from(0, reason)
    }

    fn at(&self, frame: usize) -> Simulation {
        let mut live = self.rules.start(&self.header.setup).expect("a legal setup");
        self.rows[..frame].iter().for_each(|row| live.step(row).expect("legal inputs"));
        live
    }

    fn part_from(&self, first_frame: usize) -> Vec<u8> {
        self.record_from(first_frame, Reason::Finished).0
    }

    fn record_from(&self, first_frame: usize, reason: Reason) -> (Vec<u8>, Simulation) {
        let mut live = self.at(first_frame);
        let mut recorder = Recorder::new(Vec::new(), &self.header, &live).expect("memory");
        for row in &self.rows[first_frame..] {
            live.step(row).expect("legal inputs");
            recorder.record(&live).expect("memory");
        }
        (recorder.finish(&Ending::new(reason)).expect("memory"), live)
    }

    fn file(&self) -> Vec<u8> {
        self.record_as(Reason::Finished).0
    }
}

fn verify(file: &[u8]) -> Result<Playback<&[u8]>, ReplayError> {
    let mut playback = Playback::open(file, &bitstep_toy::registry())?;
    playback.play_to_end()?;
    Ok(playback)
}

/// The running hash of every frame, from the first.
fn histories(file: &[u8]) -> Vec<Checksum> {
    let mut playback = Playback::open(file, &bitstep_toy::registry()).expect("a replay");
    let mut all = vec![playback.simulation().history()];
    while playback.advance().expect("a good replay") {
        all.push(playback.simulation().history());
    }
    all
}

/// A file's blocks as kinds and payloads, read as `docs/replay-format.md` says.
fn blocks(file: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let (mut rest, mut found) = (&file[10..], Vec::new());
    while let [kind, a, b, c, d, _, _, tail @ ..] = rest {
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        found.push((*kind, tail[..length].to_vec()));
        rest = &tail[length + 4..];
    }
    found
}

/// Builds a file from blocks, with a valid checksum on each.
fn sealed(blocks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let check = |bytes: &[u8]| Checksum::of(bytes).0.to_le_bytes();
    let is_part = blocks.iter().any(|(kind, _)| b"BC".contains(kind));
    let mut file = [&b"BITSTEP\x1a"[..], &[1 + u8::from(is_part), 0]].concat();
    for (kind, payload) in blocks {
        let head = [&[*kind][..], &(payload.len() as u32).to_le_bytes()].concat();
        file.extend([&head, &check(&head)[..2], payload, &check(payload)[..4]].concat());
    }
    file
}

/// The file with the low bit of one frame's check flipped. Its blocks hold 60 frames each.
fn with_changed_check(file: &[u8], frame: usize) -> Vec<u8> {
    let mut blocks = blocks(file);
    blocks[1 + (frame - 1) / 60].1[10 + 2 * ((frame - 1) % 60)] ^= 1;
    sealed(&blocks)
}
