//! A replay whose blocks are edited and given good checksums again, then given to every reader.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use arbitrary::Arbitrary;
use bitstep_core::{Checksum, Registry, Row, Simulation};
use bitstep_fuzz::{Edit, Match, edited, games};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder, Timeline, bless, diff, skim};

/// The bytes before the first block.
const PREAMBLE: usize = 10;
/// The message number that selects the whole file, after its blocks' checksums are recomputed.
const WHOLE_FILE: usize = 255;
/// The frame at which a part begins.
const PART_START: u32 = 5;

static GAMES: LazyLock<Registry> = LazyLock::new(games);
/// For each match, its whole replay and a part. A game with no `check_state` has the whole replay twice.
static FILES: LazyLock<[[Vec<u8>; 2]; 5]> = LazyLock::new(|| {
    [Match::Cards, Match::CardsInTurns, Match::Hockey, Match::Saucers, Match::Meadow]
        .map(|game| [0, PART_START].map(|first_frame| record(game, first_frame)))
});

#[derive(Arbitrary, Debug)]
struct Case {
    game: Match,
    is_part: bool,
    /// How many bytes of the file a timeline is opened with.
    so_far: u16,
    edits: Vec<Edit>,
}

/// A replay with a peer's state in it, as after a desync, so that it has most kinds of block.
fn record(game: Match, first_frame: u32) -> Vec<u8> {
    let setup = game.setup(if matches!(game, Match::Cards | Match::Hockey) { 62 } else { 22 });
    let rules = GAMES.find(&setup.game, setup.rules).unwrap();
    let mut live = rules.start(&setup).unwrap();
    let mut ais = [0, 1].map(|seat| rules.ai(None, seat, 1).unwrap());
    let mut play = |live: &mut Simulation| {
        let row: Row =
            ais.iter_mut().map(|ai| ai.input(live, Duration::ZERO).into_input()).collect();
        live.step(&row).unwrap();
    };
    while live.frame() < first_frame && live.check_state().is_some() {
        play(&mut live);
    }
    let mut recorder = Recorder::new(Vec::new(), &Header::new(setup), &live).unwrap();
    let earlier = live.state_json();
    while !live.standing().finished {
        play(&mut live);
        recorder.record(&live).unwrap();
    }
    recorder.record_peers_state(&earlier).unwrap();
    if matches!(game, Match::Meadow) {
        recorder.record_dispute(&bitstep_core::diff_fields("", &0.into(), &1.into())).unwrap();
    }
    let reason = if matches!(game, Match::Saucers | Match::Meadow) {
        Reason::Finished
    } else {
        Reason::Desync
    };
    recorder.finish(&Ending::new(reason)).unwrap()
}

/// Each block's kind and payload is one message to edit.
fn forge(file: &[u8], edits: &[Edit]) -> Vec<u8> {
    let check = |bytes: &[u8]| Checksum::of(bytes).0.to_le_bytes();
    let mut forged = file[..PREAMBLE].to_vec();
    let mut rest = &file[PREAMBLE..];
    let mut numbers = 0..;
    // A block: its kind, 4 bytes of length, 2 that check those, the payload, and 4 that check it.
    while let [kind, a, b, c, d, _, _, tail @ ..] = rest {
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        let block = edited([&[*kind], &tail[..length]].concat(), numbers.next().unwrap(), edits);
        if let Some((kind, payload)) = block.split_first() {
            let head = [&[*kind][..], &(payload.len() as u32).to_le_bytes()].concat();
            forged.extend([&head, &check(&head)[..2], payload, &check(payload)[..4]].concat());
        }
        rest = &tail[length + 4..];
    }
    edited(forged, WHOLE_FILE, edits)
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let honest = &FILES[case.game as usize];
    let forged = &forge(&honest[usize::from(case.is_part)], &case.edits)[..];
    for other in honest {
        drop(diff(forged, &other[..], &GAMES));
    }
    drop(skim(forged, &GAMES));
    let Ok(mut playback) = Playback::open(forged, &GAMES) else { return };
    let mut good = playback.simulation().clone();
    while let Ok(true) = playback.advance() {
        good = playback.simulation().clone();
    }
    drop((playback.digest(), playback.dispute(), playback.names()));
    drop(playback.explain());
    drop(bless(forged, &GAMES));

    let (so_far, more) = forged.split_at(forged.len().min(case.so_far.into()));
    if let Ok(mut timeline) = Timeline::open(so_far.to_vec(), &GAMES) {
        while timeline.index(100) {}
        timeline.extend(more);
        while timeline.index(100) {}
        assert_eq!(timeline.seek(u32::MAX).history(), good.history(), "a timeline ends elsewhere");
        assert_eq!(timeline.seek(0).frame(), timeline.first_frame());
    }
});
