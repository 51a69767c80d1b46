//! What a session must not do twice, or before it is asked to.

use std::cell::Cell;

use bitstep_core::{ConfigError, Controller, Fixed, Game, Pace, Rules, Standing};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::network::Network;

const FRAMES: u32 = 600;

thread_local! {
    static STEPS: Cell<u32> = const { Cell::new(0) };
    static WRITES: Cell<u32> = const { Cell::new(0) };
}

/// A game that counts its steps, and how often its state is serialized for a hash.
struct Counted;

#[derive(Clone, Deserialize)]
struct State(u32, u32);

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WRITES.set(WRITES.get() + 1);
        (self.0, self.1).serialize(serializer)
    }
}

impl Game for Counted {
    const NAME: &'static str = "counted";
    const RULES: u32 = 1;
    type Config = ();
    type Pick = ();
    type State = State;
    type Input = u8;
    type Event = ();

    fn new((): &()) -> Result<Self, ConfigError> {
        Ok(Self)
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _: u64, _: &[()]) -> Result<State, ConfigError> {
        Ok(State(0, 0))
    }

    fn step(&self, State(frame, sum): &mut State, inputs: &[Option<u8>], _: &mut Vec<()>) {
        STEPS.set(STEPS.get() + 1);
        *frame += 1;
        *sum += inputs.iter().flatten().map(|input| u32::from(*input)).sum::<u32>();
    }

    fn standing(&self, state: &State) -> Standing {
        Standing::by_score(vec![Fixed::ZERO; 2], &[], state.0 >= FRAMES)
    }
}

/// A player that holds each input for this many frames.
struct Holder(u32);

impl Controller<Counted> for Holder {
    fn input(&mut self, _: &Counted, state: &State) -> u8 {
        (state.0 / self.0) as u8
    }
}

fn network(hold: u32) -> Network {
    let rules = Rules::of::<Counted>().with_ai::<Counted, _>("holder", move |_, _| Holder(hold));
    let setup = rules.setup(&json!({}), 1).expect("a legal config");
    Network::new(setup, &[0, 1], |_| rules.clone()).with_faults("ping=100ms,loss=5%")
}

#[test]
fn a_right_guess_is_not_played_again_and_only_confirmed_frames_are_hashed() {
    for (hold, most_steps) in [(FRAMES, FRAMES), (10, FRAMES * 3 / 2)] {
        let mut network = network(hold);
        STEPS.set(0);
        WRITES.set(0);
        network.finish();
        assert!((FRAMES..=most_steps).contains(&(STEPS.get() / 2)), "{}", STEPS.get());
        assert_eq!(WRITES.get() / 2, FRAMES);
    }
}

#[test]
fn a_guess_has_the_hashes_of_the_same_frame_played_straight() {
    let mut network = network(3);
    for _ in 0..100 {
        network.run_for(70);
        let session = &network.peers[0].session;
        let (mut straight, guess) = (session.settled().clone(), session.current());
        for frame in straight.frame() + 1..=guess.frame() {
            straight.step(session.recent(frame).expect("a recent frame").inputs()).unwrap();
        }
        assert_eq!((guess.checksum(), guess.history()), (straight.checksum(), straight.history()));
    }
}
