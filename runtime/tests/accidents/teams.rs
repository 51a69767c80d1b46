//! Teams in a room: choosing and making them, their chat, and their wins.

use bitstep_net::{HostCommand, Place};
use serde_json::json;

use crate::room::{BLUE, GREEN, HOST, RED, Room, hosting};

/// Seat 0's side scores at once, and wins.
fn doubles(people: usize, open_seats: &[u8]) -> Room {
    let config = json!({"goals_to_win": 1, "puck": {"position": [0.15, 0], "velocity": [0, 2]}});
    let mut hosting = hosting(bitstep_games::hockey::doubles_rules().setup(&config, 5).unwrap());
    hosting.open_seats = open_seats.iter().map(|seat| (*seat, Some("easy".to_owned()))).collect();
    let mut room = Room::new(&hosting, people);
    room.run_for(0.5);
    room
}

/// Each machine's team, as the last one to join sees it.
fn teams(room: &mut Room) -> Vec<Option<usize>> {
    room.run_for(1.0);
    let lobby = room.lobby(room.machines.len() - 1).unwrap();
    room.machines.iter().map(|machine| lobby.team_of(machine.member)).collect()
}

#[test]
fn a_wish_is_granted_when_there_is_room_or_the_opposite_wish() {
    let mut room = doubles(3, &[]);
    assert_eq!(teams(&mut room), [0, 1, 0].map(Some));
    room.at(HOST).choose_team(" orange").unwrap();
    assert_eq!(teams(&mut room), [1, 1, 0].map(Some));
    room.at(RED).choose_team("Orange").unwrap();
    assert_eq!(teams(&mut room), [1, 1, 0].map(Some));
    assert_eq!(room.lobby(RED).unwrap().me().unwrap().wished_team, Some(1));
    room.at(BLUE).choose_team("Blue").unwrap();
    assert_eq!(teams(&mut room), [1, 0, 1].map(Some));

    let mut full = doubles(4, &[]);
    full.at(RED).choose_team("Orange").unwrap();
    full.at(GREEN).choose_team("Blue").unwrap();
    assert_eq!(teams(&mut full), [0, 1, 1, 0].map(Some));
}

#[test]
fn the_host_moves_swaps_and_shuffles_and_that_outlasts_wishes_and_reloads() {
    let mut room = doubles(3, &[]);
    let [host, blue, red] = [HOST, BLUE, RED].map(|who| room.machines[who].member);
    room.at(RED).choose_team("Orange").unwrap();
    assert_eq!(teams(&mut room), [0, 1, 1].map(Some));
    let refusal = room.at(HOST).command(HostCommand::MoveToTeam(host, 1)).unwrap_err();
    assert_eq!(refusal.to_string(), "Orange is full, so swap two players");
    room.at(HOST).command(HostCommand::MoveToTeam(red, 0)).unwrap();
    room.at(HOST).command(HostCommand::Swap(host, blue)).unwrap();
    assert_eq!(teams(&mut room), [1, 0, 0].map(Some));
    assert!(room.at(BLUE).command(HostCommand::Shuffle).is_err());
    for who in [HOST, RED] {
        room.reload(who, 0.5);
        room.run_for(3.0);
    }
    let mut seen = vec![teams(&mut room)];
    assert_eq!(seen[0], [1, 0, 0].map(Some));
    for _ in 0..30 {
        room.at(HOST).command(HostCommand::Shuffle).unwrap();
        let now = teams(&mut room);
        assert!(seen.last() != Some(&now) && now.contains(&Some(0)) && now.contains(&Some(1)));
        seen.push(now);
    }
    assert_eq!(std::collections::BTreeSet::from_iter(seen).len(), 6);
}

#[test]
fn an_ai_takes_the_seat_that_a_mover_leaves() {
    let mut room = doubles(2, &[1, 2, 3]);
    room.at(HOST).choose_team("Orange").unwrap();
    assert_eq!(teams(&mut room), [1, 1].map(Some));
    room.start_match(5);
    assert_eq!(
        room.driver(BLUE).current_match().unwrap().names,
        ["ai:easy", "Blue", "ai:easy (2)", "Host"]
    );
}

#[test]
fn two_at_one_screen_sit_together_and_win_once() {
    let mut room = doubles(2, &[]);
    for who in [HOST, BLUE] {
        room.at(who).sit_down_together(2).unwrap();
    }
    room.start_match(5);
    assert_eq!(
        [HOST, BLUE].map(|who| room.driver(who).current_match().unwrap().people.clone()),
        [[0, 2], [1, 3]]
    );
    assert_eq!(room.driver(HOST).session().unwrap().referee(), None);
    room.run_until(10.0, Room::is_at_rest);
    assert_eq!(room.wins(), [1, 0]);
}

#[test]
fn a_teams_chat_reaches_only_that_team() {
    let mut room = doubles(5, &[]);
    assert!(
        room.at(GREEN).say_to_team("go left")
            && room.at(HOST).say_to_team("cover")
            && room.at(4).say_to_team("me")
    );
    room.run_for(1.0);
    let heard: Vec<_> = room.machines.iter().map(|machine| machine.lines.join("|")).collect();
    let [blue, orange] = ["Host, to the team: cover", "Green, to the team: go left"];
    assert_eq!(heard, [blue, orange, blue, orange, "Guest 4, to the team: me"]);
}

#[test]
fn both_partners_win_and_stay_and_the_losers_make_way() {
    let mut room = doubles(6, &[]);
    room.at(HOST).command(HostCommand::SetWinnerStays(true)).unwrap();
    for who in [4, 5] {
        room.at(who).sit_down().unwrap();
    }
    room.start_match(5);
    room.run_until(10.0, Room::is_at_rest);
    assert_eq!(room.wins(), [1, 0, 1, 0, 0, 0]);
    assert!(
        (0..6).all(|who| room.report(who).winners == [0, 2] && room.report(who).winner.is_none())
    );
    assert_eq!(teams(&mut room), [Some(0), None, Some(0), None, Some(1), Some(1)]);
    assert!(matches!(room.place(BLUE), Some(Place::Queued(_))));
}

#[test]
fn a_player_whose_partner_leaves_plays_on_and_wins_for_the_team() {
    let mut room = doubles(4, &[]);
    room.start_match(3);
    room.machines[RED].leave();
    room.run_until(10.0, |room| !room.machines[BLUE].reports.is_empty());
    assert!(room.report(BLUE).last.has_gone(2));
    assert_eq!(room.report(BLUE).winners, [0, 2]);
}

#[test]
fn two_at_one_screen_never_sit_in_two_teams() {
    let mut room = doubles(3, &[]);
    assert_eq!(teams(&mut room), [0, 1, 0].map(Some));
    room.at(HOST).sit_down_together(2).unwrap();
    room.run_for(1.0);
    let seats = room.lobby(HOST).unwrap().seats.iter().flatten();
    assert_eq!(seats.filter(|it| it.is_local).count(), 1);
}
