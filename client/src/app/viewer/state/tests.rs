//! Moving through the released replays of one match: the whole, and a part from frame 300 to 420.

use std::time::Duration;

use bitstep_toy::{Cards, Hand};

use super::{OpenReplay, State};
use crate::program::Program;
use crate::view::{Controls, Painter, Scene, Sounds, View};

struct Blank;

impl View<Cards<2>> for Blank {
    fn draw(&mut self, _scene: &Scene<Cards<2>>, _painter: &Painter) {}

    fn input(&mut self, _: &Cards<2>, _: &bitstep_toy::State, _: u8, _: &Controls) -> Option<Hand> {
        Some(Hand::default())
    }
}

fn open(names: &[&str], frame: Option<u32>) -> State {
    let program = Program::new("toy", "1", bitstep_toy::registry()).with_view(|_: &Cards<2>| Blank);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released/0.1.0-third/cards");
    let open = |name| {
        let mut replay =
            OpenReplay::open(&format!("{folder}/{name}.bsr"), &program).expect("a replay");
        replay.player.index_for(Duration::MAX);
        replay
    };
    let mut state = State::new(names.iter().map(open).collect(), frame, &program);
    state.compare_for(Duration::MAX);
    state
}

/// The frame that the first replay shows, and its name for seat 1.
fn on_show(state: &mut State) -> (u32, &str) {
    state.move_on(Duration::ZERO, &mut Sounds::default());
    assert_eq!(state.replays[0].presented.current().frame(), state.frame());
    (state.frame(), &state.replays[0].names[1])
}

#[test]
fn the_scoreboard_and_a_highlight_name_who_held_the_seat_then() {
    let mut state = open(&["whole"], Some(201));
    assert_eq!(on_show(&mut state), (201, "Ada"));
    state.seek(200.0);
    assert_eq!(on_show(&mut state), (200, "AI"));
    let goal = bitstep_core::Highlight::new("Goal", Some(1));
    let words = [200, 201].map(|frame| state.replays[0].describe(frame, &goal));
    assert_eq!(words, ["Goal: AI", "Goal: Ada"]);
}

#[test]
fn a_part_is_opened_sought_in_and_played_again_from_its_first_frame() {
    for linked_frame in [None, Some(7)] {
        assert_eq!(on_show(&mut open(&["part"], linked_frame)), (300, "Ada"));
    }
    let mut state = open(&["part"], Some(400));
    state.seek(299.0);
    assert_eq!(on_show(&mut state).0, 300);
    state.seek(f64::INFINITY);
    assert_eq!(on_show(&mut state).0, 420);
    state.play_or_pause();
    assert_eq!((on_show(&mut state).0, state.is_playing), (300, true));
}

#[test]
fn a_part_and_the_whole_are_shown_from_where_both_have_begun() {
    let mut state = open(&["whole", "part"], None);
    assert_eq!((on_show(&mut state).0, state.is_playing), (300, true));
    let verdict = state.verdict.expect("a verdict");
    assert_eq!(verdict.words, "Identical for the frames that both have, 300 to 420.");
}
