//! Local matches and replays.

use bitstep_bevy::runtime::{Ending, Seat};
use bitstep_bevy::{LocalInputs, Phase, ReplayClock, Request};
use tempfile::TempDir;

use crate::darts::{Darts, setup};
use crate::machine::Machine;

fn play(frames: u32, turns: bool) -> Request {
    Request::Play { setup: setup(frames, turns), seats: vec![Seat::Human, Seat::Idle] }
}

fn after_a_match(folder: &TempDir) -> Machine {
    let mut machine = Machine::new(folder.path(), "").throwing();
    machine.request(play(300, false));
    machine.run_until(|it| it.phase() == Phase::Resting);
    machine
}

#[test]
fn a_match_is_played_told_of_played_again_and_left() {
    let folder = TempDir::new().unwrap();
    let mut machine = after_a_match(&folder);
    let notes = machine.notes();
    assert!(notes.reports[0].ending.is_as_agreed());
    let thrown = machine.state().unwrap().settled().thrown;
    assert!(thrown[0] > 50 && thrown[1] == 0, "{thrown:?}");
    assert_eq!((notes.events.len(), &notes.events), (thrown[0].into(), &notes.settled));

    machine.request(Request::SetReady(true));
    machine.run_until(|it| (20..100).contains(&it.frame()));
    machine.request(Request::Leave);
    machine.run_until(|it| it.phase() == Phase::Idle);
    assert_eq!(machine.notes().reports[1].ending, Ending::Quit);
    assert!(machine.state().is_none());
}

#[test]
fn a_replay_tells_the_same_events_and_can_be_paused_and_sought() {
    let folder = TempDir::new().unwrap();
    let played = after_a_match(&folder);
    let mut viewer = Machine::new(folder.path(), "");
    viewer.request(Request::OpenReplay(played.replay()));
    viewer.run_until(|it| it.frame() == 300);
    assert_eq!(viewer.notes().events, played.notes().events);

    let mut clock = viewer.app.world_mut().resource_mut::<ReplayClock>();
    (clock.frame, clock.speed) = (100.25, 0.0);
    for _ in 0..3 {
        viewer.app.update();
        assert_eq!((viewer.frame(), viewer.state().unwrap().blend), (101, 0.25));
    }
    assert_eq!((viewer.phase(), viewer.notes().restarts), (Phase::Replay, 2));
}

#[test]
fn a_turn_waits_for_its_move_and_uses_it_once() {
    let folder = TempDir::new().unwrap();
    let mut machine = Machine::new(folder.path(), "");
    machine.request(play(10, true));
    let frame_after_a_while = |machine: &mut Machine| {
        (0..300).for_each(|_| machine.app.update());
        machine.frame()
    };
    assert_eq!(frame_after_a_while(&mut machine), 0);
    machine.app.world_mut().resource_mut::<LocalInputs<Darts>>().set(0, true);
    assert_eq!(frame_after_a_while(&mut machine), 2);
}

#[test]
fn each_tap_between_two_steps_reaches_one_step() {
    let folder = TempDir::new().unwrap();
    let mut machine = Machine::new(folder.path(), "");
    machine.request(play(100, false));
    for frame in [10, 20, 30] {
        machine.run_until(|it| it.frame() >= frame);
        let mut inputs = machine.app.world_mut().resource_mut::<LocalInputs<Darts>>();
        inputs.set(0, true);
        inputs.set(0, false);
    }
    machine.run_until(|it| it.phase() == Phase::Resting);
    assert_eq!(machine.state().unwrap().settled().thrown, [3, 0]);
}

#[test]
fn a_new_start_replaces_a_local_match_whose_replay_is_closed() {
    let folder = TempDir::new().unwrap();
    let mut machine = Machine::new(folder.path(), "").throwing();
    machine.request(play(1000, false));
    machine.run_until(|it| it.frame() > 50);
    machine.request(Request::OpenReplay(Vec::new()));
    machine.run_until(|it| it.frame() > 60);
    assert_eq!(machine.notes().failures.len(), 1, "a refused start should replace nothing");
    // The same request twice, as from a double click.
    machine.request(play(20, false));
    machine.request(play(20, false));
    machine.run_until(|it| it.phase() == Phase::Resting);
    let reports = &machine.notes().reports;
    assert_eq!(reports[0].ending, Ending::Quit);
    assert!(reports[0].replay.is_some());
    assert_eq!((reports.last().unwrap().last.frame(), machine.frame()), (20, 20));
}

#[test]
fn what_cannot_be_done_is_a_failure_with_its_cause() {
    let folder = TempDir::new().unwrap();
    let mut damaged = after_a_match(&folder).replay();
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    let seats = |seat: &str| vec![seat.parse().unwrap()];
    for (request, words) in [
        (Request::OpenReplay(b"hello".into()), "not a Bitstep replay"),
        (Request::OpenReplay(damaged), "damaged"),
        (Request::Play { setup: setup(9, false), seats: seats("remote") }, "needs a room"),
        (Request::Play { setup: setup(9, false), seats: seats("ai:hard") }, "no AI called"),
        (Request::SetReady(true), "no match"),
    ] {
        let mut machine = Machine::new(folder.path(), "");
        machine.request(request);
        (0..50).for_each(|_| machine.app.update());
        let failures = &machine.notes().failures;
        assert!(matches!(&failures[..], [only] if only.contains(words)), "{failures:?}");
    }
}
