//! Two or three sessions and a spectator, whose packets are edited on their way.
#![no_main]

use std::collections::VecDeque;
use std::time::Duration;

use arbitrary::Arbitrary;
use bitstep_core::{Reply, Simulation};
use bitstep_fuzz::{Edit, Match, edited, games};
use bitstep_session::{Authority, DropIn, Session, SessionConfig, Spectator};

const TICK: Duration = Duration::from_millis(20);
const TICKS: u8 = 24;
/// This many ticks without edits make a match long enough for snapshots.
const LEAD_IN: u8 = 110;

#[derive(Arbitrary, Debug)]
struct Case {
    game: Match,
    has_third_peer: bool,
    /// With a referee, peer 0 restarts too, and the last machine may be a drop-in player.
    referee: Option<Refereed>,
    starts_from_snapshots: bool,
    /// The tick at which peer 1 restarts with no recording, if the match lasts that long.
    restart: u8,
    edits: Vec<Edit>,
}

#[derive(Arbitrary, Debug)]
struct Refereed {
    restart: u8,
    has_drop_in: bool,
}

struct Peer {
    session: Session,
    /// A second simulation, which replays the session's final frames.
    replayed: Simulation,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let lead_in = if case.starts_from_snapshots { LEAD_IN } else { 0 };
    let setup = case.game.setup(16 + u32::from(lead_in) * 6 / 5);
    let start = games().find(&setup.game, setup.rules).unwrap().start(&setup).unwrap();
    let peer_count: u8 = if case.has_third_peer { 3 } else { 2 };
    let config = |me, incarnation| {
        let mut config = SessionConfig::new(me, vec![0, 1]);
        config.peers = peer_count;
        if let Some(Refereed { has_drop_in, .. }) = case.referee {
            config.authority = Authority::Referee;
            if has_drop_in {
                (config.owners[1], config.open_seats, config.peers) = (0, vec![1], peer_count - 1);
            }
        }
        config.incarnation = incarnation;
        config.starts_from_snapshot = case.starts_from_snapshots;
        config.rejoin_time = TICK * if case.referee.is_some() { 100 } else { 8 };
        config
    };
    let new_peer = |me, incarnation, now| Peer {
        session: Session::new(start.clone(), config(me, incarnation), now).unwrap(),
        replayed: start.clone(),
    };
    let mut peers: Vec<_> = (0..peer_count).map(|me| new_peer(me, 0, Duration::ZERO)).collect();
    let mut spectator = Spectator::new(start.clone(), config(0, 0), Duration::ZERO);
    let mut in_flight = VecDeque::new();
    let mut numbers = 0..;

    for tick in 0..lead_in + TICKS * if case.referee.is_some() { 4 } else { 1 } {
        let now = TICK * tick.into();
        let mut edit = |packet| match tick < lead_in {
            true => packet,
            false => edited(packet, numbers.next().unwrap(), &case.edits),
        };
        if tick <= lead_in {
            spectator = Spectator::new(start.clone(), config(0, 0), now);
        }
        if tick.checked_sub(lead_in) == Some(case.restart) {
            peers[1] = new_peer(1, 1, now);
        }
        if case.referee.as_ref().is_some_and(|it| tick.checked_sub(lead_in) == Some(it.restart)) {
            peers[0] = new_peer(0, 1, now);
        }
        for (me, Peer { session, replayed }) in (0..).zip(&mut peers) {
            session.seat_drop_ins(vec![DropIn::new(1, 1, peer_count - 1)]);
            session.update(now, |seat, state, _| Reply::Input(state.neutral_input(seat)));
            while let Some((to, packet)) = session.poll_packet() {
                in_flight.push_back((me, to, packet));
            }
            while session.poll_live_frame().is_some() {}
            while let Some(frame) = session.poll_frame() {
                replayed.step(frame.inputs()).expect("inputs that were checked");
                assert_eq!(replayed.history(), frame.history(), "a final frame does not replay");
            }
        }
        for (from, to, packet) in in_flight.drain(..).filter(|(_, to, _)| *to < peer_count) {
            drop(peers[usize::from(to)].session.handle_packet(from, &edit(packet), now));
        }
        spectator.update(now);
        if let Some((to, question)) = spectator.poll_packet()
            && let Ok(Some(answer)) =
                peers[usize::from(to)].session.answer_spectator(&edit(question))
        {
            drop(spectator.handle_packet(to, &edit(answer), now));
        }
    }
});
