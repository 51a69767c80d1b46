//! Tests of seeking: in replays of two paces, and in a released match and its part from frame 300 to 420.

use std::time::Duration;

use bitstep_core::{Game, Registry};
use bitstep_games::hockey::{self, Hockey};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use bitstep_toy::Cards;
use serde_json::json;

use super::{OpenReplay, State};
use crate::app::viewer::cards::Subject;
use crate::program::Program;
use crate::view::{Controls, Painter, Scene, Sounds, View};

struct Blank;

impl<G: Game> View<G> for Blank {
    fn draw(&mut self, _scene: &Scene<G>, _painter: &Painter) {}

    fn input(&mut self, _: &G, _: &G::State, _: u8, _: &Controls) -> Option<G::Input> {
        None
    }
}

/// A is 6 turns of cards, at half a second each. B is 10 s of idle hockey, with a foul at 7 s.
fn of_two_paces() -> State {
    let games = Registry::default().with(bitstep_toy::rules::<2>()).with(hockey::rules());
    let program = Program::new("toy", "1", games)
        .with_view(|_: &Cards<2>| Blank)
        .with_view(|_: &Hockey| Blank);
    let folder = tempfile::tempdir().expect("a folder");
    let open = |(game, config, frames)| {
        let rules = program.games.latest(game).expect("rules");
        let setup = rules.setup(&config, 1).expect("a setup");
        let mut live = rules.start(&setup).expect("a start");
        let mut recorder = Recorder::new(Vec::new(), &Header::new(setup), &live).expect("a file");
        for _ in 0..frames {
            let inputs: Vec<_> = (0..live.seats()).map(|it| Some(live.neutral_input(it))).collect();
            live.step(&inputs).expect("a step");
            recorder.record(&live).expect("a frame");
        }
        let path = folder.path().join(game);
        let bytes = recorder.finish(&Ending::new(Reason::FrameLimit)).expect("an end");
        std::fs::write(&path, bytes).expect("a file");
        let mut replay = OpenReplay::open(&path.to_string_lossy(), &program).expect("a replay");
        replay.player.index_for(Duration::MAX);
        replay
    };
    let replays = [("cards", json!({"turns": true}), 6), ("hockey", json!({}), 600)].map(open);
    State::new(replays.into(), Some(0), &program)
}

#[test]
fn each_of_two_replays_runs_on_its_own_clock() {
    let mut state = of_two_paces();
    state.is_playing = true;
    for _ in 0..5 {
        state.move_on(Duration::from_millis(398), &mut Sounds::default());
    }
    let frames = [0, 1].map(|index| state.replays[index].presented.current().frame());
    assert_eq!(frames, [4, 120]);
    assert!(!state.has_ended(&state.replays[0]));

    state.seek(f64::INFINITY);
    assert!(state.has_ended(&state.replays[0]) && !state.has_ended(&state.replays[1]));
    let clips = [0, 1].map(|index| Subject { state: &state, index, way_out: None }.clip_frames());
    assert_eq!(clips, [0..=6, 360..=600]);
}

#[test]
fn the_second_replays_highlights_are_found_too() {
    let mut state = of_two_paces();
    assert_eq!(state.next_highlight(), Some(420));
    state.seek(f64::INFINITY);
    assert_eq!(state.previous_highlight(), Some(420));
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
