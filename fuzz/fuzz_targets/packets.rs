//! Two or three sessions and a spectator, whose packets are edited on their way.
#![no_main]

use std::collections::VecDeque;
use std::time::Duration;

use arbitrary::Arbitrary;
use bitstep_core::Reply;
use bitstep_fuzz::{Edit, Match, edited, games};
use bitstep_session::{Session, SessionConfig, Spectator};

const TICK: Duration = Duration::from_millis(20);
const TICKS: u8 = 24;

#[derive(Arbitrary, Debug)]
struct Case {
    game: Match,
    has_third_peer: bool,
    /// The tick at which peer 1 starts again with no memory, if the match lasts so long.
    restart: u8,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let setup = case.game.setup(16);
    let start = games().find(&setup.game, setup.rules).unwrap().start(&setup).unwrap();
    let peers = 2 + u8::from(case.has_third_peer);
    let config = |me, life| {
        let mut config = SessionConfig::new(me, vec![0, 1]);
        (config.peers, config.life, config.rejoin_time) = (peers, life, TICK * 8);
        config
    };
    // Beside each session, its final frames played again.
    let peer = |me, life, now| {
        (Session::new(start.clone(), config(me, life), now).unwrap(), start.clone())
    };
    let mut sessions: Vec<_> = (0..peers).map(|me| peer(me, 0, Duration::ZERO)).collect();
    let mut spectator = Spectator::new(start.clone(), config(0, 0), Duration::ZERO);
    let (mut numbers, mut in_flight) = (0.., VecDeque::new());
    let mut edit = |packet| edited(packet, numbers.next().unwrap(), &case.edits);

    for tick in 0..TICKS {
        let now = TICK * tick.into();
        if tick == case.restart {
            sessions[1] = peer(1, 1, now);
        }
        for (me, (session, replayed)) in (0..).zip(&mut sessions) {
            session.update(now, |seat, state, _| Reply::Input(state.neutral_input(seat)));
            in_flight.extend(std::iter::from_fn(|| Some((me, session.poll_packet()?))));
            while let Some(frame) = session.poll_frame() {
                replayed.step(frame.inputs()).expect("inputs that were checked");
                assert_eq!(replayed.history(), frame.history(), "a final frame does not replay");
            }
        }
        for (from, (to, packet)) in in_flight.drain(..) {
            drop(sessions[usize::from(to)].0.handle_packet(from, &edit(packet), now));
        }
        spectator.update(now);
        if let Some((to, question)) = spectator.poll_packet()
            && let Ok(Some(answer)) = sessions[usize::from(to)].0.answer_spectator(&edit(question))
        {
            drop(spectator.handle_packet(to, &edit(answer), now));
        }
    }
});
