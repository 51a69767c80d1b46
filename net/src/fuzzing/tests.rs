use bitstep_core::Rng;
use rayon::prelude::*;
use serde_json::Value;

use super::*;

/// The length of a binary message's address and kind.
const HEAD: usize = 9;
const MEMORY_LIMIT: u64 = 20_000_000;

fn room(seed: u64) -> Room {
    let config = json!({"seats": 2, "frames": 20, "turns": seed % 4 == 3});
    let setup = bitstep_toy::rules::<2>().setup(&config, seed).unwrap();
    Room::new(bitstep_toy::registry(), setup)
}

/// Puts an extreme value somewhere in the JSON, or makes a list longer or shorter.
fn twist(value: &mut Value, rng: &mut Rng) {
    let (any, goes_deeper) = (rng.next_u64() as usize, rng.below(12) > 0);
    match value {
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            let index = any % fields.len();
            twist(fields.values_mut().nth(index).unwrap(), rng);
        }
        Value::Array(items) if goes_deeper && !items.is_empty() => {
            let (index, count) = (any % items.len(), items.len());
            match rng.below(40) {
                0 => items.resize(300, items[index].clone()),
                1..12 => items.resize(rng.below(count as u32 + 9) as usize, items[index].clone()),
                _ => twist(&mut items[index], rng),
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) if goes_deeper => *text = "\u{1b}é".repeat(any % 200),
        _ => {
            let numbers = [0, 1, 2, 8, 255, 65_535, u32::MAX.into(), u64::MAX];
            *value = numbers.get(any % 9).map_or(Value::Null, |number| json!(number));
        }
    }
}

fn forged(real: &Message, rng: &mut Rng) -> Message {
    let head = if real.is_binary { HEAD.min(real.bytes.len()) } else { 0 };
    let (head, body) = real.bytes.split_at(head);
    let bytes = match rng.below(12) {
        0 if let Ok(mut json) = serde_json::from_slice(body) => {
            twist(&mut json, rng);
            [head, &serde_json::to_vec(&json).unwrap()].concat()
        }
        1 => bitstep_toy::garbled(&real.bytes, rng),
        _ => [head, &bitstep_toy::garbled(body, rng)].concat(),
    };
    Message { is_binary: real.is_binary ^ (rng.below(2000) == 0), bytes }
}

/// How many forgeries to send with a message. The match must advance between them, and a session's
/// packets have a fuzz test of their own.
fn forgeries_of(real: &Message, rng: &mut Rng) -> usize {
    let is_packet = real.is_binary && !real.bytes.ends_with(b"}");
    match rng.below(3) {
        0 if is_packet => 1,
        0 => (40_000 / real.bytes.len().max(1)).min(200),
        _ => 0,
    }
}

/// Returns the forgeries read by the server, those read by the members, and the frames played.
fn play_among_forgeries(seed: u64) -> [usize; 3] {
    let (mut rng, mut room) = (Rng::new(seed), room(seed));
    // A bad hello or notice ends a connection, so that little else would happen.
    let spares_text = rng.below(3) > 0;
    let used = allocation_counter::measure(|| {
        for tick in 0..60 {
            // Sometimes long enough to trigger the timeouts.
            let millis = if rng.below(30) == 0 { rng.below(20_000) } else { rng.below(150) };
            // Forgeries that the server relays would be forged again, and multiply.
            let mut allowance = if tick < seed % 8 { 0 } else { 600 };
            room.tick(Duration::from_millis(millis.into()), |message| {
                let most = if spares_text && !message.is_binary { 0 } else { allowance };
                let count = forgeries_of(&message, &mut rng).min(most);
                allowance -= count;
                let (place, mut rng) = (count * rng.below(2) as usize, Rng::new(rng.next_u64()));
                (0..=count).map(move |at| match at == place {
                    true => message.clone(),
                    false => forged(&message, &mut rng),
                })
            });
        }
    });
    assert!(used.bytes_max < MEMORY_LIMIT, "it took {} bytes", used.bytes_max);
    [room.read[0], room.read[1], room.frames]
}

