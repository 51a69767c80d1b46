use std::time::Duration;

use bitstep_replays::{Comparison, Reason, diff};
use bitstep_session::{Outcome, Spectator};

use crate::network::{Network, hockey};

const BOTH_COMPLETE: [Option<Outcome>; 2] = [Some(Outcome::Completed), Some(Outcome::Completed)];

/// How long it takes until the match has moved on by ten final frames for everyone.
fn time_to_resume(network: &mut Network) -> Duration {
    let (since, newest) = (network.now, network.peers.iter().map(|peer| peer.last().frame()).max());
    while network
        .peers
        .iter()
        .any(|peer| Some(peer.last().frame()) < newest.map(|frame| frame + 10))
    {
        assert!(network.now < since + Duration::from_secs(30), "it never resumes");
        network.tick();
    }
    network.now - since
}

#[test]
fn a_crashed_player_is_back_within_seconds_and_has_the_whole_replay() {
    for crashed in [0, 1] {
        let mut network = hockey(15_000, 1).with_faults("ping=100ms,loss=5%");
        network.run_for(240_000);
        network.peers[crashed].is_alive = false;
        network.run_for(4000);
        network.restart(crashed);
        let pause = time_to_resume(&mut network);
        assert!(pause < Duration::from_secs(2), "{pause:?}");
        assert_eq!(network.finish(), BOTH_COMPLETE);
        let [a, b] = [0, 1].map(|peer| network.replay_of(peer, Reason::FrameLimit));
        let games = bitstep_core::Registry::default().with(bitstep_games::hockey::rules());
        assert_eq!(diff(&a[..], &b[..], &games).unwrap(), Comparison::Identical { frames: 15_000 });
    }
}

#[test]
fn a_player_comes_back_over_a_link_that_loses_large_packets() {
    let mut network = hockey(6000, 1);
    network.run_for(90_000);
    network.longest_packet = 5000;
    network.restart(1);
    let pause = time_to_resume(&mut network);
    assert!(pause < Duration::from_secs(8), "{pause:?}");
    assert_eq!(network.finish(), BOTH_COMPLETE);
}

/// Cuts one direction for a while, some time after the last input. Returns the time until both
/// peers have closed. Each exits when it closes, as a program does.
fn finish_across_an_outage(delay: u64, outage: Duration) -> Duration {
    let mut network = hockey(60, 1);
    while network.peers[0].session.current().frame() < 60 {
        network.tick();
    }
    network.run_for(delay);
    network.cuts.push((0, 1));
    let since = network.now;
    while network.peers.iter().any(|peer| peer.is_alive) {
        network.cuts.retain(|_| network.now < since + outage);
        network.tick();
        network.peers.iter_mut().for_each(|peer| peer.is_alive &= !peer.session.is_closed());
    }
    assert_eq!(network.finish(), BOTH_COMPLETE, "{delay} ms");
    network.now - since
}

#[test]
fn an_outage_at_the_last_frame_leaves_both_with_the_result() {
    for delay in (0..80).step_by(4) {
        finish_across_an_outage(delay, Duration::from_secs(3));
    }
    assert!(finish_across_an_outage(0, Duration::ZERO) < Duration::from_millis(200));
}

#[test]
fn play_resumes_at_once_after_twenty_seconds_without_network() {
    let mut network =
        hockey(600, 1).with(|config| config.rejoin_time = bitstep_session::REJOIN_TIME);
    network.run_for(2000);
    network.split_off(&[0]);
    network.run_for(20_000);
    network.cuts.clear();
    assert!(time_to_resume(&mut network) < Duration::from_millis(500));
    assert_eq!(network.finish(), BOTH_COMPLETE);
}

#[test]
fn when_everyone_has_forgotten_the_match_it_is_lost() {
    let mut network = hockey(600, 1);
    network.run_for(2000);
    (0..2).for_each(|peer| network.restart(peer));
    assert_eq!(network.finish(), [Some(Outcome::Lost), Some(Outcome::Lost)]);
}

#[test]
fn a_spectator_catches_up_follows_and_changes_nothing_for_the_players() {
    let [mut watched, mut unwatched] = [(); 2].map(|()| hockey(4200, 1));
    watched.run_for(60_000);
    let first = &watched.peers[0];
    let mut spectator = Spectator::new(first.frames[0].clone(), first.config.clone(), watched.now);
    let mut seen = Vec::new();
    while spectator.outcome().is_none() {
        watched.tick();
        spectator.update(watched.now);
        if let Some((peer, question)) = spectator.poll_packet()
            && let Some(answer) =
                watched.peers[usize::from(peer)].session.answer_spectator(&question).unwrap()
        {
            spectator.handle_packet(peer, &answer, watched.now).unwrap();
        }
        seen.extend(std::iter::from_fn(|| spectator.poll_frame()).map(|frame| frame.history()));
        let behind = watched.peers[0].last().frame() - spectator.current().frame();
        assert!(
            behind < 100 || watched.now.as_secs() < 61,
            "{behind} frames behind at {:?}",
            watched.now
        );
    }
    assert_eq!(spectator.outcome(), Some(&Outcome::Completed));
    assert!(seen.into_iter().eq(watched.peers[0].frames[1..].iter().map(|frame| frame.history())));
    unwatched.run_for(watched.now.as_millis() as u64);
    assert_eq!(watched.trace, unwatched.trace);
}
