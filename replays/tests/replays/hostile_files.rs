//! Files with valid checksums, crafted to use much memory or time.

use bitstep_core::{Checksum, Registry};
use bitstep_replays::{Header, Playback, Recorder, Timeline, bless, diff, skim};
use bitstep_toy::planted;
use miniz_oxide::deflate::compress_to_vec;
use serde_json::{Value, json};

use crate::{Script, blocks, sealed, verify, with_changed_check};

const MEMORY_LIMIT: u64 = 100_000_000;
const FULL_BLOCK: usize = (2 << 20) - 1000;

/// Runs every operation on two files, and checks the memory limit.
fn use_in_every_way(what: &str, [a, b]: &[Vec<u8>; 2]) {
    let games = bitstep_toy::registry();
    let used = allocation_counter::measure(|| {
        if let Ok(mut playback) = Playback::open(&a[..], &games) {
            drop(playback.play_to_end());
            drop((playback.digest(), playback.dispute()));
            drop(playback.explain());
        }
        if let Ok(mut timeline) = Timeline::open(a.clone(), &games) {
            while timeline.index(100) {}
            timeline.seek(100);
        }
        drop(skim(a, &games));
        drop(bless(&a[..], &games));
        drop(diff(&a[..], &b[..], &games));
    });
    assert!(used.bytes_max < MEMORY_LIMIT, "{what} took {} bytes", used.bytes_max);
}

fn list(item: &str, count: usize) -> String {
    format!("[{}]", vec![item; count].join(","))
}