#[test]
fn left_alone_the_room_plays_match_after_match() {
    let mut room = room(0);
    (0..200).for_each(|_| room.tick(Duration::from_millis(20), Some));
    assert!(room.frames > 3 * 2 * 20, "{} frames", room.frames);
}

#[test]
fn a_million_changed_room_messages_cause_no_panic_and_take_little_memory() {
    let play = |seed| {
        std::panic::catch_unwind(|| play_among_forgeries(seed))
            .unwrap_or_else(|_| panic!("seed {seed} failed"))
    };
    let add = |a: [usize; 3], b: [usize; 3]| [0, 1, 2].map(|at| a[at] + b[at]);
    let counts @ [by_server, by_members, frames] =
        (0..160).into_par_iter().map(play).reduce(|| [0; 3], add);
    assert!(by_server + by_members >= 1_000_000, "{counts:?}");
    assert!(by_server.min(by_members) > 250_000 && frames > 1000, "{counts:?}");
}

#[test]
fn one_seed_gives_one_run() {
    assert_eq!(play_among_forgeries(1), play_among_forgeries(1));
}

#[test]
fn a_host_keeps_little_of_what_a_crowd_says() {
    let profile = Profile { build: "x".repeat(250_000), ..Profile::default() };
    let request = json!({"wish": {"profile": profile, "link": "auto"}});
    let request = json!({"version": 3, "message": request}).to_string();
    let visitor = |member: u64| {
        let entered = json!({"entered": member}).to_string().into_bytes();
        let request =
            envelope(member, &[&[crate::link::wire::kind::LOBBY], request.as_bytes()].concat());
        [Message { is_binary: false, bytes: entered }, Message { is_binary: true, bytes: request }]
    };
    let mut room = room(0);
    room.tick(Duration::ZERO, Some);
    let (nothing, crowd) = (Message { is_binary: false, bytes: vec![] }, (0..20).flat_map(visitor));
    let used = allocation_counter::measure(|| room.give_member(0, &nothing, crowd));
    assert_eq!(room.read[1], 40);
    assert!(used.bytes_current < 1_000_000, "it keeps {} bytes", used.bytes_current);
}

/// What the members are told, when some text is changed in every message.
fn words_after(from: &str, to: &str) -> Vec<String> {
    let (mut room, mut words) = (room(0), Vec::new());
    for _ in 0..20 {
        room.tick(Duration::from_millis(20), |mut message| {
            // The addresses before the text are no UTF-8.
            while let Some(at) =
                message.bytes.windows(from.len()).position(|it| it == from.as_bytes())
            {
                message.bytes.splice(at..at + from.len(), to.bytes());
            }
            Some(message)
        });
        words.append(&mut room.words);
    }
    assert_eq!(room.frames, 0);
    words
}

#[test]
fn peers_of_different_versions_are_told_so_and_play_nothing() {
    for (from, to, words) in [
        (
            r#""version":4"#,
            r#""version":9"#,
            "join the host: its program plays online by version 9",
        ),
        (r#"4,"message":{"wish""#, r#"9,"message":{"wish""#, "A guest could not join: its program"),
        (r#""turns":"#, r#""newer":"#, "cannot play the host's config: `newer`"),
    ] {
        let said = words_after(from, to);
        assert!(said.iter().any(|line| line.contains(words)), "{from}: {said:?}");
    }
}

#[test]
fn a_notice_from_a_later_server_is_passed_over() {
    let (mut room, mut hellos) = (room(0), 0);
    for _ in 0..100 {
        room.tick(Duration::from_millis(20), |message| {
            hellos += usize::from(message.bytes.starts_with(br#"{"protocol""#));
            let news = (message.bytes == br#""pong""#).then(|| br#"{"weather":1}"#.to_vec());
            news.map(|bytes| Message { is_binary: false, bytes }).into_iter().chain([message])
        });
    }
    assert_eq!(hellos, 3, "each member connects once");
}
