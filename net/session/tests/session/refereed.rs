//! Refereed matches, in which one machine's trouble costs only that machine.

use std::time::Duration;

use bitstep_core::{InputError, Player, Reply, Rules, Simulation};
use bitstep_session::Outcome::{Completed, Lost, Quit};
use bitstep_session::{Leaving, Netcode, Outcome};
use bitstep_toy::crowd::{self, FLAWED_FRAME, flaw};
use serde_json::json;

use crate::network::{Network, cards, crowd, hockey};
use crate::rogue::{Misdeed, Rogue};

const FAULTS: &str = "ping=100ms,loss=5%";

fn finish(network: &mut Network) -> Vec<Option<Outcome>> {
    let outcomes = network.finish();
    network.assert_agreement();
    outcomes
}

fn departures(network: &Network, peer: usize) -> Vec<(u8, Leaving)> {
    network.peers[peer].session.departures().iter().map(|it| (it.peer, it.cause)).collect()
}

/// Runs until each of these peers has settled a frame that is not even guessed yet, and returns how long that took.
fn time_to_play_on(network: &mut Network, peers: &[usize]) -> Duration {
    let newest = network
        .peers
        .iter()
        .map(|peer| peer.session.current().frame())
        .max()
        .expect("there are peers");
    let since = network.now;
    while peers.iter().any(|peer| network.peers[*peer].session.settled().frame() <= newest + 5) {
        network.tick();
    }
    network.now - since
}

/// Four machines, of which the `odd` ones have this build.
fn with_build(rules: Rules, odd: &[u8]) -> Network {
    let setup = crowd(4, 900, 1).setup;
    let rules_of = |peer| if odd.contains(&peer) { rules.clone() } else { crowd::rules::<0>() };
    Network::new(setup, &[0, 1, 2, 3], rules_of).refereed().with_faults(FAULTS)
}

#[test]
fn everyone_ends_with_the_same_replay_and_counts_with_any_netcode() {
    for (netcode, turns) in
        [(Netcode::Rollback, false), (Netcode::Lockstep, false), (Netcode::Rollback, true)]
    {
        for owners in [&[0, 1][..], &[1, 2], &[0, 1, 2, 2], &[3, 1, 2, 0, 0]] {
            let network = cards(json!({"turns": turns}), owners, 1).refereed().with_faults(FAULTS);
            let mut network = network.with(|config| config.netcode = netcode);
            network.add_visitor();
            assert!(finish(&mut network).iter().all(|it| *it == Some(Completed)));
            for peer in &network.peers {
                assert_eq!(peer.last().frame(), 120);
                assert_eq!(peer.session.late_inputs(), vec![0; owners.len()], "{owners:?}");
            }
        }
    }
}

#[test]
fn a_player_in_trouble_costs_the_others_nothing_and_is_back_within_a_second() {
    let troubles: [fn(&mut Network); 4] = [
        |network| network.set_faults_of(1, "ping=900ms,loss=20%"),
        |network| network.peers[1].is_frozen = true,
        |network| network.split_off(&[1]),
        |network| network.rogue = Some(Rogue::new(1, 0, Misdeed::Floods, 1).under_a_referee()),
    ];
    for (machines, netcode) in
        [(2, Netcode::Rollback), (4, Netcode::Rollback), (4, Netcode::Lockstep)]
    {
        for (index, trouble) in troubles.iter().enumerate() {
            let mut network = crowd(machines, 900, 1).with(|config| {
                config.netcode = netcode;
                config.rejoin_time = Duration::from_secs(30);
            });
            network.set_faults("ping=100ms");
            network.run_for(3000);
            let others = |network: &Network| -> Vec<_> {
                let others = network.peers.iter().filter(|peer| peer.config.me != 1);
                others.map(|it| (it.session.stats(), it.session.current().frame())).collect()
            };
            let before = others(&network);
            trouble(&mut network);
            network.run_for(5000);
            for ((old, was_at), (new, frame)) in before.into_iter().zip(others(&network)) {
                assert!(
                    new.stalls == old.stalls && new.input_delay <= old.input_delay,
                    "{index}: {new:?}"
                );
                assert!((298..=302).contains(&(frame - was_at)), "{index}: {frame} after {was_at}");
            }
            let is_away = matches!(index, 1 | 2);
            assert_eq!(network.peers[0].session.stand_ins(), if is_away { &[1][..] } else { &[] });

            network.set_faults("ping=100ms");
            network.peers[1].is_frozen = false;
            network.cuts.clear();
            network.reform();
            network.run_for(1000);
            let late = network.peers[0].session.late_inputs()[1];
            assert!(finish(&mut network).iter().all(|it| *it == Some(Completed)));
            assert_eq!(network.peers[1].session.late_inputs()[1], late, "{machines}, {index}");
        }
    }
}

