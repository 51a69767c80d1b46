//! The check of a game finds each fault that it claims to.

use std::sync::atomic::{AtomicU32, Ordering};

use bitstep_arena::check_game;
use bitstep_core::{ConfigError, Fixed, Game, Pace, Registry, Rules, Standing};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Its config names its fault.
struct Faulty(String, AtomicU32);

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    total: u32,
    #[serde(skip)]
    unsaved: u32,
}

impl Game for Faulty {
    const NAME: &'static str = "faulty";
    const RULES: u32 = 1;
    type Config = String;
    type Pick = ();
    type State = State;
    type Input = Option<u8>;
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

    fn start(&self, _seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        Ok(State::default())
    }

    fn step(&self, state: &mut State, inputs: &[Option<Option<u8>>], _events: &mut Vec<()>) {
        state.unsaved += 1;
        state.total += match &*self.0 {
            "cache" => self.1.fetch_add(1, Ordering::Relaxed),
            "skip" => state.unsaved,
            "index" => [1, 2][usize::from(inputs[0].flatten().unwrap_or(0))],
            _ => 1,
        };
    }

    fn standing(&self, _state: &State) -> Standing {
        Standing::by_score(vec![Fixed::ZERO], &[], false)
    }
}

fn check(fault: &str, golden: &[(&str, &[u8])]) -> Result<(), String> {
    check_game::<Faulty>(&Registry::default().with(Rules::of::<Faulty>()), &json!(fault), golden)
}

#[test]
fn state_that_is_not_restored_or_not_saved_is_named_and_so_is_a_bad_golden() {
    assert_eq!(check("none", &[]), Ok(()));
    for (fault, words) in
        [("cache", "after a rollback, frame 1"), ("skip", "after saving and loading, frame 2")]
    {
        assert!(
            check(fault, &[])
                .is_err_and(|error| error.contains(words) && error.contains("state.total")),
            "{fault}"
        );
    }
    assert!(
        check("none", &[("old.bsr", b"BITSTEP")]).is_err_and(|error| error.contains("old.bsr"))
    );
}

#[test]
fn a_wild_input_reaches_the_rules() {
    assert!(
        check("index", &[])
            .is_err_and(|error| error.starts_with("with seed 1: a panic after frame"))
    );
}
