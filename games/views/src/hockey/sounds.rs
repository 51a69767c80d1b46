//! The four sounds, each a few ringing partials and a puff of noise.

use std::sync::LazyLock;

use bitstep_games::hockey::Event;
use bitstep_view::{Sound, Sounds};

use crate::synth::{mix, noise, tone};

/// A goal at this speed or more, in m/s, plays the louder sound.
const FAST_GOAL_SPEED: f32 = 3.0;
/// An impact is at its loudest from this closing speed on, in m/s.
const LOUDEST_SPEED: f32 = 8.0;
/// A slower impact makes no sound.
const FAINTEST_SPEED: f32 = 0.1;

static WALL: LazyLock<Sound> = LazyLock::new(|| {
    mix(
        0.14,
        &[
            tone(310.0, 0.42, 0.022),
            tone(740.0, 0.24, 0.012),
            tone(1650.0, 0.1, 0.006),
            noise(0.2, 0.003),
        ],
    )
});
static MALLET: LazyLock<Sound> = LazyLock::new(|| {
    mix(
        0.11,
        &[
            tone(520.0, 0.22, 0.018),
            tone(1280.0, 0.3, 0.013),
            tone(2930.0, 0.18, 0.007),
            noise(0.28, 0.002),
        ],
    )
});
/// The puck drops into the tray and rattles, and a soft chime follows.
static SLOW_GOAL: LazyLock<Sound> = LazyLock::new(|| {
    mix(
        0.9,
        &[
            tone(190.0, 0.45, 0.03),
            tone(240.0, 0.3, 0.02).after(0.09),
            tone(270.0, 0.18, 0.015).after(0.15),
            tone(523.3, 0.22, 0.12).after(0.2),
            tone(659.3, 0.22, 0.11).after(0.32),
        ],
    )
});
/// The puck slams the back of the goal, and the chime climbs higher.
static FAST_GOAL: LazyLock<Sound> = LazyLock::new(|| {
    mix(
        1.2,
        &[
            tone(95.0, 0.4, 0.07),
            tone(430.0, 0.22, 0.03),
            noise(0.3, 0.025),
            tone(523.3, 0.24, 0.12).after(0.12),
            tone(659.3, 0.24, 0.12).after(0.22),
            tone(1046.5, 0.26, 0.16).after(0.32),
        ],
    )
});

pub fn play(event: &Event, sounds: &mut Sounds) {
    let (sound, speed, least_loudness) = match *event {
        Event::Wall { speed } => (&WALL, speed.to_f32(), 0.0),
        Event::Hit { speed, .. } => (&MALLET, speed.to_f32(), 0.1),
        Event::Goal { speed, .. } if speed.to_f32() < FAST_GOAL_SPEED => {
            (&SLOW_GOAL, speed.to_f32().max(FAINTEST_SPEED), 0.5)
        }
        Event::Goal { speed, .. } => (&FAST_GOAL, speed.to_f32(), 0.5),
        _ => return,
    };
    if speed >= FAINTEST_SPEED {
        let force = (speed / LOUDEST_SPEED).powf(0.7);
        sounds.play(sound, least_loudness + (1.0 - least_loudness) * force);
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
            let peak =
                |part: &[f32]| part.iter().fold(0.0_f32, |most, sample| most.max(sample.abs()));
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
