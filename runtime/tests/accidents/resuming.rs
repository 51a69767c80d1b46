//! Playing an unfinished match on in a new room.

use bitstep_core::Setup;
use bitstep_net::{Hosting, RefereeChoice, Resumed};
use bitstep_replays::Playback;
use bitstep_runtime::{Resumable, ResumeError, Seat};

use crate::room::{BLUE, HOST, RED, Room, cards, games, hockey, hosting};

/// The host's replay of a match that stops at `frames`.
fn first_day(setup: &Setup, frames: u32) -> Vec<u8> {
    let mut hosting = hosting(setup.clone());
    hosting.frame_limit = Some(frames);
    let mut room = Room::new(&hosting, setup.picks.len());
    room.start_match(1);
    room.run_until(60.0, Room::is_at_rest);
    room.replay(HOST)
}

fn open(replay: &[u8]) -> Result<Resumable, ResumeError> {
    Resumable::open("", replay, &games())
}

fn offer(replay: &[u8]) -> Hosting {
    let mut played = Playback::open(replay, &games()).unwrap();
    played.play_to_end().unwrap();
    let mut hosting = hosting(played.header().setup.clone());
    hosting.resumed = Some(Resumed::new(played.simulation().frame(), &played.names()));
    hosting
}

/// Checks that everyone has one whole replay, which begins with the earlier one's frames.
#[track_caller]
fn assert_resumed(room: &mut Room, earlier: &[u8], frames: u32) {
    room.run_until(60.0, Room::is_at_rest);
    let stop = open(earlier).unwrap().last().clone();
    for who in 0..room.machines.len() {
        assert!(room.report(who).ending.is_as_agreed(), "{who}: {:?}", room.report(who).ending);
        let replay = room.replay(who);
        let mut played = Playback::open(&replay[..], &games()).unwrap();
        assert_eq!(played.first_frame(), 0);
        while played.simulation().frame() < stop.frame() && played.advance().unwrap() {}
        assert_eq!(played.simulation().history(), stop.history());
        played.play_to_end().unwrap();
        assert_eq!(
            (played.simulation().frame(), played.simulation().history()),
            (frames, room.report(HOST).last.history())
        );
    }
}

#[test]
fn a_match_goes_on_after_a_countdown_with_everyone_in_their_old_seat() {
    for (setup, people) in [
        (hockey(900), &[HOST, BLUE][..]),
        (cards(2, 900), &[HOST, BLUE, RED]),
        (cards(3, 900), &[HOST, RED, BLUE, 3]),
    ] {
        for (stop, referee) in [
            (1, RefereeChoice::Auto),
            (700, RefereeChoice::Auto),
            (300, RefereeChoice::On),
            (300, RefereeChoice::Off),
        ] {
            println!("{} for {people:?} from {stop}, {referee:?}", setup.game);
            let earlier = first_day(&setup, stop);
            let mut hosting = offer(&earlier);
            hosting.referee = referee;
            let mut room = Room::resuming(&hosting, Some(earlier.clone()), people);
            room.start_match(0);
            room.run_until(10.0, |room| {
                room.driver(HOST).pause().is_some_and(|it| it.countdown().is_some())
            });
            assert!(
                (0..setup.picks.len()).all(|who| room.frame(who) == stop),
                "{}",
                room.describe()
            );
            assert_resumed(&mut room, &earlier, 900);
            assert_eq!(room.report(HOST).names, ["Host", "Blue", "Red"][..setup.picks.len()]);
            assert!(room.report(HOST).refereeing.late_inputs.iter().all(|late| *late == 0));

            room.start_match(10);
            assert!(
                room.frame(HOST) < 30
                    && room.driver(BLUE).current_match().unwrap().setup.seed != setup.seed
            );
        }
    }
}

#[test]
fn a_reload_at_any_moment_loses_nothing_of_a_resumed_match() {
    for players in [2, 3] {
        let earlier = first_day(&cards(players, 900), 500);
        for who in [HOST, BLUE] {
            for delay in [None, Some(0.0), Some(0.2), Some(0.5), Some(1.0), Some(3.0), Some(6.0)] {
                println!("{players} players, {who} reloads after {delay:?}");
                let mut room = Room::resuming(
                    &offer(&earlier),
                    Some(earlier.clone()),
                    &[HOST, BLUE, RED][..players.into()],
                );
                if let Some(delay) = delay {
                    room.start_match(0);
                    room.run_for(delay);
                }
                room.reload(who, 1.0);
                room.run_for(3.0);
                if delay.is_none() {
                    room.start_match(0);
                }
                assert_resumed(&mut room, &earlier, 900);
            }
        }
    }
}

#[test]
fn only_a_sound_and_unfinished_replay_opens() {
    let replay = first_day(&hockey(900), 800);
    assert_eq!(open(&replay).unwrap().seats("blue", Seat::Human), [Seat::Remote, Seat::Human]);
    assert_eq!(open(&replay).unwrap().seats("Ann", Seat::Human), [Seat::Human, Seat::Remote]);
    assert!(open(&replay[..replay.len() - 5]).unwrap().last().frame() > 700);
    assert!(matches!(open(&first_day(&hockey(50), 100)), Err(ResumeError::Finished)));
    assert!(matches!(
        Resumable::open("", &replay, &bitstep_toy::registry()),
        Err(ResumeError::Replay(_))
    ));
    let mut damaged = replay.clone();
    damaged[replay.len() * 3 / 4] ^= 0x55;
    assert!(matches!(open(&damaged), Err(ResumeError::Replay(_))));
}
