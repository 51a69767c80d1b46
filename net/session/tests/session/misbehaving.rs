//! The guarantees for honest players while one other player misbehaves.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bitstep_core::Rng;
use bitstep_session::{Netcode, Outcome};
use serde_json::json;

use crate::network::{Network, Peer, REJOIN_TIME, cards, hockey};
use crate::rogue::{Misdeed, Rogue};
use crate::storms::weather_all;

const MOVE_TIME: Duration = Duration::from_secs(2);
/// Far more than an honest peer sends to five others, or than one stream of history.
const MOST_BYTES_A_SECOND: f64 = 100_000.0;

/// The peers that must not suffer.
fn honest(network: &Network, rogue: u8) -> impl Iterator<Item = &Peer> + Clone {
    network.peers.iter().filter(move |peer| peer.config.me != rogue)
}

/// Runs until the honest peers have stopped, for as long as the longest wait may take.
fn assert_every_wait_ends(network: &mut Network, rogue: u8) {
    let deadline = network.now + Duration::from_secs(150);
    while honest(network, rogue).any(|peer| peer.session.outcome().is_none()) {
        assert!(network.now < deadline, "a wait does not end");
        network.tick();
    }
}

/// No honest peer has a frame in which another honest one's seat has gone.
fn assert_nobody_is_removed(network: &Network, rogue: u8) {
    for peer in honest(network, rogue) {
        for (seat, owner) in (0..).zip(&peer.config.owners) {
            assert!(*owner == rogue || !peer.last().has_gone(seat), "seat {seat} was put out");
        }
    }
}

/// Each result follows from frames that every honest peer could have played, and none differs.
fn assert_results_are_borne_out(network: &Network, rogue: u8) {
    let longest = honest(network, rogue).max_by_key(|peer| peer.frames.len()).expect("a peer");
    for peer in honest(network, rogue) {
        let last = peer.last();
        assert_eq!(last.history(), longest.frames[last.frame() as usize].history());
        let is_completed = peer.session.outcome() == Some(&Outcome::Completed);
        assert_eq!(is_completed, last.standing().finished);
        assert!(is_completed || peer.session.outcome() == Some(&Outcome::Lost));
    }
}

fn assert_answers_are_bounded(network: &Network, rogue: u8) {
    for peer in honest(network, rogue) {
        let rate = peer.bytes_sent as f64 / network.now.as_secs_f64();
        assert!(rate < MOST_BYTES_A_SECOND, "a peer was made to send {rate} bytes a second");
    }
}

/// Picks a random match, network, rogue and misdeed, and checks each guarantee.
fn weather_a_rogue(seed: u64) -> Result<(), String> {
    let mut rng = Rng::new(seed);
    let peers = [2, 3, 3, 3, 4, 5][rng.below(6) as usize];
    let rogue = rng.below(peers) as u8;
    let victim = (rogue + 1 + rng.below(peers - 1) as u8) % peers as u8;
    let misdeed = Misdeed::ALL[rng.below(Misdeed::ALL.len() as u32) as usize];
    let turns = rng.below(5) == 0;
    let netcode = if rng.below(4) == 0 { Netcode::Lockstep } else { Netcode::Rollback };
    let [ping, jitter, loss] = [250, 50, 20].map(|most| rng.below(most));
    let faults = format!("ping={ping},jitter={jitter},loss={loss},duplicate=2");
    let begins = rng.below(2500).into();
    let lasts = [Some(20), Some(rng.below(3000).into()), None, None][rng.below(4) as usize];

    let owners: Vec<u8> = (0..peers as u8).collect();
    let config = json!({"turns": turns, "frames": if turns { 30 } else { 150 }});
    let mut network = cards(config, &owners, seed).with_faults(&faults).with(|config| {
        config.netcode = netcode;
        config.move_time = Some(MOVE_TIME);
    });
    let survived = catch_unwind(AssertUnwindSafe(|| {
        network.run_for(begins);
        network.rogue = Some(Rogue::new(rogue, victim, misdeed, seed));
        if let Some(millis) = lasts {
            network.run_for(millis);
            network.reform();
        }
        assert_every_wait_ends(&mut network, rogue);
        assert_nobody_is_removed(&network, rogue);
        assert_results_are_borne_out(&network, rogue);
        assert_answers_are_bounded(&network, rogue);

        // These misdeeds can be detected, so a majority finishes the match.
        let is_passing_lie = lasts.is_some()
            && !matches!(misdeed, Misdeed::QuitsForVictim | Misdeed::AsksForEverything);
        if misdeed == Misdeed::Floods
            || (peers > 2 && (is_passing_lie || misdeed == Misdeed::Stalls && begins > 1500))
        {
            let has_finished = |peer: &Peer| peer.last().standing().finished;
            assert!(honest(&network, rogue).all(has_finished), "the match was spoilt");
        }
    }));
    survived.map_err(|_| {
        let outcomes: Vec<_> = network.peers.iter().map(|peer| peer.session.outcome()).collect();
        format!(
            "{rogue} of {peers} {misdeed:?} (victim {victim}) from {begins} ms for {lasts:?}; turns \
             {turns}, {netcode:?}, {faults}\n{outcomes:?} at {:?}\n\
             STORMS={seed}..{} cargo test -p bitstep-session with_a_rogue",
            network.now,
            seed + 1
        )
    })
}

