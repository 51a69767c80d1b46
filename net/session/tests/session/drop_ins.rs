//! The invariants of open seats, in any match.

use bitstep_session::HandOver;

use crate::network::{Network, Peer};

/// The hand-overs that lead to the frames up to `frame`.
fn hand_overs_before(peer: &Peer, frame: u32) -> Vec<HandOver> {
    peer.hand_overs.iter().copied().filter(|hand_over| hand_over.frame < frame).collect()
}

/// Every peer, in every incarnation, has the same hand-overs as far as it has frames, and no others.
pub fn assert_same_hand_overs(network: &Network) {
    let last_frame = |peer: &&Peer| peer.session.settled().frame();
    let longest = network.incarnations().max_by_key(last_frame).expect("a peer");
    assert!(longest.hand_overs.is_sorted_by_key(|hand_over| hand_over.frame));
    for peer in network.incarnations().filter(|peer| last_frame(peer) > 0) {
        assert_eq!(peer.hand_overs, hand_overs_before(longest, last_frame(&peer)));
    }
}

/// Each input of an open seat came from the player that the hand-overs name, unless that player was
/// late. None is `None`.
pub fn assert_seats_played_by_their_holders(network: &Network) {
    let longest = network.incarnations().max_by_key(|peer| peer.frames.len()).expect("a peer");
    for &seat in &longest.config.open_seats {
        let mut others_inputs = 0;
        for [before, after] in longest.frames.array_windows() {
            let input = after.inputs()[usize::from(seat)].as_ref().expect("an open seat's input");
            let is_in_force = |it: &&HandOver| it.seat == seat && it.frame <= before.frame();
            let drop_in = longest.hand_overs.iter().rfind(is_in_force).and_then(|it| it.drop_in);
            let is_holder = |peer: &&Peer| match drop_in {
                Some(number) => {
                    peer.config.me >= peer.config.peers && peer.config.incarnation == number
                }
                None => peer.config.me < peer.config.peers,
            };
            let holders = network.incarnations().filter(is_holder);
            let mut given = holders.filter_map(|peer| peer.given.get(&(seat, before.frame())));
            let is_holders = !before.asks(seat) || given.any(|inputs| inputs.contains(input));
            assert!(is_holders || drop_in.is_some(), "the AI did not play frame {}", after.frame());
            others_inputs += u32::from(!is_holders);
        }
        let late = |peer: &Peer| peer.session.late_inputs()[usize::from(seat)];
        assert!(others_inputs <= network.incarnations().map(late).sum::<u32>(), "seat {seat}");
    }
}
