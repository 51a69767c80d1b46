//! The messages, as `docs/bots.md` gives them.

use bitstep_core::{Checksum, PackedInput, Setup, Simulation, codec};
use serde_json::{Map, Value, json};

use super::problem::{Problem, quote};

const VERSION: u32 = 1;
/// In characters.
const NAME_LIMIT: usize = 32;

pub fn start(setup: &Setup, seat: u8) -> Value {
    // 31 bits fit an integer in any language.
    let seed = Checksum::of(&codec::canonical(&("bot", setup.seed, seat))).0 >> 33;
    json!({
        "type": "start",
        "protocol": VERSION,
        "game": setup.game,
        "rules": setup.rules,
        "seat": seat,
        "seats": setup.picks.len(),
        "seed": seed,
        "config": setup.config,
    })
}

pub fn frame(state: &Simulation) -> Value {
    let mut message = json!({"type": "frame", "frame": state.frame()});
    message["state"] = state.visible_state_json();
    message
}

pub fn end(last: &Simulation) -> Value {
    let standing = last.standing();
    json!({"type": "end", "scores": standing.scores, "winner": standing.winner()})
}

/// The bot's name, if it gives one.
pub fn read_hello(line: &[u8]) -> Result<Option<String>, Problem> {
    // Some languages start their output with a byte-order mark.
    let hello = object(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))?;
    if hello.contains_key("input") && !hello.contains_key("name") {
        return Err(Problem::Missing("name", quote(line)));
    }
    let name = hello.get("name").and_then(Value::as_str).map(str::trim).filter(|it| !it.is_empty());
    Ok(name.map(|name| crate::plain_text(&name.chars().take(NAME_LIMIT).collect::<String>())))
}

pub fn read_answer(line: &[u8], frame: u32, game: &Simulation) -> Result<PackedInput, Problem> {
    let answer = object(line)?;
    let field = |name| answer.get(name).ok_or_else(|| Problem::Missing(name, quote(line)));
    let answered = field("frame")?;
    if answered.as_f64() != Some(frame.into()) {
        return Err(Problem::WrongFrame(quote(answered.to_string().as_bytes()), frame));
    }
    Ok(game.read_input(field("input")?)?)
}

fn object(line: &[u8]) -> Result<Map<String, Value>, Problem> {
    serde_json::from_slice(line).map_err(|error| match line.trim_ascii_start() {
        [b'{', ..] => Problem::NotJson(error.to_string(), quote(line)),
        _ => Problem::Stray(quote(line)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cards() -> (Setup, Simulation) {
        let rules = bitstep_toy::rules::<1>();
        let setup = rules.setup(&json!({"seats": 2}), 7).unwrap();
        let start = rules.start(&setup).unwrap();
        (setup, start)
    }

    #[test]
    fn a_bot_is_told_neither_the_generator_nor_the_seed_of_the_match() {
        let (setup, game) = cards();
        assert!(game.state_json().get("rng").is_some());
        let state = &frame(&game)["state"];
        assert_eq!((state.get("rng"), &state["totals"]), (None, &json!([0, 0])));
        let seeds = [0, 1].map(|seat| start(&setup, seat)["seed"].as_u64().unwrap());
        assert!(seeds[0] != seeds[1] && seeds.iter().all(|&seed| seed != 7 && seed < 1 << 31));
    }

    #[test]
    fn an_answer_as_any_language_writes_it_is_read() {
        let (_, game) = cards();
        let clean = read_answer(br#"{"frame":3,"input":{"cards":[5]}}"#, 3, &game).unwrap();
        let loose = b" {\"input\": {\"cards\": [5]}, \"frame\": 3.0, \"note\": 1}\r\n";
        assert_eq!(read_answer(loose, 3, &game), Ok(clean));
        let hello = read_hello("\u{feff}{\"name\": \" Робот\\u001b \"}\r\n".as_bytes());
        assert_eq!(hello, Ok(Some("Робот\u{fffd}".to_owned())));
    }

    #[test]
    fn no_changed_answer_panics_or_gives_an_input_that_the_game_refuses() {
        let (mut rng, (_, game)) = (bitstep_core::Rng::new(1), cards());
        let line = br#"{"frame": 0, "input": {"cards": [5, -3, 1200, 7, 8, 9]}}"#;
        for _ in 0..20_000 {
            match read_answer(&bitstep_toy::garbled(line, &mut rng), 0, &game) {
                Ok(input) => game.check_input(&input).unwrap(),
                Err(problem) => assert!(!problem.to_string().contains(char::is_control)),
            }
        }
    }
}