#[test]
fn every_promise_holds_in_a_storm_with_a_rogue() {
    weather_all("0..200", weather_a_rogue);
}

#[test]
fn a_player_who_talks_and_gives_no_inputs_is_put_out_as_a_silent_one() {
    for misdeed in [Misdeed::Stalls, Misdeed::Repeats] {
        let mut network = cards(json!({"frames": 300}), &[0, 1, 2], 1);
        network.run_for(1000);
        network.rogue = Some(Rogue::new(2, 0, misdeed, 1));
        network.run_for(3000);
        let silences: Vec<_> = network.peers[0].session.silences().collect();
        assert!(silences[0].1.as_secs() == 0 && silences[1].1.as_secs() == 2, "{silences:?}");
        network.run_for(REJOIN_TIME.as_millis() as u64 + 3000);
        for peer in honest(&network, 2) {
            assert_eq!(peer.session.outcome(), Some(&Outcome::Completed));
            assert!(peer.last().has_gone(2));
        }
    }
}

#[test]
fn leaving_a_match_that_another_has_stalled_is_no_forfeit() {
    for (leaver, is_forfeit) in [(0, false), (1, true)] {
        let mut network = hockey(3000, 1);
        network.run_for(1000);
        network.rogue = Some(Rogue::new(1, 0, Misdeed::Stalls, 1));
        network.run_for(2000);
        network.peers[leaver].session.quit();
        network.reform();
        network.finish();
        assert_eq!(network.peers[1 - leaver].last().standing().finished, is_forfeit);
    }
}

#[test]
fn a_move_may_take_the_move_time_and_no_longer() {
    let turns = |move_time| {
        let network = cards(json!({"turns": true, "frames": 6}), &[0, 1], 1);
        network.with(|config| config.move_time = move_time)
    };
    for (limit, thought, is_out) in [(None, 40, false), (Some(20), 19, false), (Some(20), 25, true)]
    {
        let mut network = turns(limit.map(Duration::from_secs));
        network.peers[1].move_time = Duration::from_secs(thought);
        assert_eq!(network.finish(), [Some(Outcome::Completed), Some(Outcome::Completed)]);
        assert_eq!(network.peers[0].last().has_gone(1), is_out);
    }
}

#[test]
fn a_drop_in_whose_program_ignores_the_move_time_does_not_lift_it() {
    let network = cards(json!({"turns": true}), &[0, 1], 1);
    let mut network =
        network.with(|config| config.move_time = (config.me == 0).then_some(MOVE_TIME));
    network.peers[1].is_thinking = true;
    network.run_for((MOVE_TIME + REJOIN_TIME).as_millis() as u64 + 500);
    assert_eq!(network.peers[0].session.outcome(), Some(&Outcome::Lost));
}

#[test]
fn one_players_word_that_all_have_finished_settles_nothing() {
    let mut network = cards(json!({"frames": 60}), &[0, 1, 2], 1);
    while network.peers[2].session.current().frame() < 50 {
        network.tick();
    }
    // Peer 1 never gets peer 2's last inputs, so nobody can honestly have finished.
    network.cuts.push((2, 1));
    network.run_for(600);
    let last = network.peers[0].session.current();
    let (match_number, members, no_incarnations, absent, stamp, done) = (0, 0b111, 0, 0, [0, 0], 4);
    let head = [match_number, members, no_incarnations, absent, stamp[0], stamp[1], done, 60];
    let forged = [&head[..], &last.history().0.to_le_bytes(), &[0]].concat();
    for _ in 0..100 {
        network.peers[0].session.handle_packet(2, &forged, network.now).unwrap();
        network.run_for(30);
    }
    assert_eq!(network.peers[0].session.outcome(), None);
    network.cuts.clear();
    assert!(network.finish().iter().all(|outcome| *outcome == Some(Outcome::Completed)));
}

#[test]
fn a_drop_in_in_an_open_seat_cannot_hold_the_match_up() {
    for misdeed in Misdeed::ALL {
        let network = cards(json!({"frames": 300}), &[0, 1, 0], 1);
        let mut network = network.with_open_seats(&[(2, Some(1))]);
        network.run_for(1000);
        network.rogue = Some(Rogue::new(2, 0, misdeed, 1).under_a_referee());
        network.run_for(5000);
        for peer in honest(&network, 2) {
            assert_eq!(peer.session.outcome(), Some(&Outcome::Completed), "{misdeed:?}");
        }
        assert_nobody_is_removed(&network, 2);
    }
}
