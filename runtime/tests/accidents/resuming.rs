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

#[test]
fn the_host_swaps_two_who_have_each_others_seats() {
    let earlier = first_day(&hockey(900), 300);
    let mut room = Room::resuming(&offer(&earlier), Some(earlier.clone()), &[HOST, BLUE]);
    room.run_for(1.0);
    let [a, b] = [HOST, BLUE].map(|who| room.lobby(who).unwrap().me().unwrap().id);
    room.at(HOST).command(bitstep_net::HostCommand::Swap(a, b)).unwrap();
    room.start_match(0);
    assert_resumed(&mut room, &earlier, 900);
    assert_eq!(room.driver(HOST).current_match().unwrap().people, [1]);
}

#[test]
fn a_seat_that_had_left_is_nobodys() {
    let mut hosting = hosting(cards(3, 3000));
    hosting.frame_limit = Some(600);
    let mut room = Room::new(&hosting, 3);
    room.start_match(60);
    room.machines[RED].leave();
    room.run_until(60.0, |room| room.driver(HOST).report().is_some());
    room.run_for(3.0);
    let earlier = room.replay(HOST);
    let seats = open(&earlier).unwrap().seats("Red", Seat::Human);
    assert_eq!(seats, [Seat::Human, Seat::Remote, Seat::Open(None)]);

    let mut hosting = offer(&earlier);
    hosting.frame_limit = Some(900);
    hosting.open_seats.insert(2, None);
    let mut room = Room::resuming(&hosting, Some(earlier.clone()), &[HOST, BLUE]);
    room.start_match(0);
    assert_resumed(&mut room, &earlier, 900);
    assert!(room.report(BLUE).last.has_gone(2));
}
