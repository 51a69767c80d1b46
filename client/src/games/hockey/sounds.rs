//! The four sounds, each a few ringing partials and a puff of noise.

use std::sync::LazyLock;

use bitstep::view::{Sound, Sounds};
use bitstep_games::hockey::Event;

use crate::games::ringing::ring;

/// A goal at this speed or more, in m/s, slams in.
const FAST_GOAL: f32 = 3.0;
/// An impact is at its loudest from this closing speed on, and unheard under the second.
const LOUDEST: f32 = 8.0;
const FAINTEST: f32 = 0.1;

static WALL: LazyLock<Sound> = LazyLock::new(|| {
    ring(
        0.14,
        &[
            (0.0, 310.0, 0.42, 0.022),
            (0.0, 740.0, 0.24, 0.012),
            (0.0, 1650.0, 0.1, 0.006),
            (0.0, 0.0, 0.2, 0.003),
        ],
    )
});
static MALLET: LazyLock<Sound> = LazyLock::new(|| {
    ring(
        0.11,
        &[
            (0.0, 520.0, 0.22, 0.018),
            (0.0, 1280.0, 0.3, 0.013),
            (0.0, 2930.0, 0.18, 0.007),
            (0.0, 0.0, 0.28, 0.002),
        ],
    )
});
/// The puck drops into the tray and rattles, and a soft chime follows.
static SLOW_GOAL: LazyLock<Sound> = LazyLock::new(|| {
    ring(
        0.9,
        &[
            (0.0, 190.0, 0.45, 0.03),
            (0.09, 240.0, 0.3, 0.02),
            (0.15, 270.0, 0.18, 0.015),
            (0.2, 523.3, 0.22, 0.12),
            (0.32, 659.3, 0.22, 0.11),
        ],
    )
});
/// It slams the back of the goal, and the chime climbs higher.
static FAST_GOAL_SOUND: LazyLock<Sound> = LazyLock::new(|| {
    let slam = [(0.0, 95.0, 0.4, 0.07), (0.0, 430.0, 0.22, 0.03), (0.0, 0.0, 0.3, 0.025)];
    ring(
        1.2,
        &[
            &slam[..],
            &[(0.12, 523.3, 0.24, 0.12), (0.22, 659.3, 0.24, 0.12), (0.32, 1046.5, 0.26, 0.16)],
        ]
        .concat(),
    )
});

pub fn play(event: &Event, sounds: &mut Sounds) {
    let (sound, speed, least) = match *event {
        Event::Wall { speed } => (&WALL, speed.to_f32(), 0.0),
        Event::Hit { speed, .. } => (&MALLET, speed.to_f32(), 0.1),
        Event::Goal { speed, .. } if speed.to_f32() < FAST_GOAL => {
            (&SLOW_GOAL, speed.to_f32().max(FAINTEST), 0.5)
        }
        Event::Goal { speed, .. } => (&FAST_GOAL_SOUND, speed.to_f32(), 0.5),
        _ => return,
    };
    if speed >= FAINTEST {
        sounds.play(sound, least + (1.0 - least) * (speed / LOUDEST).powf(0.7));
    }
}

#[cfg(test)]
mod tests {
    use bitstep_core::Fixed;

    use super::*;

    fn played(event: Event) -> (Sound, f32) {
        let mut sounds = Sounds::default();
        play(&event, &mut sounds);
        sounds.drain().next().unwrap()
    }

    #[test]
    fn there_are_four_sounds_and_none_clips_or_ends_on_a_click() {
        let [slow, fast] = [1, 6].map(Fixed::int);
        let goals = [slow, fast].map(|speed| Event::Goal { scorer: 0, speed });
        let events =
            [Event::Wall { speed: fast }, Event::Hit { seat: 0, speed: fast }, goals[0], goals[1]];
        let sounds = events.map(|event| played(event).0.samples().to_vec());
        for (index, samples) in sounds.iter().enumerate() {
            let peak = |part: &[f32]| part.iter().fold(0.0_f32, |most, it| most.max(it.abs()));
            assert!(
                (0.3..1.0).contains(&peak(samples))
                    && peak(&samples[samples.len() - 200..]) < 0.005
            );
            assert!(!sounds[..index].contains(samples));
        }
    }

    #[test]
    fn a_harder_hit_is_louder() {
        let loudness =
            [1, 3, 8].map(|speed| played(Event::Hit { seat: 0, speed: Fixed::int(speed) }).1);
        assert!(loudness[0] < loudness[1] && loudness[1] < loudness[2], "{loudness:?}");
    }
}
