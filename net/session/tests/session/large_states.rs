//! Starting from a snapshot, and desyncs at any size.

use std::time::Duration;

use bitstep_core::{Registry, Simulation};
use bitstep_replays::{Comparison, Ending, Header, Playback, Reason, Recorder, diff};
use bitstep_session::{LeftOut, Outcome, Spectator};
use bitstep_toy::meadow::Meadow;
use serde_json::{Value, json};

use crate::drop_ins::assert_same_hand_overs;
use crate::network::{Network, cards};

const COMPLETED: Option<Outcome> = Some(Outcome::Completed);

fn games() -> Registry {
    Registry::default().with(<Meadow>::rules())
}

/// The peers that are `faulty` make one mistake.
fn meadow(config: Value, faulty: &[u8]) -> Network {
    let setup = <Meadow>::rules().setup(&config, 1).expect("a legal config");
    let rules_of = |peer| match faulty.contains(&peer) {
        true => Meadow::<true>::rules(),
        false => <Meadow>::rules(),
    };
    Network::new(setup, &[0, 1], rules_of).with(|config| config.starts_from_snapshot = true)
}

fn assert_identical_replays(network: &Network, frames: u32) {
    let [a, b] = [0, 1].map(|peer| network.replay_of(peer, Reason::Finished));
    assert_eq!(diff(&a[..], &b[..], &games()).expect("replays"), Comparison::Identical { frames });
}

#[test]
fn one_who_rejoins_plays_within_a_second_and_gets_the_whole_replay_later() {
    let mut network = meadow(json!({"frames": 2400}), &[]).with_faults("ping=100ms,loss=5%");
    network.run_for(30_000);
    network.restart(1);
    let (since, frame) = (network.now, network.peers[0].last().frame());
    while network.peers[1].session.is_returning() {
        network.tick();
    }
    assert!(network.now - since < Duration::from_secs(1), "{:?}", network.now - since);
    assert!(
        network.peers[1].live_frames[0].frame() >= frame && network.peers[1].last().frame() < frame
    );
    assert_eq!(network.finish(), [COMPLETED; 2]);
    assert_identical_replays(&network, 2400);
}

#[test]
fn the_other_stays_for_one_who_rejoins_in_the_last_moment_of_a_long_match() {
    let mut network =
        meadow(json!({"frames": 15_000, "bytes": 800}), &[]).with_faults("ping=200ms,loss=10%");
    while network.peers[0].last().frame() < 14_950 {
        network.tick();
    }
    network.restart(1);
    while network.peers.iter().any(|peer| peer.is_alive) {
        network.tick();
        network.peers.iter_mut().for_each(|peer| peer.is_alive &= !peer.session.is_closed());
    }
    assert_eq!(network.finish(), [COMPLETED; 2]);
    assert_identical_replays(&network, 15_000);
}

#[test]
fn if_nobody_has_the_earlier_frames_the_match_still_ends() {
    let mut network = meadow(json!({"frames": 15_000, "bytes": 800}), &[]);
    network.run_for(240_000);
    for peer in [1, 0] {
        network.restart(peer);
        network.run_for(500);
    }
    assert_eq!(network.finish(), [COMPLETED; 2]);
    network.assert_agreement();
    for peer in &network.peers {
        assert!(peer.last().frame() < 14_000 && peer.session.settled().frame() == 15_000);
    }
}

#[test]
fn without_the_option_a_large_match_is_played_again_a_few_frames_at_a_time() {
    let mut network =
        meadow(json!({"frames": 1500}), &[]).with(|config| config.starts_from_snapshot = false);
    network.run_for(20_000);
    network.restart(1);
    while network.peers[1].session.is_returning() {
        let before = network.peers[1].last().frame();
        network.tick();
        assert!(network.peers[1].last().frame() - before <= 100);
    }
    assert_eq!(network.finish(), [COMPLETED; 2]);
    assert_identical_replays(&network, 1500);
}

