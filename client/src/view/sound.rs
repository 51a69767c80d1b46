//! Sounds that a view makes and plays.

use std::sync::Arc;

/// A short sound in one channel.
///
/// ```
/// use bitstep::view::{Sound, Sounds};
///
/// let beep = Sound::new(0.1, |time| (std::f32::consts::TAU * 440.0 * time).sin());
/// Sounds::default().play(&beep, 0.5);
/// ```
#[derive(Clone, Debug)]
pub struct Sound(Arc<[f32]>);

impl Sound {
    /// Samples a second.
    pub const RATE: u32 = 44_100;

    /// A sound so many seconds long. `wave` gives its value, from -1 to 1, at each time in turn.
    pub fn new(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Self {
        let rate = Self::RATE as f32;
        let sample_count = (seconds * rate) as u32;
        let times = (0..sample_count).map(|index| index as f32 / rate);
        Self(times.map(|time| wave(time).clamp(-1.0, 1.0)).collect())
    }

    /// Its samples.
    pub fn samples(&self) -> &[f32] {
        &self.0
    }
}

/// The sounds that are about to start.
#[derive(Debug, Default)]
pub struct Sounds(Vec<(Sound, f32)>);

/// More at once would only be noise.
const MOST_AT_ONCE: usize = 8;

impl Sounds {
    /// Starts a sound, with a loudness from 0 to 1.
    pub fn play(&mut self, sound: &Sound, loudness: f32) {
        if self.0.len() < MOST_AT_ONCE {
            self.0.push((sound.clone(), loudness.clamp(0.0, 1.0)));
        }
    }

    /// Takes out each sound, with its loudness.
    pub fn drain(&mut self) -> impl Iterator<Item = (Sound, f32)> {
        self.0.drain(..)
    }
}
