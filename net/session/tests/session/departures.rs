use bitstep_replays::{Playback, Reason};
use bitstep_session::Outcome;
use proptest::prelude::*;
use serde_json::json;

use crate::network::{cards, hockey};

const SIX: [u8; 6] = [0, 1, 2, 3, 4, 5];

#[test]
fn a_hockey_player_who_quits_forfeits() {
    let mut network = hockey(3000, 1).with_faults("ping=80ms,jitter=10ms,loss=10%");
    network.run_for(2000);
    network.peers[0].session.quit();
    assert_eq!(network.finish(), [Some(Outcome::Quit), Some(Outcome::Completed)]);
    network.assert_agreement();
    assert_eq!(network.peers[1].last().standing().winner(), Some(1));
    assert_eq!(network.peers[1].session.departures()[0].cause, bitstep_session::Leaving::Quit);
}

#[test]
fn one_of_two_cannot_tell_a_death_from_a_split_and_claims_no_win() {
    let mut network = hockey(3000, 1);
    network.run_for(2000);
    network.peers[0].is_alive = false;
    assert_eq!(network.finish(), [None, Some(Outcome::Lost)]);
    assert!(!network.peers[1].last().standing().finished);
    assert!((7..10).contains(&network.now.as_secs()));
}

#[test]
fn only_the_larger_side_of_a_split_finishes() {
    for (side, finishers) in [(2, 4), (3, 0)] {
        let mut network = cards(json!({}), &SIX, 1).with_faults("ping=60ms,jitter=10ms,loss=5%");
        network.run_for(1000);
        network.split_off(&SIX[..side]);
        let outcomes = network.finish();
        network.assert_agreement();
        assert_eq!(
            outcomes.iter().filter(|outcome| **outcome == Some(Outcome::Completed)).count(),
            finishers
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    /// The second leaves at about the time that the others notice the first, or just after it.
    #[test]
    fn the_others_play_on_when_two_of_six_go(
        quits: [bool; 2], first_at in 400..1500_u64, gap in prop_oneof![0..200_u64, 5900..6300_u64],
        uplink_first in 0..300_u64, turns: bool, loss in 0..20_u32, seed: u64,
    ) {
        let frames = if turns { 120 } else { 600 };
        let mut network = cards(json!({"turns": turns, "frames": frames}), &SIX, seed).with_faults(&format!("ping=120,jitter=30,loss={loss}"));
        network.run_for(first_at);
        network.cuts = vec![(0, 1), (0, 2)];
        network.run_for(uplink_first);
        for (peer, quits) in [(0, quits[0]), (3, quits[1])] {
            network.cuts.clear();
            let peer = &mut network.peers[peer];
            if quits { peer.session.quit() } else { peer.is_alive = false }
            network.run_for(gap);
        }
        let outcomes = network.finish();
        network.assert_agreement();
        prop_assert!([1, 2, 4, 5].iter().all(|&peer| outcomes[peer] == Some(Outcome::Completed)), "{outcomes:?}");

        let file = network.replay_of(1, Reason::Finished);
        let mut playback = Playback::open(&file[..], &bitstep_toy::registry()).unwrap();
        playback.play_to_end().unwrap();
        let gone: Vec<bool> = playback.simulation().inputs().iter().map(Option::is_none).collect();
        prop_assert_eq!(gone, [true, false, false, true, false, false]);
        prop_assert_eq!(playback.simulation().frame(), frames);
    }
}
