//! Sounds made of ringing partials and puffs of noise.

use std::f32::consts::TAU;

use bitstep::view::Sound;

/// When it starts, in seconds; its pitch in Hz, or 0 for noise; its strength; and the seconds in
/// which it fades to a third.
type Partial = (f32, f32, f32, f32);

pub fn ring(seconds: f32, partials: &[Partial]) -> Sound {
    let mut rng = bitstep_core::Rng::new(1);
    Sound::new(seconds, |time| {
        let noise = rng.below(2001) as f32 / 1000.0 - 1.0;
        let value = |&(start, pitch, strength, fade): &Partial| {
            let wave = if pitch == 0.0 { noise } else { (TAU * pitch * (time - start)).sin() };
            wave * strength * ((start - time) / fade).exp()
        };
        partials.iter().filter(|partial| time >= partial.0).map(value).sum()
    })
}
