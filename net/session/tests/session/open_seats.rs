use std::time::Duration;

use bitstep_core::{Player, Reply, Simulation};
use bitstep_session::Outcome::{Completed, Lost, Quit};
use bitstep_session::{Authority, Netcode, Outcome, SessionConfig, SessionError};
use serde_json::json;

use crate::drop_ins::{assert_same_hand_overs, assert_seats_played_by_their_holders};
use crate::network::{Network, cards};

/// Twenty seconds of cards among so many regular peers, and then a seat for each of `first_drop_ins`.
/// Each peer's number is that of its seat.
fn table(regular: u8, first_drop_ins: &[Option<u16>]) -> Network {
    let owners: Vec<u8> = (0..regular).chain(first_drop_ins.iter().map(|_| 0)).collect();
    let open: Vec<_> = (regular..).zip(first_drop_ins.iter().copied()).collect();
    cards(json!({"frames": 1200}), &owners, 1).with_open_seats(&open)
}

fn finish(network: &mut Network) -> Vec<Option<Outcome>> {
    let outcomes = network.finish();
    network.assert_agreement();
    assert_same_hand_overs(network);
    assert_seats_played_by_their_holders(network);
    outcomes
}

/// The drop-in player of each hand-over, as the host has them.
fn drop_ins(network: &Network) -> Vec<Option<u16>> {
    network.peers[0].hand_overs.iter().map(|hand_over| hand_over.drop_in).collect()
}

/// The longest freeze of the host's picture during the next `millis` milliseconds.
fn longest_pause(network: &mut Network, millis: u64) -> Duration {
    let end = network.now + Duration::from_millis(millis);
    let (mut newest, mut moved_at, mut longest) = (0, network.now, Duration::ZERO);
    while network.now < end {
        network.tick();
        let frame = network.peers[0].session.current().frame();
        longest = longest.max(network.now - moved_at);
        if frame > newest {
            (newest, moved_at) = (frame, network.now);
        }
    }
    longest
}

#[test]
fn a_host_alone_plays_in_real_time() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let mut network = table(1, &[None]).with(|config| config.netcode = netcode);
        network.run_for(10_000);
        assert!((598..=600).contains(&network.peers[0].last().frame()));
        assert_eq!(finish(&mut network), [Some(Completed), None]);
        assert_eq!((drop_ins(&network), network.peers[0].bytes_sent), (vec![], 0));
    }
}

#[test]
fn a_drop_in_takes_the_seat_and_gives_it_back_with_any_netcode() {
    for (netcode, turns) in
        [(Netcode::Rollback, false), (Netcode::Lockstep, false), (Netcode::Rollback, true)]
    {
        let network = cards(json!({"frames": 1200, "turns": turns}), &[0, 0], 1);
        let mut network =
            network.with(|config| config.netcode = netcode).with_open_seats(&[(1, None)]);
        if turns {
            network.peers[0].move_time = Duration::from_millis(20);
        }
        network.run_for(4000);
        network.drop_in(1, 1);
        network.run_for(3000);
        network.peers[1].session.quit();
        assert_eq!(finish(&mut network), [Some(Completed), Some(Quit)]);
        assert_eq!(drop_ins(&network), [Some(1), None]);
        assert_eq!(network.peers[0].session.departures(), []);
        let [came, went] = [0, 1].map(|index| network.peers[0].hand_overs[index].frame);
        assert!(!network.peers[0].given.keys().any(|(_, frame)| (came + 2..went).contains(frame)));
    }
}

#[test]
fn the_host_never_pauses_for_a_drop_in_however_long_the_match_has_run() {
    let mut network = cards(json!({"frames": 20_000}), &[0, 0], 1)
        .with_open_seats(&[(1, None)])
        .with_faults("ping=100ms");
    network.run_for(300_000);
    network.drop_in(1, 1);
    let coming = longest_pause(&mut network, 6000);
    network.peers[1].session.quit();
    let going = longest_pause(&mut network, 2000);
    assert_eq!(drop_ins(&network), [Some(1), None]);
    assert!(coming.max(going) < Duration::from_millis(40), "{coming:?}, {going:?}");
}

#[test]
fn a_drop_in_catches_up_over_a_long_round_trip() {
    let network = cards(json!({"frames": 20_000}), &[0, 0], 1);
    let mut network = network.with_open_seats(&[(1, None)]).with_faults("ping=600ms");
    network.run_for(120_000);
    network.drop_in(1, 1);
    network.run_for(10_000);
    assert_eq!(drop_ins(&network), [Some(1)]);
}

#[test]
fn a_silent_drop_in_loses_the_seat_after_two_seconds_and_gets_it_back() {
    let mut network = table(1, &[Some(1)]);
    network.run_for(1000);
    network.split_off(&[1]);
    network.run_for(1900);
    assert_eq!(drop_ins(&network), [Some(1)]);
    network.run_for(300);
    assert_eq!(drop_ins(&network), [Some(1), None]);
    network.cuts.clear();
    assert_eq!(finish(&mut network), [Some(Completed), Some(Completed)]);
    assert_eq!(drop_ins(&network), [Some(1), None, Some(1)]);
}

