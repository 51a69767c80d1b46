//! Sounds that a view makes and plays.

use std::sync::Arc;

/// A mono sound, computed or [from a file](Self::from_wav). A clone shares its samples.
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
    /// Samples per second.
    pub const RATE: u32 = 44_100;

    /// Computes a sound of this length. `wave` is called with each sample's time, and returns its value
    /// from -1 to 1.
    pub fn new(seconds: f32, wave: impl FnMut(f32) -> f32) -> Self {
        let rate = Self::RATE as f32;
        let sample_count = (seconds * rate) as u32;
        let times = (0..sample_count).map(|index| index as f32 / rate);
        Self::of_samples(times.map(wave))
    }

    pub(crate) fn of_samples(samples: impl Iterator<Item = f32>) -> Self {
        Self(samples.map(|sample| within(sample, -1.0, 1.0)).collect())
    }

    /// An id that only this sound's clones share, for as long as the sound exists.
    #[doc(hidden)]
    pub fn id(&self) -> usize {
        self.0.as_ptr().addr()
    }

    /// The sound's samples.
    pub fn samples(&self) -> &[f32] {
        &self.0
    }
}

/// A sound, and how it is played.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Voice {
    pub sound: Sound,
    pub loudness: f32,
    pub pan: f32,
}

/// A queue of sounds to start, stop and loop.
#[derive(Debug, Default)]
pub struct Sounds {
    #[doc(hidden)]
    pub started: Vec<Voice>,
    #[doc(hidden)]
    pub stopped: Vec<Sound>,
    /// The loops that should be playing, each with the number of earlier loops of the same sound.
    #[doc(hidden)]
    pub loops: Vec<(Voice, usize)>,
}

/// More at once would only be noise.
const MOST_AT_ONCE: usize = 8;

impl Sounds {
    /// Starts a sound, with a loudness from 0 to 1.
    pub fn play(&mut self, sound: &Sound, loudness: f32) {
        self.play_panned(sound, loudness, 0.0);
    }

    /// Like `play`, with a `pan` from -1 at the left to 1 at the right.
    pub fn play_panned(&mut self, sound: &Sound, loudness: f32, pan: f32) {
        if self.started.len() < MOST_AT_ONCE {
            self.started.push(Voice::new(sound, loudness, pan));
        }
    }

    /// Stops every playback of a sound that was started with `play` or `play_panned`.
    pub fn stop(&mut self, sound: &Sound) {
        self.started.retain(|voice| voice.sound.id() != sound.id());
        self.stopped.push(sound.clone());
    }

    /// Loops a sound for as long as each call of [`View::loops`](crate::View::loops) requests it. Its
    /// loudness and pan may change meanwhile.
    pub fn repeat(&mut self, sound: &Sound, loudness: f32, pan: f32) {
        let copies = self.loops.iter().filter(|(voice, _)| voice.sound.id() == sound.id()).count();
        if self.loops.len() < MOST_AT_ONCE {
            self.loops.push((Voice::new(sound, loudness, pan), copies));
        }
    }

    /// Removes and returns each sound that is queued to start, with its loudness.
    pub fn drain(&mut self) -> impl Iterator<Item = (Sound, f32)> {
        self.started.drain(..).map(|voice| (voice.sound, voice.loudness))
    }
}

impl Voice {
    fn new(sound: &Sound, loudness: f32, pan: f32) -> Self {
        Self {
            sound: sound.clone(),
            loudness: within(loudness, 0.0, 1.0),
            pan: within(pan, -1.0, 1.0),
        }
    }
}

/// Clamps a value, with 0 for NaN. A NaN would silence the whole mix, and makes a browser throw.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(least, most) }
}
