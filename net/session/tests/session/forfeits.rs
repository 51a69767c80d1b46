//! Disconnecting is a forfeit, if a witness can say who disconnected.

use bitstep_session::Outcome::{self, Completed, Lost};
use serde_json::json;

use crate::network::{Network, cards, hockey};

fn witnessed(mut network: Network) -> Network {
    network.off_server = Some(Vec::new());
    network.run_for(3000);
    network
}

fn outcomes(network: &mut Network) -> Vec<Outcome> {
    network.finish().into_iter().flatten().collect()
}

#[test]
fn one_who_pulls_the_plug_loses() {
    for (loser, delay) in [(0, 0), (1, 0), (0, 330), (1, 710)] {
        let mut network = witnessed(hockey(6000, 1));
        network.run_for(delay);
        network.peers[loser].is_alive = false;
        assert_eq!(outcomes(&mut network), [Completed]);
        let winner = &network.peers[1 - loser];
        assert_eq!(winner.last().standing().winner(), Some(1 - loser as u8));
        assert_eq!(winner.session.departures()[0].cause, bitstep_session::Leaving::Lost);
    }
}

#[test]
fn of_two_halves_only_one_that_the_witness_alone_hears_plays_on() {
    for (off_server, expected) in [
        (vec![2, 3], [Completed, Completed, Lost, Lost]),
        (vec![0, 1], [Lost, Lost, Completed, Completed]),
        (vec![], [Lost, Lost, Lost, Lost]),
        (vec![3], [Lost, Lost, Lost, Lost]),
        (vec![0, 1, 2, 3], [Lost, Lost, Lost, Lost]),
    ] {
        let mut network = witnessed(cards(json!({"frames": 600}), &[0, 1, 2, 3], 1));
        network.split_off(&[0, 1]);
        network.off_server = Some(off_server);
        assert_eq!(outcomes(&mut network), expected);
    }
}

#[test]
fn a_majority_that_has_lost_the_witness_is_the_only_side_that_plays_on() {
    let mut network = witnessed(cards(json!({"frames": 600}), &[0, 1, 2], 1));
    network.split_off(&[0]);
    network.off_server = Some(vec![1, 2]);
    assert_eq!(outcomes(&mut network), [Lost, Completed, Completed]);
}

#[test]
fn the_last_of_three_wins_when_the_others_drop_out_in_turn() {
    let mut network = witnessed(cards(json!({"frames": 900}), &[0, 1, 2], 1));
    network.peers[0].is_alive = false;
    network.run_for(9000);
    network.peers[1].is_alive = false;
    assert_eq!(outcomes(&mut network), [Completed]);
}

#[test]
fn one_who_has_forfeited_cannot_win_after_the_winner_has_gone_home() {
    for restarts in [false, true] {
        let mut network = witnessed(hockey(6000, 1));
        network.peers[1].is_alive = false;
        assert_eq!(outcomes(&mut network), [Completed]);
        network.peers[0].is_alive = false;
        network.peers[1].is_alive = true;
        if restarts {
            network.restart_from_disk(1, 0);
        }
        assert_eq!(outcomes(&mut network), [Completed, Lost]);
    }
}

#[test]
fn one_who_was_out_of_touch_with_the_witness_itself_claims_nothing() {
    let mut network = witnessed(hockey(6000, 1));
    network.peers[1].is_alive = false;
    network.off_server = Some(vec![0]);
    network.run_for(3000);
    network.off_server = Some(Vec::new());
    assert_eq!(outcomes(&mut network), [Lost]);
}
