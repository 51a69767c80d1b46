//! Accidents that once lost a match, a replay, a seat or the room, each swept over its timing.

use bitstep_net::{Awaited, Exit, HostCommand, Place, Status};
use bitstep_replays::Playback;
use bitstep_runtime::{Ending, Phase};
use serde_json::{Value, json};

use crate::checks::{assert_one_result, assert_sound_replays, assert_whole_match};
use crate::room::{BLUE, HOST, RED, Room, cards, games, hockey, hosting, pace, seconds};
use bitstep_server::pretend::Pace;

fn file_count(room: &Room, who: usize) -> usize {
    room.machines[who].disk.contents().replays.len()
}

fn play_out(room: &mut Room) {
    room.run_for((room.heals_at().saturating_sub(room.now)).as_secs_f64() + 1.0);
    room.run_until(100.0, Room::is_at_rest);
    room.run_for(1.0);
    assert_one_result(room);
}

#[test]
fn a_match_goes_on_after_any_two_accidents() {
    let accidents: [fn(&mut Room); 4] = [
        |room| room.reload(HOST, 2.0),
        |room| room.reload(BLUE, 2.0),
        |room| room.stop_server(4.0),
        |room| room.cut(BLUE, 7.0),
    ];
    for setup in [hockey(500), cards(2, 500)] {
        for (first, second) in
            accidents.iter().flat_map(|first| accidents.iter().map(move |second| (first, second)))
        {
            for gap in [0.0, 0.4, 2.2, 2.5] {
                let mut room = Room::new(&hosting(setup.clone()), 2);
                room.start_match(200);
                first(&mut room);
                room.run_for(gap);
                second(&mut room);
                play_out(&mut room);
                assert_whole_match(&room, [HOST, BLUE]);
                assert!(room.report(HOST).ending.is_as_agreed());
                assert_eq!([HOST, BLUE].map(|who| file_count(&room, who)), [1, 1]);
            }
        }
    }
}

#[test]
fn a_restart_while_the_other_is_catching_up_leaves_both_a_whole_replay() {
    for gap in (0..12).map(|step| f64::from(step) * 0.2) {
        let mut room = Room::new(&hosting(cards(2, 2000)), 2);
        room.machines[BLUE].delay = seconds(0.15);
        room.start_match(1700);
        room.reload(BLUE, 0.3);
        room.run_for(0.8 + gap);
        room.reload(HOST, 0.3);
        play_out(&mut room);
        assert_whole_match(&room, [HOST, BLUE]);
        assert_eq!([HOST, BLUE].map(|who| file_count(&room, who)), [1, 1]);
    }
}

#[test]
fn one_who_drops_in_and_is_gone_before_the_earlier_frames_come_keeps_what_they_played() {
    for is_killed in [false, true] {
        let mut hosting = hosting(cards(2, 20_000));
        hosting.open_seats.insert(1, None);
        let mut room = Room::new(&hosting, 2);
        room.machines[BLUE].leave();
        room.start_match(19_000);
        room.machines[BLUE].delay = seconds(0.1);
        room.machines[BLUE].give_token("late", None);
        room.machines[BLUE].open_tab(&room.invite);
        room.run_until(5.0, |room| room.frame(BLUE) > 0);
        room.run_for(3.0);
        let played = room.frame(BLUE);
        if is_killed {
            room.machines[BLUE].kill()
        } else {
            room.machines[BLUE].leave()
        }
        room.run_for(3.0);

        let files = room.machines[BLUE].disk.contents().replays.clone();
        let [file] = Vec::from_iter(files.values())[..] else { panic!("{:?}", files.keys()) };
        let mut part = Playback::open(&file[..], &games()).unwrap();
        part.play_to_end().unwrap();
        assert!((18_000..played - 60).contains(&part.first_frame()));
        assert!(part.simulation().frame() + if is_killed { 60 } else { 0 } >= played);
        assert_eq!(part.hand_overs().last().unwrap().name.as_deref(), Some("Blue"));
        assert_sound_replays(&room);
    }
}

#[test]
fn pulling_the_plug_is_a_forfeit_and_all_are_told() {
    for (loser, winner) in [(BLUE, HOST), (HOST, BLUE)] {
        for (is_killed, time) in [(true, 34.0), (true, 100.0), (false, 34.0), (false, 100.0)] {
            let mut room = Room::new(&hosting(hockey(50_000)), 3);
            room.start_match(200);
            if is_killed {
                room.reload(loser, time)
            } else {
                room.cut(loser, time)
            }
            room.run_until(33.0, |room| !room.machines[winner].reports.is_empty());
            assert_eq!(room.report(winner).winner, Some(winner as u8));
            play_out(&mut room);
            assert_eq!((room.wins()[winner], room.wins()[loser]), (1, 0));
            let Ending::Finished { departures, .. } = &room.report(RED).ending else {
                panic!("{:?}", room.report(RED))
            };
            assert_eq!(departures[0].name, room.machines[loser].name);
        }
    }
}

