//! Input delay, lockstep, and clocks that differ.

use std::time::Duration;

use bitstep_session::{Netcode, Outcome, Stats};

use crate::network::{Network, hockey};

fn stats(network: &Network) -> [Stats; 2] {
    [0, 1].map(|peer| network.peers[peer].session.stats())
}

#[test]
fn hockey_holds_full_speed_at_300_ms_and_20_percent_loss() {
    let mut network = hockey(1800, 1).with_faults("ping=300ms,loss=20%");
    assert_eq!(network.finish(), [Some(Outcome::Completed), Some(Outcome::Completed)]);
    network.assert_agreement();
    assert!(network.now < Duration::from_secs(32));
    for stats in stats(&network) {
        assert!(stats.rollbacks > 500 && stats.stalls == 0, "{stats:?}");
        assert!((298..=302).contains(&stats.round_trip.as_millis()), "{stats:?}");
    }
}

#[test]
fn a_slow_clock_is_met_half_way_and_rollbacks_are_shared_evenly() {
    let mut network = hockey(3600, 2).with_faults("ping=100ms,jitter=5ms");
    network.peers[1].clock_rate = 0.97;
    network.run_for(55_000);
    let [fast, slow] = [0, 1].map(|peer| &network.peers[peer].session);
    assert!(fast.current().frame().abs_diff(slow.current().frame()) <= 1);
    let mean_depth = |stats: Stats| {
        assert_eq!(stats.stalls, 0);
        (0..).zip(stats.depths).map(|(depth, count)| f64::from(depth * count)).sum::<f64>()
            / stats.rollbacks as f64
    };
    let [fast, slow] = stats(&network).map(mean_depth);
    assert!((fast - slow).abs() < 0.5, "{fast} against {slow} frames");
}

#[test]
fn input_delay_follows_the_round_trip_and_is_equal_for_all() {
    for (ping, delay) in [(10, 0), (100, 1), (200, 2), (400, 3)] {
        let mut network = hockey(600, 1).with_faults(&format!("ping={ping}"));
        network.run_for(3000);
        assert_eq!(stats(&network).map(|stats| stats.input_delay), [delay; 2], "at {ping} ms");
    }
}

#[test]
fn a_delay_that_covers_the_trip_leaves_no_rollback() {
    let mut network =
        hockey(600, 1).with(|config| config.input_delay = Some(5)).with_faults("ping=100ms");
    network.finish();
    for stats in stats(&network) {
        assert!(stats.input_delay == 5 && stats.rollbacks < 10, "{stats:?}");
    }
}

#[test]
fn lockstep_shows_no_guess_and_holds_full_speed_at_200_ms() {
    let network = hockey(1800, 1).with(|config| config.netcode = Netcode::Lockstep);
    let mut network = network.with_faults("ping=200ms,jitter=10ms,loss=2%");
    let mut shown = Vec::new();
    while network.peers.iter().any(|peer| peer.session.outcome().is_none()) {
        network.tick();
        shown.extend(
            network
                .peers
                .iter()
                .map(|peer| peer.session.current())
                .map(|state| (state.frame(), state.history())),
        );
    }
    let truth = &network.peers[0].frames;
    assert!(shown.iter().all(|(frame, history)| truth[*frame as usize].history() == *history));
    assert!(network.now < Duration::from_millis(31_000), "{:?}", network.now);
    for stats in stats(&network) {
        assert!(stats.rollbacks == 0 && stats.stalls < 20, "{stats:?}");
    }
}
