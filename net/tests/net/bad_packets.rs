use bitstep_core::Rng;
use bitstep_net::{Outcome, PacketError};
use proptest::prelude::*;
use serde_json::json;

use crate::network::{cards, hockey};

#[test]
fn rubbish_is_refused_and_the_match_goes_on() {
    let (mut network, mut rng) = (hockey(120, 1), Rng::new(1));
    network.run_for(500);
    let real = network.in_flight.values().find(|(from, ..)| *from == 1).unwrap().2.clone();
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

proptest! {
    #![proptest_config(ProptestConfig::with_cases(400))]

    /// A changed packet may be a lie that ends the match, but it never panics, and whatever the
    /// session then gives out is still a match that plays.
    #[test]
    fn changed_packets_never_panic(seed: u64, turns: bool, three: bool, start in 30..600_u64) {
        let owners: &[u8] = if three { &[0, 1, 2] } else { &[0, 1] };
        let (mut network, mut rng) = (cards(json!({"turns": turns}), owners, seed), Rng::new(seed));
        network.run_for(start);
        let for_us = network.in_flight.values().filter(|(_, to, _)| *to == 0);
        let real: Vec<_> = for_us.cloned().collect();
        let (session, mut now) = (&mut network.peers[0].session, network.now);
        for (from, _, packet) in real.iter().cycle().take(300) {
            let mut packet = packet.clone();
            for _ in 0..=rng.below(3) {
                // The first three bytes are the round and members: changing those mostly just ends it.
                let from_byte = if rng.below(100) == 0 { 0 } else { 3 };
                let at = (from_byte + rng.below(packet.len() as u32 - from_byte)) as usize;
                packet[at] = [0, 0xff, packet[at].wrapping_add(1), rng.next_u64() as u8][rng.below(4) as usize];
            }
            drop(session.handle_packet(*from, &packet, now));
            now += std::time::Duration::from_millis(3);
            session.update(now, |_, state, _| Some(state.neutral_input(0)));
        }
        let mut replayed = network.peers[0].last().clone();
        while let Some(frame) = network.peers[0].session.poll_frame() {
            replayed.step(frame.inputs()).unwrap();
            prop_assert_eq!(replayed.history(), frame.history());
        }
    }
}