#[test]
fn a_loser_who_comes_back_only_to_say_goodbye_still_forfeits() {
    for stay in [0.1, 0.25, 0.4, 0.6, 1.0, 2.0] {
        let mut room = Room::new(&hosting(hockey(50_000)), 2);
        room.start_match(200);
        room.reload(BLUE, 5.0);
        room.run_for(5.0 + stay);
        room.machines[BLUE].leave();
        room.run_until(35.0, |room| !room.machines[HOST].reports.is_empty());
        assert_eq!(room.report(HOST).winner, Some(0), "after {stay} s");
    }
}

#[test]
fn a_guests_word_wins_nothing_from_a_host_that_was_there() {
    for frames in [0, 200] {
        let mut room = Room::new(&hosting(hockey(50_000)), 2);
        room.start_match(frames);
        room.machines[BLUE].kill();
        let mut saved: Value =
            serde_json::from_str(&room.machines[BLUE].disk.contents().token).unwrap();
        saved["ticket"]["result"] = json!({
            "seed": 5, "frames": 900, "names": ["Host", "Blue"], "scores": [0, 7], "finished": true,
            "winner": 1, "places": [1, 0],
        });
        room.machines[BLUE].disk.contents().token = saved.to_string();
        room.machines[BLUE].open_tab(&room.invite);
        room.run_until(5.0, Room::is_at_rest);
        assert!(matches!(room.report(HOST).ending, Ending::Lost { .. }));
        assert_eq!(room.wins(), [0, 0]);
    }
}

#[test]
fn a_tunnel_that_is_renamed_again_and_again_does_not_keep_a_match_waiting_for_ever() {
    let mut hosting = hosting(hockey(600));
    hosting.runs_server = true;
    let mut room = Room::new(&hosting, 2);
    room.start_match(200);
    room.machines[BLUE].kill();
    for name in 0..17 {
        room.at(HOST).set_server(format!("https://t{name}.example").parse().unwrap()).unwrap();
        room.run_for(20.0);
    }
    assert!(matches!(room.report(HOST).ending, Ending::Lost { .. }));
}

#[test]
fn a_hosts_own_server_vouches_only_for_a_guest_who_has_hung_up() {
    for is_killed in [true, false] {
        let mut hosting = hosting(hockey(50_000));
        hosting.runs_server = true;
        let mut room = Room::new(&hosting, 2);
        room.start_match(200);
        if is_killed {
            room.reload(BLUE, 100.0)
        } else {
            room.cut(BLUE, 100.0)
        }
        room.run_until(33.0, |room| !room.machines[HOST].reports.is_empty());
        assert_eq!(room.report(HOST).winner, is_killed.then_some(0));
    }
}

#[test]
fn nobody_forfeits_while_the_hosts_tunnel_is_down() {
    let mut hosting = hosting(hockey(600));
    hosting.runs_server = true;
    let mut room = Room::new(&hosting, 2);
    room.start_match(200);
    room.reload(BLUE, 100.0);
    room.run_for(15.0);
    room.at(HOST).lose_server().unwrap();
    room.run_for(30.0);
    room.at(HOST).set_server("https://new.example".parse().unwrap()).unwrap();
    play_out(&mut room);
    assert_whole_match(&room, [HOST, BLUE]);
}

#[test]
fn a_match_between_people_outlasts_a_long_stop_of_the_server() {
    for time in [29.0, 31.0, 200.0] {
        let mut room = Room::new(&hosting(hockey(600)), 3);
        room.start_match(200);
        room.stop_server(time);
        play_out(&mut room);
        assert_whole_match(&room, [HOST, BLUE, RED]);
        assert_eq!(file_count(&room, RED), 1, "the spectator had given the match up");
    }
}

