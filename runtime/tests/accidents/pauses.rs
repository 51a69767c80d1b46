//! Pausing a match in a room, among equals and with a referee.

use bitstep_net::{HostCommand, Hosting};
use bitstep_runtime::{Ending, Phase};
use serde_json::json;

use crate::room::{BLUE, HOST, RED, Room, cards, hosting, seconds};

/// A match of this many, and a spectator, with a rejoin time far shorter than a pause.
fn under_way(players: u8) -> Room {
    let mut hosting: Hosting = hosting(cards(players, 600));
    hosting.rejoin_time = seconds(4.0);
    let mut room = Room::new(&hosting, usize::from(players) + 1);
    room.start_match(60);
    room
}

fn pause(room: &mut Room, who: usize) {
    room.at(who).ask_for_pause(true).unwrap();
    room.run_for(1.0);
}

#[track_caller]
fn assert_played_out(room: &mut Room) {
    room.run_until(100.0, Room::is_at_rest);
    for who in 0..room.machines.len() {
        let report = room.report(who);
        assert!(report.ending.is_as_agreed(), "{who}: {:?}", report.ending);
        assert_eq!(
            (report.last.frame(), report.last.history()),
            (600, room.report(HOST).last.history())
        );
    }
}

#[test]
fn everyone_sees_who_paused_and_a_countdown_and_no_input_is_lost() {
    for players in [2, 3] {
        let mut room = under_way(players);
        pause(&mut room, BLUE);
        let frame = room.frame(HOST);
        room.at(HOST).ask_for_pause(false).unwrap();
        room.run_for(20.0);
        for who in 0..room.machines.len() {
            let pause = room.driver(who).pause().unwrap();
            assert_eq!((&pause.name[..], pause.countdown()), ("Blue", None));
            assert!(!room.driver(who).session().is_some_and(|it| it.is_held_up()));
        }
        room.at(BLUE).ask_for_pause(false).unwrap();
        room.run_for(2.5);
        assert!(room.driver(HOST).pause().unwrap().countdown().is_some());
        assert_eq!(room.frame(HOST), frame);
        room.run_for(1.5);
        assert!(room.frame(HOST) > frame + 20);
        assert_played_out(&mut room);
        assert!(
            room.report(HOST).refereeing.late_inputs.iter().all(|late| *late == 0),
            "{:?}",
            room.report(HOST).refereeing
        );
    }
}

#[test]
fn a_player_has_three_pauses_of_a_minute_and_a_spectator_has_none() {
    for players in [2, 3] {
        let mut room = under_way(players);
        pause(&mut room, players.into());
        assert!(!room.driver(HOST).is_paused());
        for left in [2, 1, 0] {
            pause(&mut room, BLUE);
            assert_eq!(room.lobby(BLUE).unwrap().me().unwrap().pauses_left, left);
            room.run_for(60.0);
            assert!(room.driver(HOST).is_paused());
            room.run_for(2.5);
        }
        pause(&mut room, BLUE);
        assert!(!room.driver(HOST).is_paused());
        assert_played_out(&mut room);
    }
}

#[test]
fn in_a_large_match_only_the_host_pauses() {
    let setup = bitstep_toy::crowd::rules::<0>().setup(&json!({"seats": 9, "frames": 600}), 1);
    let mut room = Room::new(&hosting(setup.unwrap()), 9);
    room.start_match(30);
    pause(&mut room, BLUE);
    assert!(!room.driver(RED).is_paused());
    pause(&mut room, HOST);
    assert!(room.driver(RED).is_paused());
    assert_played_out(&mut room);
}

#[test]
fn an_accident_during_a_pause_costs_nobody_the_match() {
    let accidents: [fn(&mut Room); 6] = [
        |room| room.reload(BLUE, 10.0),
        |room| room.reload(HOST, 2.0),
        |room| room.cut(BLUE, 30.0),
        |room| room.cut(HOST, 30.0),
        |room| room.stop_server(20.0),
        |room| {
            room.cut(HOST, 10.0);
            room.reload(BLUE, 15.0);
        },
    ];
    for players in [2, 3] {
        for (index, accident) in accidents.iter().enumerate() {
            for pauser in [HOST, BLUE] {
                println!("{players} players, accident {index}, paused by {pauser}");
                let mut room = under_way(players);
                pause(&mut room, pauser);
                accident(&mut room);
                room.run_for(35.0);
                assert_played_out(&mut room);
            }
        }
    }
}

#[test]
fn a_pause_ends_when_its_player_leaves() {
    let mut room = under_way(3);
    pause(&mut room, BLUE);
    room.machines[BLUE].leave();
    room.run_until(20.0, |room| room.driver(RED).phase() != Phase::Playing);
    assert_eq!(room.report(RED).last.frame(), 600);
}

#[test]
fn a_move_timer_stands_still_in_a_pause() {
    for players in [2, 3] {
        let config = json!({"seats": players, "frames": 600, "turns": true});
        let mut hosting = hosting(bitstep_toy::rules::<2>().setup(&config, 5).unwrap());
        hosting.move_time = Some(seconds(5.0));
        let mut room = Room::new(&hosting, players);
        room.start_match(3);
        pause(&mut room, HOST);
        let left = |room: &Room| room.driver(BLUE).session().unwrap().move_time_left();
        let before = (left(&room), room.frame(BLUE));
        room.run_for(30.0);
        assert_eq!((left(&room), room.frame(BLUE)), before);
        room.run_until(200.0, Room::is_at_rest);
        assert!(!(0..3).any(|seat| room.report(HOST).last.has_gone(seat)));
    }
}

#[test]
fn the_host_adjourns_a_paused_match_and_nobody_wins() {
    for players in [2, 3] {
        let mut room = under_way(players);
        assert!(room.at(HOST).command(HostCommand::Adjourn).is_err());
        pause(&mut room, BLUE);
        room.at(HOST).command(HostCommand::Adjourn).unwrap();
        room.run_until(10.0, Room::is_at_rest);
        for who in 0..room.machines.len() {
            let report = room.report(who);
            assert_eq!(report.ending, Ending::Adjourned);
            assert!(report.last.inputs().iter().all(Option::is_some) && report.winners.is_empty());
        }
        assert!(room.wins().iter().all(|wins| *wins == 0));
    }
}

#[test]
fn a_pause_outlasts_the_hosts_reload() {
    for players in [2, 3] {
        let mut room = under_way(players);
        pause(&mut room, BLUE);
        let frame = room.frame(BLUE);
        room.reload(HOST, 2.0);
        room.run_for(20.0);
        assert_eq!(room.driver(HOST).pause().unwrap().name, "Blue");
        assert!(room.frame(BLUE) <= frame + 10, "{frame}: {}", room.describe());
        room.at(BLUE).ask_for_pause(false).unwrap();
        assert_played_out(&mut room);
    }
}
