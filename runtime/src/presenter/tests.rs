//! A presenter of real games, fed by real sessions over a slow network.

use bitstep_core::{PackedInput, Reply};
use bitstep_games::hockey::{self, Hockey};
use bitstep_games::tanks::{self, Tanks};
use bitstep_session::{Session, SessionConfig};
use serde_json::json;

use super::*;

/// Plays two peers for a while, with 50 ms each way, and presents what peer 0 sees.
fn present<G: Game>(
    start: &Simulation,
    time: Duration,
    mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    mut on_cue: impl FnMut(Cue<G>),
) {
    let owners: Vec<u8> = (0..start.seats()).map(|seat| seat % 2).collect();
    let mut peers = [0, 1].map(|me| {
        Session::new(start.clone(), SessionConfig::new(me, owners.clone()), Duration::ZERO).unwrap()
    });
    let mut wire = VecDeque::new();
    let mut presenter = Presenter::default();
    for now in (0..time.as_millis() as u64).step_by(5).map(Duration::from_millis) {
        for peer in &mut peers {
            peer.update(now, &mut ask);
            while let Some((to, packet)) = peer.poll_packet() {
                wire.push_back((now + Duration::from_millis(50), to, packet));
            }
        }
        while let Some((_, to, packet)) = wire.pop_front_if(|(arrival, ..)| now >= *arrival) {
            peers[usize::from(to)].handle_packet(1 - to, &packet, now).unwrap();
        }
        let settled = std::iter::from_fn(|| peers[0].poll_frame()).collect();
        let session = &peers[0];
        let frames = Frames {
            run: 1,
            settled,
            current: session.current(),
            due: now,
            session: Some(session),
        };
        presenter.follow(Some(frames), &mut on_cue);
    }
}

#[test]
fn at_100_ms_of_ping_each_hit_is_heard_about_once() {
    let rules = hockey::rules();
    let start = rules.start(&rules.setup(&json!({"goals_to_win": 99}), 3).unwrap()).unwrap();
    let mut players = [0, 1].map(|seat| rules.ai(Some("classic"), seat, 3).unwrap());
    let is_hit = |event: &hockey::Event| matches!(event, hockey::Event::Hit { .. });
    let [mut heard, mut hits, mut corrections] = [0; 3];
    let mut final_frames = 0;
    let ask = |seat: u8, state: &Simulation, due| players[usize::from(seat)].input(state, due);
    present::<Hockey>(&start, Duration::from_secs(60), ask, |cue| match cue {
        Cue::Event { event, .. } => heard += usize::from(is_hit(event)),
        Cue::Settled { state, events, .. } => {
            final_frames += 1;
            assert_eq!(state.frame, final_frames, "final frames come once each, in order");
            hits += events.iter().filter(|event| is_hit(event)).count();
        }
        Cue::Corrected { drawn, corrected } => {
            assert_eq!(drawn.frame, corrected.frame);
            corrections += 1;
        }
        Cue::Restarted { .. } => {}
    });
    assert!(hits > 30 && corrections > 500, "too little happened: {hits}, {corrections}");
    // A wrongly guessed hit has already made its sound.
    assert!((hits..=hits + hits / 5).contains(&heard), "{heard} sounds for {hits} hits");
}

#[test]
fn a_rollback_that_brings_anothers_earlier_shot_shows_each_shot_once() {
    let rules = tanks::rules();
    let start = rules.start(&rules.setup(&json!({}), 1).unwrap()).unwrap();
    let fire: PackedInput = start.read_input(&json!({"tanks": [{"fire": "regular"}]})).unwrap();
    // Our shot is shown at once. Theirs is fired a frame earlier, but arrives later.
    let ask = |seat, state: &Simulation, _| match (seat, state.frame()) {
        (0, 100) | (1, 99) => Reply::Input(fire.clone()),
        _ => Reply::Input(state.neutral_input(seat)),
    };
    let mut shown = Vec::new();
    let mut settled = Vec::new();
    present::<Tanks>(&start, Duration::from_secs(3), ask, |cue| match cue {
        Cue::Event { event, .. } => shown.push(*event),
        Cue::Settled { events, .. } => settled.extend_from_slice(events),
        _ => {}
    });
    let shots = |events: Vec<tanks::Event>| -> Vec<_> {
        events.into_iter().filter(|event| matches!(event, tanks::Event::Shot(_))).collect()
    };
    let [theirs, ours] = shots(settled)[..] else { panic!("two shots were ordered") };
    assert_eq!(shots(shown), [ours, theirs]);
}
