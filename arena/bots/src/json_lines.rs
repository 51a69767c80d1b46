//! The protocol of `cmd:` seats, as specified in `docs/bots.md`.

use bitstep_core::text::printable;
use bitstep_core::{Checksum, InputError, PackedInput, Setup, Simulation, Team, codec};
use serde_json::{Map, Value, json};

use crate::protocol::{Adapter, Heard, Problem, Protocol};
use crate::quote::quote;

pub static ADAPTER: Adapter = Adapter::new("cmd", |command, setup, seat| {
    Ok(Box::new(JsonLines {
        command: command.to_owned(),
        start: start_message(setup, seat),
        asked: None,
    }))
});

const VERSION: u32 = 1;
/// The longest bot name, in characters.
const NAME_LIMIT: usize = 32;

const STRAY_ADVICE: &str = "Standard output is for answers only. Print all else to standard error: in Python, print(..., file=sys.stderr).";
const NOT_JSON_ADVICE: &str =
    "Write each answer on one line with a JSON library, and no NaN or Infinity.";
const HELLO_ADVICE: &str = r#"First answer the start message, with {"name": "my bot"}."#;
pub const ANSWER_ADVICE: &str =
    r#"Answer each frame once, with {"frame": ITS NUMBER, "input": ...}."#;

struct JsonLines {
    command: String,
    start: Value,
    /// The frame that was last requested; `None` until the first, when a hello is expected.
    asked: Option<u32>,
}

impl Protocol for JsonLines {
    fn command(&self, _port: u16) -> Option<String> {
        Some(self.command.clone())
    }

    fn note_teams(&mut self, teams: &[Team]) {
        self.start["teams"] = json!(teams);
    }

    fn greet(&mut self, out: &mut Vec<u8>) {
        send(&self.start, out);
    }

    fn ask(&mut self, state: &Simulation, out: &mut Vec<u8>) {
        self.asked = Some(state.frame());
        send(&frame_message(state), out);
    }

    fn hear(
        &mut self,
        bytes: &[u8],
        game: &Simulation,
        _out: &mut Vec<u8>,
    ) -> Result<Option<(usize, Heard)>, Problem> {
        let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else { return Ok(None) };
        let heard = match self.asked {
            Some(frame) => Heard::Input(read_answer(&bytes[..end], frame, game)?),
            None => read_hello(&bytes[..end])?,
        };
        Ok(Some((end + 1, heard)))
    }

    fn finish(&mut self, last: &Simulation, out: &mut Vec<u8>) {
        let standing = last.standing();
        let (winner, winners) = (standing.winner(), standing.winners());
        send(
            &json!({"type": "end", "scores": standing.scores, "winner": winner, "winners": winners}),
            out,
        );
    }
}

fn send(message: &Value, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, message).expect("memory takes any JSON");
    out.push(b'\n');
}

fn start_message(setup: &Setup, seat: u8) -> Value {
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

fn frame_message(state: &Simulation) -> Value {
    let mut message = json!({"type": "frame", "frame": state.frame()});
    message["state"] = state.visible_state_json();
    message
}

fn read_hello(line: &[u8]) -> Result<Heard, Problem> {
    // Some languages start their output with a byte-order mark.
    let mut hello = read_object(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))?;
    if hello.contains_key("input") && !hello.contains_key("name") {
        return Err(Problem::new(
            format!("it answered the start message with an input: `{}`", quote(line)),
            HELLO_ADVICE,
        ));
    }
    let name = hello.get("name").and_then(Value::as_str).and_then(clean_name);
    let pick = hello.remove("pick").filter(|pick| !pick.is_null());
    Ok(Heard::Hello { name, pick })
}

/// Trims, truncates and sanitises a bot's name. Returns `None` if it is blank.
fn clean_name(name: &str) -> Option<String> {
    let name: String = name.trim().chars().take(NAME_LIMIT).collect();
    if name.is_empty() { None } else { Some(printable(&name)) }
}

fn read_answer(line: &[u8], frame: u32, game: &Simulation) -> Result<PackedInput, Problem> {
    let answer = read_object(line)?;
    let lacks = |name| {
        Problem::new(
            format!("its answer lacks the field `{name}`: `{}`", quote(line)),
            ANSWER_ADVICE,
        )
    };
    let field = |name| answer.get(name).ok_or_else(|| lacks(name));
    let answered = field("frame")?;
    if answered.as_f64() != Some(frame.into()) {
        let answered = quote(answered.to_string().as_bytes());
        return Err(Problem::new(
            format!("it answered with frame {answered}, where frame {frame} was asked"),
            ANSWER_ADVICE,
        ));
    }
    game.read_input(field("input")?).map_err(|error| {
        let cause = match error {
            InputError::TooLong(..) => "a list is longer than this seat has use for".to_owned(),
            error => quote(error.to_string().as_bytes()),
        };
        Problem::new(format!("a bad field in its input: {cause}"), ANSWER_ADVICE)
    })
}

fn read_object(line: &[u8]) -> Result<Map<String, Value>, Problem> {
    serde_json::from_slice(line).map_err(|error| {
        let quoted = quote(line);
        if line.trim_ascii_start().starts_with(b"{") {
            let reason = format!("its answer is not valid JSON ({error}): `{quoted}`");
            Problem::new(reason, NOT_JSON_ADVICE)
        } else {
            let reason = format!("stray output, where a JSON object was due: `{quoted}`");
            Problem::new(reason, STRAY_ADVICE)
        }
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
        let state = &frame_message(&game)["state"];
        assert_eq!((state.get("rng"), &state["totals"]), (None, &json!([0, 0])));
        let seeds = [0, 1].map(|seat| start_message(&setup, seat)["seed"].as_u64().unwrap());
        assert!(seeds[0] != seeds[1] && seeds.iter().all(|&seed| seed != 7 && seed < 1 << 31));
    }

    #[test]
    fn an_answer_as_any_language_writes_it_is_read() {
        let (_, game) = cards();
        let clean = read_answer(br#"{"frame":3,"input":{"cards":[5]}}"#, 3, &game).unwrap();
        let loose = b" {\"input\": {\"cards\": [5]}, \"frame\": 3.0, \"note\": 1}\r\n";
        assert_eq!(read_answer(loose, 3, &game), Ok(clean));
        let hello = read_hello("\u{feff}{\"name\": \" Робот\\u001b \"}\r\n".as_bytes());
        assert_eq!(hello, Ok(Heard::Hello { name: Some("Робот\u{fffd}".to_owned()), pick: None }));
    }

    #[test]
    fn no_changed_answer_panics_or_gives_an_input_that_the_game_refuses() {
        let mut rng = bitstep_core::Rng::new(1);
        let (_, game) = cards();
        let line = br#"{"frame": 0, "input": {"cards": [5, -3, 1200, 7, 8, 9]}}"#;
        for _ in 0..20_000 {
            match read_answer(&bitstep_toy::garbled(line, &mut rng), 0, &game) {
                Ok(input) => game.check_input(&input).unwrap(),
                Err(problem) => assert!(!problem.to_string().contains(char::is_control)),
            }
        }
    }
}