#[test]
fn a_player_is_told_that_its_own_inputs_are_late() {
    let mut network = crowd(3, 900, 1);
    network.run_for(2000);
    network.cuts.push((1, 0));
    network.run_for(400);
    let late: Vec<_> = network.peers.iter().map(|peer| peer.session.is_late()).collect();
    assert_eq!(late, [false, true, false]);
}

#[test]
fn the_others_play_on_when_the_referee_quits_or_dies_and_it_may_come_back() {
    for machines in [3, 4, 16] {
        let others: Vec<usize> = (1..machines.into()).collect();
        for quits in [true, false] {
            let mut network = crowd(machines, 900, 1).with_faults(FAULTS);
            network.run_for(4000);
            match quits {
                true => network.peers[0].session.quit(),
                false => network.peers[0].is_alive = false,
            }
            let pause = time_to_play_on(&mut network, &others);
            assert!(pause < Duration::from_secs(if quits { 2 } else { 4 }), "{pause:?}");
            assert_eq!(network.peers[2].session.referee(), Some(1));
            if !quits {
                network.restart_from_disk(0, 30);
            }
            let outcomes = finish(&mut network);
            assert_eq!(outcomes[0], Some(if quits { Quit } else { Completed }));
            assert!(outcomes[1..].iter().all(|it| *it == Some(Completed)));
            assert_eq!(
                departures(&network, 2),
                if quits { vec![(0, Leaving::Quit)] } else { vec![] }
            );
        }
    }
}

#[test]
fn a_losing_referee_cannot_void_a_duel() {
    for quits in [true, false] {
        let mut network = hockey(6000, 1).refereed();
        network.off_server = Some(Vec::new());
        network.run_for(4000);
        match quits {
            true => network.peers[0].session.quit(),
            false => network.peers[0].is_alive = false,
        }
        assert_eq!(finish(&mut network)[1], Some(Completed));
        assert_eq!(network.peers[1].last().standing().winner(), Some(1));
    }
}

#[test]
fn a_duel_with_a_neutral_referee_pauses_for_a_drop_and_then_is_forfeited() {
    for comes_back in [true, false] {
        let mut network = cards(json!({"frames": 600}), &[1, 2], 1).refereed();
        network.run_for(2000);
        network.peers[1].is_alive = false;
        network.run_for(1000);
        let frame = network.peers[0].session.confirmed().frame();
        network.run_for(3000);
        assert_eq!(network.peers[0].session.confirmed().frame(), frame);
        assert!(
            network.peers[2]
                .session
                .silences()
                .any(|(peer, time)| peer == 1 && time.as_secs() >= 3)
        );
        if comes_back {
            network.restart(1);
        }
        assert_eq!(
            finish(&mut network),
            [Some(Completed), comes_back.then_some(Completed), Some(Completed)]
        );
        assert_eq!(network.peers[0].last().has_gone(0), !comes_back);
    }
}

#[test]
fn one_player_cannot_take_a_neutral_referees_place() {
    let mut network = cards(json!({"frames": 600}), &[1, 2], 1).refereed();
    network.run_for(2000);
    network.peers[1].is_frozen = true;
    network.cuts.push((2, 0));
    network.suspect = Some(2);
    for tick in 0..2000 {
        let misdeed = if tick % 2 == 0 { Misdeed::DropsVictim } else { Misdeed::ReplacesVictim };
        for lie in Rogue::new(2, 0, misdeed, tick).forge_refereed(vec![0, 0]).into_iter().skip(1) {
            network.peers[0].session.handle_packet(2, &lie, network.now).unwrap();
        }
        network.tick();
        assert_eq!(network.peers[0].session.referee(), Some(0));
    }
}

