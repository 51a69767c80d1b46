//! The size of a replay, per minute of play between two people.

use bitstep_core::{Fixed, PackedInput, Rng, Vec2};
use bitstep_games::hockey::Input;
use bitstep_replays::{Ending, Header, Reason, Recorder};

/// A simulated hand that never rests: strokes of 0.1 to 0.4 s to anywhere in its half, with a
/// tremor.
struct Hand {
    rng: Rng,
    end: i32,
    from: Vec2,
    to: Vec2,
    frame: i32,
    frames: i32,
}

impl Hand {
    fn new(end: i32) -> Self {
        let (from, to) = Default::default();
        Self { rng: Rng::new(end as u64), end, from, to, frame: 0, frames: 0 }
    }

    fn millimetres(&mut self, least: i64, most: i64) -> Fixed {
        self.rng.between(Fixed::ratio(least, 1000), Fixed::ratio(most, 1000))
    }

    fn next(&mut self) -> PackedInput {
        if self.frame == self.frames {
            let to = Vec2::new(self.millimetres(-470, 470), self.millimetres(50, 920) * self.end);
            (self.from, self.to, self.frame) = (self.to, to, 0);
            self.frames = 6 + self.rng.below(19) as i32;
        }
        self.frame += 1;
        let share = Fixed::int(self.frame) / self.frames;
        let eased = share * share * (Fixed::int(3) - share * 2);
        let tremor = Vec2::new(self.millimetres(-3, 3), self.millimetres(-3, 3));
        PackedInput::new(&Input::toward(self.from + (self.to - self.from) * eased + tremor))
    }
}

#[test]
fn two_restless_people_take_under_30_kb_a_minute() {
    const MINUTES: usize = 5;
    let rules = bitstep_games::hockey::rules();
    let setup = rules.setup(&serde_json::json!({"goals_to_win": 1000}), 1).unwrap();
    let mut game = rules.start(&setup).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &Header::new(setup), &game).unwrap();
    let mut hands = [-1, 1].map(Hand::new);
    for _ in 0..MINUTES * 3600 {
        game.step(&hands.each_mut().map(|hand| Some(hand.next()))).unwrap();
        recorder.record(&game).unwrap();
    }
    let a_minute = recorder.finish(&Ending::new(Reason::FrameLimit)).unwrap().len() / MINUTES;
    println!("{a_minute} bytes a minute");
    assert!(a_minute <= 30_000);
}
