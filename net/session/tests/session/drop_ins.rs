//! The invariants of open seats, in any match.

use bitstep_session::HandOver;

use crate::network::{Network, Peer};

/// The hand-overs that lead to the frames up to `frame`.
fn hand_overs_before(peer: &Peer, frame: u32) -> Vec<HandOver> {
    peer.hand_overs.iter().copied().filter(|hand_over| hand_over.frame < frame).collect()
}

/// Every peer, in every incarnation, has the same hand-overs as far as it has frames, and no others.
pub fn assert_same_hand_overs(network: &Network) {
    let last_frame = |peer: &&Peer| peer.session.settled().frame().min(peer.counted_until);
    let longest = network.incarnations().max_by_key(last_frame).expect("a peer");
    assert!(longest.hand_overs.is_sorted_by_key(|hand_over| hand_over.frame));
    for peer in network.incarnations().filter(|peer| last_frame(peer) > 0) {
        assert_eq!(peer.hand_overs, hand_overs_before(longest, last_frame(&peer)));
    }
}

/// Each input of an open seat came from the player that the hand-overs name, and none is `None`.
pub fn assert_seats_played_by_their_holders(network: &Network) {
    let longest = network.incarnations().max_by_key(|peer| peer.frames.len()).expect("a peer");
    for open in &longest.config.open_seats {
        for [before, after] in longest.frames.array_windows() {
            let input =
                after.inputs()[usize::from(open.seat)].as_ref().expect("an open seat's input");
            let is_in_force =
                |change: &&HandOver| change.seat == open.seat && change.frame <= before.frame();
            let drop_in =
                longest.hand_overs.iter().rfind(is_in_force).and_then(|change| change.drop_in);
            let is_holder = |peer: &&Peer| match drop_in {
                Some(drop_in) => (peer.config.me, peer.config.incarnation) == (open.peer, drop_in),
                None => peer.config.me == 0,
            };
            let holders = network.incarnations().filter(is_holder);
            let mut given = holders.filter_map(|peer| peer.given.get(&(open.seat, before.frame())));
            assert!(
                !before.asks(open.seat) || given.any(|inputs| inputs.contains(input)),
                "{drop_in:?} did not play seat {} at frame {}",
                open.seat,
                before.frame()
            );
        }
    }
}