#[test]
fn only_a_majority_plays_on() {
    for (side, expected) in [
        (&[0, 1][..], [Lost, Lost, Completed, Completed, Completed]),
        (&[3, 4], [Completed, Completed, Completed, Lost, Lost]),
    ] {
        let mut network = crowd(5, 900, 1);
        network.run_for(2000);
        network.split_off(side);
        assert_eq!(finish(&mut network), expected.map(Some));
    }
    let mut network = crowd(4, 900, 1);
    network.run_for(2000);
    network.split_off(&[2, 3]);
    assert_eq!(finish(&mut network), [Lost, Lost, Lost, Lost].map(Some));
}

#[test]
fn an_odd_build_costs_only_its_machine_even_the_referee_and_both_sides_keep_the_evidence() {
    for odd in [0_u8, 2] {
        let mut network = with_build(crowd::rules::<{ flaw::LASTING }>(), &[odd]);
        let mut outcomes = network.finish();
        let Some(Outcome::Desync { frame: FLAWED_FRAME, theirs: Some(_), .. }) =
            outcomes.remove(odd.into())
        else {
            panic!("{outcomes:?}");
        };
        assert_eq!(outcomes, [Completed, Completed, Completed].map(Some));
        let odd_one = network.peers.remove(odd.into());
        assert_eq!((odd_one.last().frame(), odd_one.live_frames.len()), (FLAWED_FRAME, 0));
        assert_eq!(
            odd_one.session.disputed_fields().unwrap().unwrap()[0].path,
            "state.places[0][0]"
        );
        network.assert_agreement();
        assert_eq!(departures(&network, 0), [(odd, Leaving::Desync)]);
        let evidence = &network.peers[0].session.survived_desyncs()[0];
        assert_eq!((evidence.peer, evidence.frame), (odd, FLAWED_FRAME));
        assert_eq!(evidence.fields.as_ref().unwrap()[0].path, "state.places[0][0]");
        if odd > 0 {
            assert!(network.peers.iter().all(|peer| peer.session.stats().stalls == 0));
        }
    }
}

#[test]
fn a_machine_that_differs_once_goes_on_from_a_snapshot_within_a_second() {
    let mut network = with_build(crowd::rules::<{ flaw::ONCE }>(), &[2]);
    assert_eq!(finish(&mut network), [Completed, Completed, Completed, Completed].map(Some));
    let odd_one = &network.peers[2];
    assert_eq!(
        (odd_one.last().frame(), odd_one.session.settled().frame()),
        (FLAWED_FRAME - 1, 900)
    );
    assert!(odd_one.session.late_inputs()[2] < 60);
    assert_eq!(odd_one.session.survived_desyncs()[0].frame, FLAWED_FRAME);
}

#[test]
fn a_panic_is_a_crash_for_each_build_that_has_it_and_for_no_other() {
    for odd in [&[0, 1, 2, 3][..], &[0], &[2]] {
        let mut network = with_build(crowd::rules::<{ flaw::PANIC }>(), odd);
        for (peer, outcome) in (0..).zip(finish(&mut network)) {
            match outcome {
                Some(Outcome::BadInput(InputError::Crashed(crash))) if odd.contains(&peer) => {
                    let peer = &network.peers[usize::from(peer)];
                    let before = peer.session.frames_before_crash();
                    let frames: Vec<_> = before.iter().map(Simulation::frame).collect();
                    assert_eq!(frames, Vec::from_iter(peer.last().frame() + 1..FLAWED_FRAME));
                    assert_eq!(crash.frame, FLAWED_FRAME);
                }
                outcome => {
                    assert!(outcome == Some(Completed) && !odd.contains(&peer), "{outcome:?}")
                }
            }
        }
    }
}

#[test]
fn a_player_sees_an_input_that_it_never_gave() {
    let mut network = crowd(3, 900, 1);
    network.run_for(2000);
    network.cuts.push((1, 0));
    let mut seen = Vec::new();
    while network.peers[1].session.outcome().is_none() {
        network.tick();
        // The referee is handed the player's packets with another last byte, as if it had changed them.
        let sent = network.sent.iter().find(|(from, to, _)| (*from, *to) == (1, 0));
        if let Some((.., packet)) = sent.filter(|(.., packet)| *packet != seen) {
            seen = packet.clone();
            let forged = [&seen[..seen.len() - 1], &[!seen[seen.len() - 1]]].concat();
            drop(network.peers[0].session.handle_packet(1, &forged, network.now));
        }
    }
    assert!(matches!(network.peers[1].session.outcome(), Some(Outcome::Forged { peer: 0, .. })));
}