#[test]
fn a_drop_in_starts_from_a_snapshot_and_learns_of_the_earlier_hand_overs() {
    let mut network = cards(json!({"frames": 900}), &[0, 0], 1)
        .with(|config| config.starts_from_snapshot = true)
        .with_open_seats(&[(1, Some(1))]);
    network.run_for(3000);
    network.peers[1].session.quit();
    network.run_for(5000);
    network.drop_in(1, 2);
    assert_eq!(network.finish(), [COMPLETED; 2]);
    let drop_in = &network.peers[1];
    assert!(drop_in.live_frames[0].frame() > 400 && drop_in.last().frame() == 900);
    assert_eq!(drop_in.hand_overs.len(), 3);
    assert_same_hand_overs(&network);
}

/// Runs a spectator to its end. Returns its frames in order, its first live frame, and its outcome.
fn watch(network: &mut Network, start: Simulation) -> (Vec<Simulation>, Option<u32>, Outcome) {
    let mut spectator = Spectator::new(start, network.peers[0].config.clone(), network.now);
    let (mut frames, mut first_live) = (Vec::new(), None);
    loop {
        network.tick();
        spectator.update(network.now);
        if let Some((peer, question)) = spectator.poll_packet() {
            let player = &network.peers[usize::from(peer)].session;
            if let Some(answer) = player.answer_spectator(&question).expect("an honest question") {
                spectator.handle_packet(peer, &answer, network.now).expect("an honest answer");
            }
        }
        first_live = first_live.or(spectator.poll_live_frame().map(|frame| frame.frame()));
        frames.extend(std::iter::from_fn(|| spectator.poll_frame()));
        if let Some(outcome) = spectator.outcome() {
            return (frames, first_live, outcome.clone());
        }
    }
}

#[test]
fn a_spectator_starts_from_a_snapshot_in_mid_match_or_after_the_end() {
    for millis in [10_000, 20_000] {
        let mut network = meadow(json!({"frames": 900}), &[]);
        network.run_for(millis);
        let start = network.peers[0].frames[0].clone();
        let (frames, first_live, outcome) = watch(&mut network, start);
        assert_eq!((frames.len(), outcome), (900, Outcome::Completed));
        assert!(first_live > Some(550));
        assert_eq!(frames[899].history(), network.peers[0].last().history());
    }
}