#[test]
fn all_come_back_to_their_places_after_a_long_outage_whoever_presses_try_again() {
    for time in [29.0, 31.0, 45.0, 310.0] {
        for (stops_server, presser) in [
            (true, None),
            (true, Some(HOST)),
            (true, Some(BLUE)),
            (false, None),
            (false, Some(HOST)),
        ] {
            let mut room = Room::new(&hosting(hockey(600)), 3);
            room.at(RED).sit_down().unwrap();
            room.run_for(1.0);
            if stops_server {
                room.stop_server(time)
            } else {
                room.cut(HOST, time)
            }
            room.run_for(time - 0.1);
            let noticed_after = match pace() {
                _ if stops_server => 0.5,
                Pace::Eager => 6.0,
                Pace::Calm => 20.0,
            };
            assert_eq!(room.driver(HOST).error().is_some(), time > 30.0 + noticed_after);
            for _ in 0..3 {
                presser.into_iter().for_each(|who| room.at(who).try_again().unwrap());
                room.run_for(0.3);
            }
            room.run_until(6.0, Room::is_at_rest);
            room.run_for(40.0);
            let places = [HOST, BLUE, RED].map(|who| room.place(who).unwrap());
            assert_eq!(places, [Place::Seated, Place::Seated, Place::Queued(0)]);
            room.start_match(10);
        }
    }
}

#[test]
fn a_guests_error_ends_when_its_network_is_back() {
    let mut room = Room::new(&hosting(hockey(600)), 2);
    room.at(BLUE).set_ready(true);
    room.cut(BLUE, 70.0);
    room.run_for(69.0);
    assert_eq!(
        (room.status(BLUE), room.driver(BLUE).phase()),
        (Some(Status::Stranded(Awaited::Server)), Phase::Failed)
    );
    room.at(HOST).set_ready(true);
    room.run_for(12.0);
    assert_eq!(
        (room.place(BLUE), room.driver(BLUE).phase()),
        (Some(Place::Seated), Phase::Resting)
    );
    assert!(room.driver(BLUE).error().is_none());
}

#[test]
fn one_who_is_removed_or_locked_out_comes_in_when_the_host_relents() {
    let mut room = Room::new(&hosting(hockey(600)), 3);
    let blue = room.machines[BLUE].member;
    room.at(HOST).command(HostCommand::Remove(blue)).unwrap();
    room.at(HOST).command(HostCommand::SetLocked(true)).unwrap();
    room.machines[RED].kill();
    room.machines[RED].give_token("stranger", None);
    room.machines[RED].open_tab(&room.invite);
    room.run_for(2.0);
    assert_eq!(
        [BLUE, RED].map(|who| room.status(who).unwrap()),
        [Exit::Removed, Exit::Locked].map(Status::Out)
    );
    room.at(HOST).command(HostCommand::Readmit(blue)).unwrap();
    room.run_for(2.0);
    assert_eq!(
        (room.place(BLUE), room.status(RED)),
        (Some(Place::Seated), Some(Status::Out(Exit::Locked)))
    );
    room.at(HOST).command(HostCommand::SetLocked(false)).unwrap();
    room.run_until(2.0, Room::is_at_rest);
    room.start_match(10);
}

#[test]
fn a_host_wins_nothing_by_removing_its_opponent_and_all_are_told_why() {
    let mut room = Room::new(&hosting(hockey(600)), 3);
    room.start_match(100);
    let blue = room.machines[BLUE].member;
    room.at(HOST).command(HostCommand::Remove(blue)).unwrap();
    room.run_for(6.0);
    for who in [HOST, RED] {
        assert_eq!(room.report(who).winner, None);
        assert_eq!(room.report(who).ending.as_recorded().detail, "The host removed Blue.");
    }
    assert_eq!(room.wins(), [0, 0, 0]);
}

#[test]
fn one_press_ends_the_warm_up_and_starts_a_match_with_the_friend() {
    for stay in [0.8, 1.5, 5.0] {
        let mut room = Room::new(&hosting(hockey(900)), 2);
        room.machines[BLUE].leave();
        room.run_for(1.0);
        room.at(HOST).command(HostCommand::OpenSeat(1)).unwrap();
        room.start_match(200);
        room.machines[BLUE].give_token("friend", None);
        room.machines[BLUE].open_tab(&room.invite);
        room.run_for(stay);
        room.at(HOST).command(HostCommand::EndWarmUp).unwrap();
        room.run_for(5.0);
        for who in [HOST, BLUE] {
            assert_eq!(
                (&room.report(who).ending, room.driver(who).phase()),
                (&Ending::CalledOff, Phase::Playing)
            );
        }
        assert_eq!(room.driver(BLUE).last_result(), None);
        assert!(room.at(HOST).command(HostCommand::EndWarmUp).is_err(), "it is no warm-up");
        play_out(&mut room);
        assert_whole_match(&room, [HOST, BLUE]);
        assert_eq!(room.report(HOST).names, ["Host", "Blue"]);
    }
}