#[test]
fn a_turn_waits_for_its_player_until_the_move_time_is_up() {
    struct Thinker;
    impl Player for Thinker {
        fn input(&mut self, _: &Simulation, _: Duration) -> Reply {
            Reply::Wait
        }
    }
    for move_time in [None, Some(Duration::from_secs(20))] {
        let network = cards(json!({"turns": true, "frames": 12}), &[0, 1, 2], 1).refereed();
        let mut network = network.with(|config| config.move_time = move_time);
        network.peers[1].players[1] = Box::new(Thinker);
        network.run_for(19_000);
        assert_eq!(network.peers[2].last().frame(), 1);
        network.run_for(100_000);
        let last = network.peers[2].last();
        let expected = if move_time.is_some() { (12, true) } else { (1, false) };
        assert_eq!((last.frame(), last.has_gone(1)), expected);
        assert_eq!(network.peers[2].session.outcome(), move_time.and(Some(&Completed)));
    }
}

#[test]
fn no_member_that_misbehaves_stalls_another_or_changes_the_referee() {
    for misdeed in Misdeed::ALL {
        let mut network = crowd(4, 600, 1);
        network.run_for(1000);
        network.rogue = Some(Rogue::new(1, 0, misdeed, 1).under_a_referee());
        network.run_for(10_000);
        for peer in [0, 2, 3].map(|peer| &network.peers[peer].session) {
            assert_eq!(
                (peer.outcome(), peer.referee()),
                (Some(&Completed), Some(0)),
                "{misdeed:?}"
            );
            assert_eq!(peer.stats().stalls, 0, "{misdeed:?}");
        }
    }
}

#[test]
fn a_referee_that_closes_no_frames_is_replaced() {
    let mut network = crowd(3, 600, 1);
    network.run_for(2000);
    network.rogue = Some(Rogue::new(0, 1, Misdeed::Repeats, 1).under_a_referee());
    network.run_for(20_000);
    assert_eq!(network.peers[2].session.outcome(), Some(&Completed));
}

/// A packet of match 0 from incarnation 0, with this body.
fn forged(body: &impl serde::Serialize) -> Vec<u8> {
    bitstep_core::codec::compact(&([0_u8; 2], body))
}

#[test]
fn a_voter_that_claims_frames_it_never_sends_does_not_hold_up_the_election() {
    const VOTE: u8 = 9;
    let mut network = crowd(5, 900, 1);
    network.run_for(2000);
    network.peers[0].is_alive = false;
    network.peers[4].is_alive = false;
    for _ in 0..3000 {
        // For the first term of peer 1: in step with the first referee, and 9,000 frames on.
        let vote = forged(&(VOTE, [1_u8, 1, 0], Some([0_u8; 3]), 0_u8, 9000_u32, [7_u8; 8], false));
        network.peers[1].session.handle_packet(4, &vote, network.now).unwrap();
        network.tick();
    }
    assert_eq!(network.peers[2].session.referee(), Some(1));
    assert_eq!(finish(&mut network)[1..4], [Completed, Completed, Completed].map(Some));
}

#[test]
fn a_player_cannot_lure_another_away_before_the_referees_first_rows() {
    let mut network = cards(json!({}), &[1, 2], 1).refereed();
    let rows = forged(&(0_u8, [1_u8, 1, 0], [0_u8, 0, 1, 0]));
    network.peers[2].session.handle_packet(1, &rows, network.now).unwrap();
    assert_eq!(finish(&mut network), [Completed, Completed, Completed].map(Some));
    assert!(network.peers.iter().all(|peer| !peer.session.has_changed_referee()));
}

#[test]
fn a_player_that_voted_in_a_failed_election_can_restart_and_play_on() {
    let mut network = crowd(5, 1500, 1);
    network.run_for(1000);
    network.cuts.push((0, 2));
    network.run_for(2500);
    let claim = forged(&(8_u8, [1_u8, 1, 0]));
    network.peers[2].session.handle_packet(1, &claim, network.now).unwrap();
    network.tick();
    network.cuts.clear();
    network.restart_from_disk(2, 0);
    assert!(finish(&mut network).iter().all(|it| *it == Some(Completed)));
}