fn problem_of(outcome: Option<&Outcome>) -> &str {
    match outcome {
        Some(Outcome::BadSnapshot { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_snapshot_that_the_game_refuses_is_an_error_that_names_the_field() {
    let mut network = meadow(json!({}), &[]);
    network.run_for(4000);
    network.setup.config["bytes"] = json!(80_000);
    network.restart(1);
    network.run_for(1000);
    assert!(problem_of(network.peers[1].session.outcome()).starts_with("`soil`: 12500 is out"));
}

#[test]
fn a_snapshot_of_another_match_ends_only_the_one_who_got_it() {
    let three = |seed| {
        let network = cards(json!({"frames": 600}), &[0, 1, 2], seed);
        let mut network = network.with(|config| config.starts_from_snapshot = true);
        network.run_for(4000);
        network.restart(2);
        network
    };
    let (mut network, mut other) = (three(1), three(2));
    // The other match's host answers first.
    const PIECE_OF_A_SNAPSHOT: [u8; 3] = [7, 0, 253];
    let is_snapshot = |packet: &[u8]| packet.array_windows().any(|it| *it == PIECE_OF_A_SNAPSHOT);
    while !other.sent.iter().any(|(_, to, packet)| *to == 2 && is_snapshot(packet)) {
        other.tick();
    }
    let (_, _, forged) = other.sent.iter().find(|it| it.1 == 2 && is_snapshot(&it.2)).unwrap();
    network.peers[2].session.handle_packet(0, forged, network.now).unwrap();
    let outcomes = network.finish();
    assert_eq!(outcomes[..2], [COMPLETED; 2]);
    problem_of(outcomes[2].as_ref());
}

#[test]
fn a_snapshot_that_the_match_does_not_lead_to_is_found_out() {
    let mut network = meadow(json!({"frames": 2000}), &[0, 1]);
    network.run_for(4000);
    network.peers[1].rules = <Meadow>::rules();
    network.restart(1);
    network.run_for(2000);
    let problem = problem_of(network.peers[1].session.outcome());
    assert_eq!(problem, "the match so far does not lead to it");
}

/// Writes the replay as a program for the first release would, or from the session's own list of fields.
fn replay_after_desync(network: &Network, peer: usize) -> Vec<u8> {
    let peer = &network.peers[peer];
    let header = Header::new(network.setup.clone());
    let mut recorder = Recorder::new(Vec::new(), &header, &peer.frames[0]).expect("memory");
    peer.frames[1..].iter().for_each(|frame| recorder.record(frame).expect("memory"));
    match (peer.session.outcome(), peer.session.disputed_fields()) {
        (Some(Outcome::Desync { theirs: Some(state), .. }), _) => {
            recorder.record_peers_state(state)
        }
        (_, Some(Ok(fields))) => recorder.record_dispute(fields),
        other => panic!("{other:?}"),
    }
    .expect("memory");
    recorder.finish(&Ending::new(Reason::Desync)).expect("memory")
}

fn assert_desync_is_explained(bytes: u32) {
    let config = json!({"bytes": bytes, "faulty_frame": 3, "frames": 6});
    let mut network = meadow(config, &[1]).with_faults("ping=100ms,loss=5%");
    network.finish();
    let field = format!("state.grass[{}]", bytes / 8 - 1);
    let [a, b] = [0, 1].map(|peer| replay_after_desync(&network, peer));

    let mut playback = Playback::open(&a[..], &games()).expect("a replay");
    playback.play_to_end().expect("it is of the right rules");
    let paths =
        Vec::from_iter(playback.dispute().expect("a dispute").into_iter().map(|it| it.path));
    assert_eq!((playback.simulation().frame(), paths), (3, vec![field.clone()]));
    let Ok(Comparison::Different(found)) = diff(&a[..], &b[..], &games()) else { panic!() };
    assert_eq!((found.frame, &found.fields[1].path), (3, &field));
}

#[test]
fn a_desync_names_its_field_in_a_large_state() {
    for bytes in [100_000, 1_000_000] {
        assert_desync_is_explained(bytes);
    }
}

#[test]
#[ignore = "slow"]
fn a_desync_names_its_field_in_the_largest_state() {
    assert_desync_is_explained(16_700_000);
}

#[test]
fn past_the_limit_a_desync_says_that_the_state_was_left_out() {
    let mut network = meadow(json!({"bytes": 17_000_000, "faulty_frame": 1, "frames": 2}), &[1]);
    assert_eq!(network.finish()[0], Some(Outcome::Desync { peer: 1, frame: 1, theirs: None }));
    assert_eq!(network.peers[0].session.disputed_fields(), Some(Err(LeftOut::TooLarge)));
}

#[test]
#[ignore = "slow"]
fn a_drop_in_waits_out_a_download_that_takes_longer_than_any_silence() {
    let rules = <Meadow>::rules();
    let setup = rules.setup(&json!({"bytes": 1_000_000, "frames": 6000}), 1).unwrap();
    let mut network = Network::new(setup, &[0, 0], |_| rules.clone())
        .with(|config| config.starts_from_snapshot = true)
        .with_open_seats(&[(1, None)])
        .with_faults("ping=300ms,loss=60%");
    network.run_for(2500);
    network.drop_in(1, 1);
    while network.peers[1].live_frames.is_empty() {
        network.tick();
        // Without this, the host's frames would take gigabytes.
        let frames = &mut network.peers[0].frames;
        let (last, start) = (frames.len() - 1, frames[0].clone());
        frames[last] = start;
        assert_eq!(network.peers[1].session.outcome(), None);
    }
    assert!(network.now > Duration::from_secs(35), "{:?}", network.now);
}