#[test]
fn a_dead_link_costs_its_drop_in_the_seat_and_nobody_else() {
    for cut in [(0, 2), (2, 0)] {
        let mut network = table(2, &[Some(1), Some(2)]);
        network.run_for(1000);
        network.cuts.push(cut);
        assert!(longest_pause(&mut network, 4000) < Duration::from_millis(40), "{cut:?}");
        let outcomes = finish(&mut network);
        assert_eq!([0, 1, 3].map(|peer| &outcomes[peer]), [&Some(Completed); 3], "{cut:?}");
        assert_eq!(drop_ins(&network), [Some(1), Some(2), None]);
    }
}

#[test]
fn a_drop_in_that_is_unseated_loses_the_seat_at_once_and_watches_on() {
    let mut network = table(2, &[Some(1)]);
    network.run_for(1000);
    network.drop_ins.clear();
    network.run_for(300);
    assert_eq!(drop_ins(&network), [Some(1), None]);
    assert_eq!(finish(&mut network), [Completed, Completed, Completed].map(Some));
}

#[test]
fn a_drop_in_that_reloads_takes_the_seat_under_its_new_number() {
    let mut network = table(1, &[Some(1)]);
    network.run_for(5000);
    network.drop_in(1, 2);
    assert!(longest_pause(&mut network, 2000) < Duration::from_millis(40));
    assert_eq!(finish(&mut network), [Completed, Completed].map(Some));
    assert_eq!(drop_ins(&network), [Some(1), None, Some(2)]);
}

#[test]
fn the_ai_plays_for_a_first_drop_in_that_never_turns_up() {
    let mut network = table(1, &[Some(1)]);
    network.peers[1].is_alive = false;
    assert_eq!(finish(&mut network), [Some(Completed), None]);
    let hand_overs = network.peers[0].hand_overs.iter().map(|it| (it.frame, it.drop_in));
    assert_eq!(hand_overs.collect::<Vec<_>>(), [(0, Some(1)), (120, None)]);
}

#[test]
fn drop_ins_make_no_majority_and_break_none() {
    let mut network = table(3, &[Some(1), Some(2), Some(3)]);
    network.run_for(1000);
    network.split_off(&[0, 1]);
    assert_eq!(finish(&mut network), [Completed, Completed, Lost, Lost, Lost, Lost].map(Some));

    let mut network = table(2, &[Some(1), Some(2)]);
    network.run_for(1000);
    network.split_off(&[1]);
    assert_eq!(finish(&mut network), [Lost, Lost, Lost, Lost].map(Some));
}

#[test]
fn a_successor_plays_the_open_seats_and_keeps_their_drop_ins() {
    for drop_in_stays in [true, false] {
        let mut network = table(3, &[Some(1)]);
        network.run_for(1000);
        network.peers[0].session.quit();
        network.run_for(2000);
        let expected = if drop_in_stays {
            [Quit, Completed, Completed, Completed]
        } else {
            network.peers[3].session.quit();
            [Quit, Completed, Completed, Quit]
        };
        assert_eq!(finish(&mut network), expected.map(Some));
    }
}

#[test]
fn a_crashed_host_gets_the_match_back_from_its_drop_in() {
    let mut network = table(1, &[None]);
    network.run_for(3000);
    network.drop_in(1, 1);
    network.run_for(3000);
    network.peers[0].is_alive = false;
    network.run_for(4000);
    network.restart(0);
    assert_eq!(finish(&mut network), [Completed, Completed].map(Some));
    assert_eq!(drop_ins(&network), [Some(1)]);
}

#[test]
fn a_crashed_host_with_no_recording_and_nobody_to_ask_gives_up() {
    let mut network = table(1, &[None]);
    network.run_for(3000);
    network.restart(0);
    network.run_for(3000);
    assert_eq!(network.peers[0].session.outcome(), None);
    assert_eq!(network.finish()[0], Some(Lost));
}

#[test]
fn an_open_seat_whose_player_fails_gets_the_neutral_input() {
    struct Failed;
    impl Player for Failed {
        fn input(&mut self, _: &Simulation, _: Duration) -> Reply {
            Reply::Gone("it failed".into())
        }
    }
    let mut network = table(1, &[Some(1)]);
    network.peers[1].players[1] = Box::new(Failed);
    assert_eq!(network.finish(), [Completed, Completed].map(Some));
    let last = network.peers[0].last();
    assert_eq!((last.frame(), &last.inputs()[1]), (1200, &Some(last.neutral_input(1))));
}

#[test]
fn a_late_spectator_has_the_same_hand_overs() {
    let mut network = table(1, &[Some(1), None]);
    network.run_for(2000);
    network.peers[1].session.quit();
    network.drop_in(2, 2);
    network.run_for(3000);
    network.peers[2].session.quit();
    network.add_visitor();
    assert_eq!(finish(&mut network), [Completed, Quit, Quit, Completed].map(Some));
    assert_eq!(drop_ins(&network), [Some(1), None, Some(2), None]);
    assert_eq!(network.peers[3].hand_overs, network.peers[0].hand_overs);
}

#[test]
fn open_seats_that_do_not_fit_the_match_are_refused() {
    let network = table(2, &[Some(2), None]);
    let changes: [fn(&mut SessionConfig); 2] =
        [|config| config.open_seats[0] = 200, |config| config.authority = Authority::Equals];
    for change in changes {
        let mut config = network.peers[0].config.clone();
        change(&mut config);
        let checked = config.check(network.peers[0].last());
        assert!(matches!(checked, Err(SessionError::OpenSeats)), "{config:?}");
    }
}