/// The JSON that costs most for its length: some that fills a block, and some just within the
/// limits. The texts for two values of `side` differ in every field.
fn costly_json(side: u8) -> Vec<(&'static str, String)> {
    let nested = format!("{}{side}{}", r#"{"":"#.repeat(16), "}".repeat(16));
    let keys: Vec<_> = (0..49_000).map(|key| format!(r#""{side}{key}":0"#)).collect();
    let mixed = format!(r#"{{"nested":{},{}}}"#, list(&nested, 960), keys.join(","));
    let under = |key: usize, value: &str| format!(r#"{{"{}":{value}}}"#, "k".repeat(key));
    vec![
        ("a long list", list(&side.to_string(), FULL_BLOCK / 2)),
        ("nested lists", list(&format!("[[[[[[{side}]]]]]]"), FULL_BLOCK / 14)),
        ("nested objects", list(&nested, FULL_BLOCK / 82)),
        ("a long key", under(20_000, &list(&side.to_string(), 10_000))),
        ("the most that is allowed", under(80, &mixed)),
    ]
}

fn short_match() -> Vec<(u8, Vec<u8>)> {
    blocks(&Script::new(json!({"seats": 2})).file())
}

fn with_setup(key: &str, value: &str) -> Vec<u8> {
    let mut blocks = short_match();
    let mut header: Value = serde_json::from_slice(&blocks[0].1[8..]).expect("a header");
    header["setup"][key] = json!("HERE");
    blocks[0].1.splice(8.., header.to_string().replace("\"HERE\"", value).into_bytes());
    sealed(&blocks)
}

fn with_last_states(mut blocks: Vec<(u8, Vec<u8>)>, states: &[(u8, &[u8])]) -> Vec<u8> {
    let states = states.iter().map(|(kind, state)| (*kind, state.to_vec()));
    blocks.splice(blocks.len() - 2..blocks.len() - 1, states);
    sealed(&blocks)
}

fn refusal(file: &[u8]) -> String {
    verify(file).err().expect("it is refused").to_string()
}

#[test]
fn no_json_in_any_block_takes_100_mb() {
    for ((what, a), (_, b)) in costly_json(0).into_iter().zip(costly_json(1)) {
        use_in_every_way(what, &[&a, &b].map(|json| with_setup("config", json)));
        use_in_every_way(what, &[&a, &b].map(|json| with_setup("picks", &format!("[{json}]"))));
        let (a, b) = (a.as_bytes(), b.as_bytes());
        let ours = with_last_states(short_match(), &[(b'P', b), (b'N', a)]);
        let theirs = with_last_states(short_match(), &[(b'P', a), (b'N', b)]);
        use_in_every_way(what, &[ours, with_changed_check(&theirs, 100)]);
    }
}

#[test]
fn a_header_past_a_limit_is_refused_naming_it_and_is_never_written() {
    let refusals = costly_json(0).into_iter().map(|(_, json)| with_setup("config", &json));
    let named = ["65536 values", "16384 lists", "16384 lists", "128 bytes", "unknown field"];
    for (error, named) in refusals.map(|file| refusal(&file)).zip(named) {
        assert!(error.contains(named), "{error}");
    }
    assert!(refusal(&with_setup("picks", &list("0", 256))).contains("too many seats"));
    assert!(refusal(&with_setup("config", r#"{"seats":200}"#)).contains("must be 2 to 6"));

    let mut script = Script::new(json!({}));
    script.header.names = vec![String::new(); 70_000];
    let start = script.rules.start(&script.header.setup).unwrap();
    assert!(Recorder::new(Vec::new(), &script.header, &start).is_err());
}

#[test]
fn no_stored_state_takes_100_mb() {
    for flags in [60_000, FULL_BLOCK] {
        // The toy's state: a frame, two empty lists, a list of flags, and a generator.
        let state = |flag| {
            [&[0; 20][..], &(flags as u64).to_le_bytes(), &vec![flag; flags], &[1; 32]].concat()
        };
        let [a, b] = [0, 1].map(|flag| with_last_states(short_match(), &[(b'S', &state(flag))]));
        use_in_every_way("a large state", &[with_changed_check(&a, 100), b]);
    }
}

#[test]
fn lengths_and_counts_past_their_limits_are_refused_before_room_is_made() {
    let with_frames = |payload: &[&[u8]]| {
        let mut blocks = short_match();
        blocks[1].1 = payload.concat();
        sealed(&blocks)
    };
    let head = [b'F', 0xff, 0xff, 0xff, 0xff];
    let check = Checksum::of(&head).0.to_le_bytes();
    for (file, named) in [
        ([&sealed(&short_match()[..1]), &head[..], &check[..2]].concat(), "bad length"),
        (with_frames(&[&[0xff, 0xff], &[0; 140_000]]), "too many frames"),
        (with_frames(&[&[1, 0], &[0; 10], &[0xff; 8]]), "size limit"),
    ] {
        let used = allocation_counter::measure(|| assert!(refusal(&file).contains(named)));
        assert!(used.bytes_max < 1_000_000, "{named} took {} bytes", used.bytes_max);
    }
}

/// The blocks of a part from frame 30: `H`, `B`, `C` and the rest.
fn short_part() -> Vec<(u8, Vec<u8>)> {
    blocks(&Script::new(json!({"seats": 2})).part_from(30))
}

/// That part, with these bytes at an offset of its `B` block.
fn with_beginning(offset: usize, bytes: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let mut blocks = short_part();
    blocks[1].1[offset..][..bytes.len()].copy_from_slice(bytes);
    blocks
}

fn with_first_state(state: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let mut blocks = with_beginning(20, &(state.len() as u32).to_le_bytes());
    blocks.splice(2..3, state.chunks(1 << 20).map(|piece| (b'C', compress_to_vec(piece, 1))));
    blocks
}

#[test]
fn a_forged_first_frame_is_refused_naming_the_cause() {
    let script = Script::new(json!({"seats": 2}));
    let changed_state = |offset: usize, bytes: &[u8]| {
        let mut state = script.at(30).state_bytes();
        state[offset..][..bytes.len()].copy_from_slice(bytes);
        with_first_state(&state)
    };
    let with_piece = |piece: Vec<u8>| {
        let mut blocks = short_part();
        blocks[2].1 = piece;
        blocks
    };
    let without = |index| [&short_part()[..index], &short_part()[index + 1..]].concat();
    // The toy's state is a frame, then a list of totals: 4 bytes, 8 for the count, and 4 for each.
    let mut many_flags = [&[0; 20][..], &16_000_000_u64.to_le_bytes()].concat();
    many_flags.resize(many_flags.len() + 16_000_000 + 32, 1);
    for (blocks, named) in [
        (with_beginning(0, &[0; 4]), "its number is 0"),
        (with_beginning(0, &((1_u32 << 30) + 1).to_le_bytes()), "must be 1 to 1073741824"),
        (with_beginning(0, &[0xff; 4]), "its number is 4294967295"),
        (with_beginning(4, &[1; 8]), "does not match its recorded checksum"),
        (with_beginning(12, &[1; 8]), "does not match its recorded checksum"),
        (with_beginning(20, &[0xff; 4]), "over the limit of 16777216 bytes"),
        (with_beginning(24, &[0xff; 8]), "malformed"),
        // The count of cards in the first seat's input.
        (with_beginning(41, &[99]), "refuses it: `inputs`"),
        (changed_state(12, &i32::MAX.to_le_bytes()), "refuses it: `totals`"),
        (changed_state(12, &7_i32.to_le_bytes()), "does not match its recorded checksum"),
        (changed_state(4, &[0xff; 8]), "refuses it: `state`"),
        (with_first_state(&[]), "refuses it: `state`"),
        (with_first_state(&many_flags), "refuses it: `seats`"),
        (with_piece(compress_to_vec(&vec![0; 50 << 20], 1)), "does not unpack"),
        (with_piece(compress_to_vec(&[], 1)), "does not unpack"),
        (without(1), "a block of it is missing"),
        (without(2), "a block of it is missing"),
        (short_part()[..2].to_vec(), "the file ends within it"),
    ] {
        let file = sealed(&blocks);
        let error = refusal(&file);
        assert!(error.contains("part of a match") && error.contains(named), "{named}: {error}");
        use_in_every_way(named, &[file, script.file()]);
    }
}

#[test]
fn a_part_at_the_highest_frame_plays_and_costs_no_more_than_another() {
    let file = sealed(&with_beginning(0, &(1_u32 << 30).to_le_bytes()));
    assert_eq!(verify(&file).unwrap().simulation().frame(), (1 << 30) + 90);
    use_in_every_way("a late part", &[file, sealed(&short_match())]);
}

#[test]
fn a_game_with_no_check_of_its_states_has_no_parts() {
    let setup = planted::rules().setup(&json!({}), 1).unwrap();
    let (header, mut live) = (Header::new(setup.clone()), planted::rules().start(&setup).unwrap());
    live.step(&[None]).unwrap();
    let error = Recorder::new(Vec::new(), &header, &live).err().unwrap();
    assert!(error.to_string().contains("no `check_state`"), "{error}");

    let mut blocks = with_first_state(&live.state_bytes());
    blocks[0].1.splice(8.., serde_json::to_vec(&header).unwrap());
    let games = Registry::default().with(planted::rules());
    let error = Playback::open(&sealed(&blocks)[..], &games).err().unwrap();
    assert!(error.to_string().contains("no `check_state`"), "{error}");
}
