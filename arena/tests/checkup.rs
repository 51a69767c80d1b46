//! `check_game` finds each fault that it claims to.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU32, Ordering};

use bitstep_arena::{check_game, check_game_quickly};
use bitstep_core::{Cache, ConfigError, Fixed, Game, Pace, Registry, Rng, Rules, Standing};
use bitstep_toy::meadow::Meadow;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A game whose config names the fault that it has.
struct Faulty(String, AtomicU32);

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    total: u32,
    #[serde(skip)]
    unsaved: u32,
    speeds: Vec<f32>,
    grid: BTreeMap<[i8; 2], u8>,
    unordered: HashMap<u8, u8>,
    dice: Option<Rng>,
    rng: Option<Rng>,
    notes: Vec<Note>,
    /// Caches the action by total, which is not a safe key.
    memo: Cache<BTreeMap<u32, bool>>,
    lane: u8,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Note {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Act {
    #[default]
    Wait,
    Walk(bool),
    Jump,
    Duck,
    Blast(u8),
}

impl Game for Faulty {
    const NAME: &'static str = "faulty";
    const RULES: u32 = 1;
    type Config = String;
    type Pick = Act;
    type State = State;
    type Input = Act;
    type Event = ();

    fn new(fault: &String) -> Result<Self, ConfigError> {
        Ok(Self(fault.clone(), AtomicU32::new(0)))
    }

    fn seats(&self) -> u8 {
        1
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, seed: u64, picks: &[Act]) -> Result<State, ConfigError> {
        assert!(self.0 != "pick" || picks[0] != Act::Jump);
        Ok(State { rng: Some(Rng::new(seed)), ..State::default() })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Act>], _events: &mut Vec<()>) {
        state.unsaved += 1;
        match (&*self.0, inputs[0]) {
            ("cache", _) => state.total += self.1.fetch_add(1, Ordering::Relaxed),
            ("skip", _) => state.total += state.unsaved,
            ("index", Some(Act::Blast(gem))) => state.total += [1, 2][usize::from(gem)],
            ("memo", act) => {
                let has_waited = act == Some(Act::Wait);
                let remembered = *state.memo.lock().entry(state.total).or_insert(has_waited);
                state.total += 1 + u32::from(remembered);
            }
            ("lax", _) => state.total = [1, 2][usize::from(state.lane)],
            ("float", _) => state.speeds.push(0.5),
            ("grid", _) => drop(state.grid.insert([1, 2], 3)),
            ("hash", _) => state.unordered.extend((0..30).zip(0..)),
            ("dice", _) => state.dice = state.rng.clone(),
            ("note", _) => state.notes.push(Note::default()),
            _ => {}
        }
    }

    fn check_state(&self, state: &State) -> Result<(), ConfigError> {
        match &*self.0 {
            "lax" => Ok(()),
            "strict" => Err(ConfigError::new("lane", "it is closed")),
            _ => bitstep_core::check_range("total", state.total, 0..=1_000_000),
        }
    }

    fn standing(&self, _state: &State) -> Standing {
        Standing::by_score(vec![Fixed::ZERO; 1 + usize::from(self.0 == "scores")], &[], false)
    }
}

fn check(fault: &str, golden: &[(&str, &[u8])]) -> Result<(), String> {
    let games = Registry::default().with(Rules::of::<Faulty>());
    check_game::<Faulty>(&games, &json!(fault), golden).map_err(|error| error.to_string())
}

#[test]
fn each_fault_is_found_and_named() {
    assert_eq!(check("none", &[]), Ok(()));
    for (fault, words) in [
        ("cache", "after a rollback, frame 1 came out differently; state.total"),
        ("skip", "after saving and loading, frame 2 came out differently; state.total"),
        ("index", r#", at the inputs [{"Blast":"#),
        ("pick", r#"a panic at the pick "Jump" of seat 0"#),
        ("float", "at frame 1, `state.speeds[0]`: a float"),
        ("grid", "`state.grid`: key must be a string, in JSON"),
        ("hash", "use `BTreeMap`"),
        ("dice", "`state.dice`: bots would be shown it"),
        ("note", "take `skip_serializing_if` off `text`"),
        ("memo", "after saving and loading, frame"),
        ("lax", "a panic after a state that `check_state` accepts; state.lane: 0 against"),
        ("strict", "`check_state` refuses frame 1: `lane`: it is closed"),
        ("scores", "2 scores and 2 places for 1 seats"),
    ] {
        let error = check(fault, &[]).expect_err(fault);
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_bad_golden_is_named() {
    let error = check("none", &[("old.bsr", b"BITSTEP")]).unwrap_err();
    assert!(error.contains("old.bsr") && error.contains("--bless"), "{error}");
}

#[test]
fn a_large_state_with_a_harmless_cache_passes_the_quick_check() {
    let games = Registry::default().with(<Meadow>::rules());
    check_game_quickly::<Meadow>(&games, &json!({"bytes": 20_000}), &[]).unwrap();
}
