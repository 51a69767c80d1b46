//! Sounds made of ringing partials and puffs of noise.

use std::f32::consts::TAU;

use bitstep_view::Sound;

/// One part of a sound, which starts suddenly and dies away.
pub struct Partial {
    wave: Wave,
    /// In seconds from the start of the sound.
    start: f32,
    strength: f32,
    /// The seconds in which it fades to a third.
    fade: f32,
}

enum Wave {
    Sine { hertz: f32 },
    Noise,
}

/// A pure tone that fades to a third in `fade` seconds.
pub fn tone(hertz: f32, strength: f32, fade: f32) -> Partial {
    Partial { wave: Wave::Sine { hertz }, start: 0.0, strength, fade }
}

/// A puff of noise that fades to a third in `fade` seconds.
pub fn noise(strength: f32, fade: f32) -> Partial {
    Partial { wave: Wave::Noise, start: 0.0, strength, fade }
}

impl Partial {
    /// The same, starting `seconds` into the sound.
    pub fn after(self, seconds: f32) -> Self {
        Self { start: seconds, ..self }
    }

    fn sample(&self, time: f32, noise: f32) -> f32 {
        let wave = match self.wave {
            Wave::Sine { hertz } => (TAU * hertz * (time - self.start)).sin(),
            Wave::Noise => noise,
        };
        wave * self.strength * ((self.start - time) / self.fade).exp()
    }
}

/// The sum of some partials, `seconds` long.
pub fn mix(seconds: f32, partials: &[Partial]) -> Sound {
    let mut rng = bitstep_core::Rng::new(1);
    Sound::new(seconds, |time| {
        let noise = rng.below(2001) as f32 / 1000.0 - 1.0;
        let started = partials.iter().filter(|partial| time >= partial.start);
        started.map(|partial| partial.sample(time, noise)).sum()
    })
}
