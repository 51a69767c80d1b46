//! A film of real hockey, fed by a real session over a bad network.

use bitstep_core::Player;
use bitstep_games::hockey::{self, Event, Hockey, Input, State};
use bitstep_net::{Session, SessionConfig};

use super::*;
use crate::view::{Controls, Painter, Scene, Sound, View};

/// Makes a sound for each hit, and counts what it is told.
#[derive(Default)]
struct Ear {
    final_hits: usize,
    final_frames: u32,
    corrections: usize,
}

impl View<Hockey> for Ear {
    fn draw(&mut self, _: &Scene<Hockey>, _: &Painter) {}

    fn input(&mut self, _: &Hockey, _: &State, _: u8, _: &Controls) -> Option<Input> {
        None
    }

    fn notice(&mut self, event: &Event, _: &State, sounds: &mut Sounds) {
        if matches!(event, Event::Hit { .. }) {
            sounds.play(&Sound::new(0.0, |_| 0.0), 1.0);
        }
    }

    fn settle(&mut self, state: &State, events: &[Event], _: &mut Sounds) {
        self.final_frames += 1;
        assert_eq!(state.frame, self.final_frames, "final frames come once each, in order");
        self.final_hits += events.iter().filter(|it| matches!(it, Event::Hit { .. })).count();
    }

    fn correct(&mut self, drawn: &State, corrected: &State) {
        assert_eq!(drawn.frame, corrected.frame);
        self.corrections += 1;
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        vec![("", [self.final_hits, self.corrections].map(|it| it.to_string()).into())]
    }
}

#[test]
fn at_100_ms_of_ping_each_hit_is_heard_about_once() {
    let rules = hockey::rules();
    let start =
        rules.start(&rules.setup(&serde_json::json!({"goals_to_win": 99}), 3).unwrap()).unwrap();
    let mut players: [Box<dyn Player>; 2] =
        [0, 1].map(|seat| rules.ai(Some("classic"), seat, 3).unwrap());
    let session = |me| {
        Session::new(start.clone(), SessionConfig::new(me, vec![0, 1]), Duration::ZERO).unwrap()
    };
    let (mut peers, mut wire) = ([session(0), session(1)], VecDeque::new());
    let mut film = Film::new(&ViewKind::new(|_| Ear::default()), &start);
    let (mut sounds, mut heard) = (Sounds::default(), 0);

    for now in (0..60_000).step_by(5).map(Duration::from_millis) {
        for (me, peer) in peers.iter_mut().enumerate() {
            peer.update(now, |_, state, due| players[me].input(state, due));
            wire.extend(std::iter::from_fn(|| peer.poll_packet()).map(|sent| (now, sent)));
        }
        while let Some((_, (to, packet))) =
            wire.pop_front_if(|(at, _)| now >= *at + Duration::from_millis(50))
        {
            peers[usize::from(to)].handle_packet(1 - to, &packet, now).unwrap();
        }
        let finals: Vec<_> = std::iter::from_fn(|| peers[0].poll_frame()).collect();
        film.follow(finals, peers[0].current(), |frame| peers[0].recent(frame), &mut sounds);
        heard += sounds.drain().count();
    }
    let counts: Vec<usize> =
        film.view.statistics()[0].1.iter().map(|it| it.parse().unwrap()).collect();
    let (hits, corrections) = (counts[0], counts[1]);
    assert!(hits > 30 && corrections > 500, "too little happened: {counts:?}");
    // A guessed hit that never was cannot be unheard.
    assert!((hits..=hits + hits / 5).contains(&heard), "{heard} sounds for {hits} hits");
}
