use std::collections::BTreeSet;

use bitstep_core::{Reply, Rng};
use bitstep_session::{Outcome, PacketError};
use serde_json::json;

use crate::network::{cards, hockey};

#[test]
fn rubbish_is_refused_and_the_match_goes_on() {
    let (mut network, mut rng) = (hockey(120, 1), Rng::new(1));
    network.run_for(500);
    let real = network.sent.iter().find(|(from, ..)| *from == 1).unwrap().2.clone();
    let session = &mut network.peers[0].session;
    for cut in 0..real.len() {
        let refused = session.handle_packet(1, &real[..cut], network.now);
        assert!(matches!(refused, Err(PacketError::Malformed(_))));
    }
    for length in [1, 10, 100, 1 << 20] {
        let noise: Vec<u8> = (0..length).map(|_| rng.next_u64() as u8).collect();
        assert!(session.handle_packet(1, &noise, network.now).is_err());
    }
    assert_eq!(session.handle_packet(200, &real, network.now), Ok(()), "a stranger is ignored");
    assert_eq!(network.finish(), [Some(Outcome::Completed), Some(Outcome::Completed)]);
}

/// Feeds a session mutated copies of real packets. Returns how many it took before it stopped.
fn feed_changed_packets(seed: u64, has_open_seat: bool) -> usize {
    let mut rng = Rng::new(seed);
    let owners: &[u8] = if rng.below(2) == 0 { &[0, 1, 2] } else { &[0, 1] };
    let owners = [owners, if has_open_seat { &[0] } else { &[] }].concat();
    let mut network = cards(json!({"turns": rng.below(3) == 0, "frames": 5000}), &owners, seed);
    if has_open_seat {
        let last = owners.len() - 1;
        network = network.with_open_seats(&[(last as u8, Some(1))]);
        network.run_for(300);
        network.drop_in(last, 2);
    }
    network.run_for(30 + u64::from(rng.below(600)));
    if rng.below(3) == 0 {
        network.restart(rng.below(2) as usize);
        network.run_for(30 + u64::from(rng.below(100)));
    }
    let real: Vec<_> = network.sent.iter().filter(|(_, to, _)| *to == 0).cloned().collect();
    let (session, mut now, mut count) = (&mut network.peers[0].session, network.now, 0);
    for (from, _, packet) in real.iter().cycle().take(2000) {
        // The first bytes are the match number and the membership: changing those mostly just ends the match.
        let spared = if rng.below(200) == 0 { 0 } else { 4 };
        let packet =
            [&packet[..spared], &bitstep_toy::garbled(&packet[spared..], &mut rng)].concat();
        drop(session.handle_packet(*from, &packet, now));
        drop(session.answer_spectator(&packet));
        now += std::time::Duration::from_millis(1);
        session.update(now, |_, state, _| Reply::Input(state.neutral_input(0)));
        while session.poll_packet().is_some() {}
        count += 1;
        if session.outcome().is_some() {
            break;
        }
    }
    let mut replayed = network.peers[0].last().clone();
    while let Some(frame) = network.peers[0].session.poll_frame() {
        replayed.step(frame.inputs()).expect("inputs that were checked");
        assert_eq!(replayed.history(), frame.history(), "seed {seed}");
    }
    count
}

/// A mutated packet may end the match, but the frames that the session delivers must still be playable.
#[test]
fn a_million_changed_packets_cause_no_panic() {
    let (mut seed, mut fed) = (0, 0);
    while fed < 1_000_000 {
        (seed, fed) = (seed + 1, fed + feed_changed_packets(seed, false));
    }
}

#[test]
fn changed_pieces_of_a_snapshot_or_of_earlier_frames_cause_no_panic() {
    let mut problems = BTreeSet::new();
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let mut network = cards(json!({"frames": 5000}), &[0, 1], seed)
            .with(|config| config.starts_from_snapshot = true);
        network.run_for(2500);
        network.restart(0);
        network.suspect = Some(1);
        // In every other match the snapshot is spared, so that the earlier frames are reached.
        while seed % 2 == 1 && network.peers[0].live_frames.is_empty() {
            network.tick();
        }
        for _ in 0..200 {
            network.sent.clear();
            network.tick();
            for (_, _, packet) in network.sent.iter().filter(|(from, ..)| *from == 1) {
                // The changed packet arrives before the true one.
                let changed =
                    [&packet[..5], &bitstep_toy::garbled(&packet[5..], &mut rng)].concat();
                drop(network.peers[0].session.handle_packet(1, &changed, network.now));
            }
        }
        if let Some(Outcome::BadSnapshot { problem, .. }) = network.peers[0].session.outcome() {
            problems.insert(problem.clone());
        }
    }
    for reached in ["it is damaged", "the match so far does not lead to it"] {
        assert!(problems.contains(reached), "{problems:?}");
    }
}

#[test]
fn changed_packets_cause_no_panic_around_a_hand_over() {
    let (mut seed, mut fed) = (0, 0);
    while fed < 100_000 {
        (seed, fed) = (seed + 1, fed + feed_changed_packets(seed, true));
    }
}

/// Every machine of a refereed match gets changed packets, through a succession, a rejoin and a desync.
#[test]
fn no_changed_packet_makes_a_refereed_session_panic() {
    crate::storms::weather_all("0..40", |seed| {
        let mut rng = Rng::new(seed);
        let config = json!({"turns": seed % 4 == 0, "frames": 5000});
        let mut network =
            cards(config, &[0, 1, 2, 0], seed).refereed().with_open_seats(&[(3, Some(1))]);
        network.has_bad_packets = true;
        for tick in 0..4000 {
            match rng.below(1500) {
                0 => network.restart(rng.below(3) as usize),
                1 => network.peers[rng.below(4) as usize].is_frozen ^= true,
                _ => network.tick(),
            }
            let Some((from, to, packet)) = network.sent.get(rng.below(32) as usize).cloned() else {
                continue;
            };
            // Changed packets soon end a session, so each seed starts them at another moment.
            if tick > seed % 40 * 90 {
                let changed = bitstep_toy::garbled(&packet, &mut rng);
                drop(network.peers[usize::from(to)].session.handle_packet(
                    from,
                    &changed,
                    network.now,
                ));
            }
        }
        Ok(())
    });
}
