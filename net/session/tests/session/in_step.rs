use std::time::Duration;

use bitstep_core::{Checksum, Row};
use bitstep_replays::{Cause, Comparison, Reason, diff};
use bitstep_session::{Outcome, SessionConfig, SessionError};
use proptest::prelude::*;
use serde_json::json;

use crate::network::{Network, cards, hockey};

/// The same match with no network. The toy's AI ignores the state, so guesses cannot sway it.
fn played_locally(network: &Network) -> Checksum {
    let (rules, setup) = (bitstep_toy::rules::<2>(), &network.setup);
    let mut live = rules.start(setup).expect("a legal setup");
    let ai = |seat| rules.ai(None, seat, setup.seed).expect("the game has an AI");
    let mut ais: Vec<_> = (0..live.seats()).map(ai).collect();
    while !live.standing().finished {
        let input = |(seat, ai): (u8, &mut Box<dyn bitstep_core::Player>)| {
            if live.asks(seat) {
                ai.input(&live, Duration::ZERO).into_input()
            } else {
                Some(live.neutral_input(0))
            }
        };
        let row: Row = (0..).zip(&mut ais).map(input).collect();
        live.step(&row).expect("an AI's inputs are legal");
    }
    live.history()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn any_seating_on_any_network_plays_the_match_that_one_machine_would(
        owners in prop_oneof![Just(vec![0, 1, 2, 3, 4, 5]), prop::collection::vec(0..4_u8, 2..=6)],
        turns: bool, ping in 0..400_u32, jitter in 0..60_u32, loss in 0..30_u32, seed: u64,
    ) {
        let config = json!({"turns": turns, "frames": if turns { 25 } else { 150 }});
        let mut network = cards(config, &owners, seed).with_faults(&format!("ping={ping},jitter={jitter},loss={loss},duplicate=2"));
        prop_assert!(network.finish().iter().all(|outcome| *outcome == Some(Outcome::Completed)));
        let expected = played_locally(&network);
        prop_assert!(network.peers.iter().all(|peer| peer.last().history() == expected));
    }
}

#[test]
fn six_peers_record_identical_replays() {
    let mut network =
        cards(json!({}), &[0, 1, 2, 3, 4, 5], 1).with_faults("ping=100ms,jitter=20ms,loss=10%");
    network.finish();
    let [a, b] = [0, 5].map(|peer| network.replay_of(peer, Reason::Finished));
    let comparison = diff(&a[..], &b[..], &bitstep_toy::registry()).unwrap();
    assert_eq!(comparison, Comparison::Identical { frames: 120 });
}

#[test]
fn a_late_input_is_the_games_own_guess() {
    let mut network = hockey(900, 3).with_faults("ping=80ms");
    let (mut guesses, mut carried_on) = (0, 0);
    while network.peers[0].session.outcome().is_none() {
        network.tick();
        let shown = network.peers[0].session.current().inputs().get(1).cloned();
        let truth = |frame: &bitstep_core::Simulation| frame.inputs().get(1).cloned();
        let is_a_repeat =
            network.peers[1].frames.iter().rev().take(30).any(|frame| truth(frame) == shown);
        guesses += 1;
        carried_on += u32::from(!is_a_repeat);
    }
    assert!(carried_on * 10 > guesses, "{carried_on} of {guesses}");
}

#[test]
fn a_match_goes_on_after_a_cut_of_four_seconds() {
    let mut network = hockey(300, 4);
    network.run_for(1000);
    network.cuts = vec![(0, 1)];
    network.run_for(4000);
    network.cuts.clear();
    assert_eq!(network.finish(), [Some(Outcome::Completed), Some(Outcome::Completed)]);
    assert!(network.peers[1].session.stats().stalls > 200);
    network.assert_agreement();
}

#[test]
fn waiting_for_a_move_shows_nothing_early_and_costs_little() {
    let mut network = cards(json!({"turns": true, "frames": 4}), &[0, 1], 1);
    network.peers[1].is_thinking = true;
    network.run_for(60_000);
    for peer in &network.peers {
        assert_eq!((peer.session.current().frame(), peer.last().frame()), (1, 1));
        assert!(peer.bytes_sent < 60 * 150, "{} bytes", peer.bytes_sent);
    }
    network.peers[1].is_thinking = false;
    assert_eq!(network.finish(), [Some(Outcome::Completed), Some(Outcome::Completed)]);
    assert_eq!(network.peers[0].session.stats().rollbacks, 0);
}

#[test]
fn a_desync_stops_both_peers_at_once_and_their_replays_show_its_frame() {
    let versions = [bitstep_toy::rules::<1>(), bitstep_toy::rules::<2>()];
    let setup = versions[0].setup(&json!({"seats": 2}), 3).unwrap();
    let mut network = Network::new(setup, &[0, 1], |peer| versions[usize::from(peer)].clone());
    let outcomes = network.finish();
    assert!(
        outcomes.iter().all(|outcome| matches!(outcome, Some(Outcome::Desync { .. }))),
        "{outcomes:?}"
    );
    assert!(network.now < Duration::from_millis(300));

    let mut pairs = network.peers[0].frames.iter().zip(&network.peers[1].frames);
    let first_bad = pairs.position(|(a, b)| a.checksum() != b.checksum()).unwrap() as u32;
    let theirs = Some(network.peers[1].last().state_json());
    assert_eq!(outcomes[0], Some(Outcome::Desync { peer: 1, frame: first_bad, theirs }));
    assert_eq!(network.peers[1].last().frame(), first_bad);
    let [a, b] = [0, 1].map(|peer| network.replay_of(peer, Reason::Desync));
    let Ok(Comparison::Different(found)) = diff(&a[..], &b[..], &bitstep_toy::registry()) else {
        panic!()
    };
    assert_eq!((found.cause, found.frame), (Cause::Simulation, first_bad));
}

#[test]
fn a_seating_that_cannot_work_is_refused() {
    let start = cards(json!({}), &[0, 1], 1).peers[0].last().clone();
    let refusal = SessionConfig::new(0, vec![0, 9]).check(&start).unwrap_err();
    assert_eq!(refusal.to_string(), "10 machines cannot play together; the limit is 8");
    assert_eq!(SessionConfig::new(0, vec![0]).check(&start), Err(SessionError::Seating));
}
