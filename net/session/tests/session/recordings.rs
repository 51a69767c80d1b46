//! What a machine has recorded is never lost.

use bitstep_session::Outcome::{Completed, Lost};
use serde_json::json;

use crate::drop_ins::assert_same_hand_overs;
use crate::network::{Network, cards, hockey};

fn assert_all_finish_whole(network: &mut Network, frames: u32) {
    assert!(network.finish().iter().all(|outcome| *outcome == Some(Completed)));
    for peer in &network.peers {
        assert_eq!(peer.last().frame(), frames);
        assert_eq!(peer.last().history(), network.peers[0].last().history());
        for recorded in peer.disk.runs.iter().flatten() {
            assert_eq!(recorded.history(), peer.frames[recorded.frame() as usize].history());
        }
    }
}

#[test]
fn when_both_restart_the_match_goes_on_from_the_longer_recording() {
    for unwritten in [[0, 0], [59, 0], [0, 59], [20, 40], [500, 500]] {
        for gap in [0, 30, 400, 4000] {
            let mut network = hockey(600, 1).with_faults("ping=100ms,loss=5%");
            network.run_for(5000);
            network.peers[1].is_alive = false;
            network.restart_from_disk(0, unwritten[0]);
            network.run_for(gap);
            network.restart_from_disk(1, unwritten[1]);
            assert_all_finish_whole(&mut network, 600);
        }
    }
}

#[test]
fn one_recording_is_enough() {
    let mut network = hockey(600, 1);
    network.run_for(5000);
    network.restart(0);
    network.restart_from_disk(1, 10);
    assert_all_finish_whole(&mut network, 600);
}

#[test]
fn a_returning_player_fetches_only_what_it_has_not_recorded() {
    let mut network = hockey(7300, 1);
    network.run_for(120_000);
    network.restart_from_disk(1, 30);
    let before = network.peers[0].bytes_sent;
    network.run_for(300);
    assert!(!network.peers[1].session.is_returning());
    assert!(network.peers[0].bytes_sent - before < 4000);
    assert_all_finish_whole(&mut network, 7300);
}

#[test]
fn what_does_not_play_of_a_recording_is_fetched() {
    let mut network = hockey(600, 1);
    network.run_for(5000);
    network.peers[1].frames.remove(100);
    network.restart_from_disk(1, 0);
    network.peers[1].disk.runs.clear();
    assert_all_finish_whole(&mut network, 600);
}

#[test]
fn a_restart_while_the_other_is_catching_up_from_a_snapshot_loses_no_frame() {
    for delay in (0..1600).step_by(200) {
        for restarts_again in [false, true] {
            let network = cards(json!({"frames": 2100}), &[0, 1], 1).with_faults("ping=300ms");
            let mut network = network.with(|config| config.starts_from_snapshot = true);
            network.run_for(30_000);
            network.restart_from_disk(1, 30);
            network.run_for(delay);
            network.restart_from_disk(0, 0);
            if restarts_again {
                network.restart_from_disk(1, 0);
            }
            assert_all_finish_whole(&mut network, 2100);
        }
    }
}

#[test]
fn the_last_frames_may_be_only_in_a_recording_that_starts_from_a_snapshot() {
    let network = cards(json!({"frames": 900}), &[0, 1], 1);
    let mut network = network.with(|config| config.starts_from_snapshot = true);
    network.run_for(10_000);
    let frames = std::mem::take(&mut network.peers[1].frames);
    network.peers[1].disk.runs = vec![frames[..200].to_vec(), frames[400..].to_vec()];
    network.restart_from_disk(0, 100);
    network.restart_from_disk(1, 0);
    assert_all_finish_whole(&mut network, 900);
}

#[test]
fn those_who_had_gone_before_everyone_restarted_are_not_waited_for() {
    let mut network = cards(json!({"frames": 600}), &[0, 1, 2, 3], 1);
    network.run_for(1000);
    network.peers[3].session.quit();
    network.peers[2].is_alive = false;
    network.run_for(8000);
    (0..2).for_each(|peer| network.restart_from_disk(peer, 20));
    network.run_for(500);
    network.peers.iter().take(2).for_each(|peer| assert!(!peer.session.is_returning()));
    assert_eq!(network.finish()[..2], [Some(Completed), Some(Completed)]);
}

#[test]
fn a_host_and_its_drop_in_who_both_restart_keep_the_hand_overs() {
    let network = cards(json!({"frames": 900}), &[0, 0], 1);
    let mut network = network.with_open_seats(&[(1, None)]);
    network.run_for(2000);
    network.drop_in(1, 1);
    network.run_for(3000);
    network.restart_from_disk(0, 0);
    network.drop_in(1, 2);
    network.run_for(1000);
    assert!(network.peers.iter().all(|peer| !peer.session.is_returning()));
    assert_all_finish_whole(&mut network, 900);
    assert_same_hand_overs(&network);
    let drop_ins: Vec<_> = network.peers[0].hand_overs.iter().map(|it| it.drop_in).collect();
    assert_eq!((drop_ins.first(), drop_ins.last()), (Some(&Some(1)), Some(&Some(2))));
}

#[test]
fn one_who_comes_back_to_nobody_has_the_score_that_it_recorded() {
    for has_snapshots in [false, true] {
        let network = cards(json!({"frames": 900}), &[0, 1], 1);
        let mut network = network.with(|config| config.starts_from_snapshot = has_snapshots);
        network.run_for(5000);
        let last = network.peers[0].last().clone();
        network.peers[1].is_alive = false;
        network.restart_from_disk(0, 0);
        assert_eq!(network.finish()[0], Some(Lost));
        assert_eq!(network.peers[0].last().history(), last.history());
    }
}
