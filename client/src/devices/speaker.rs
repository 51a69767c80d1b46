//! Sound, where this build has it and the machine has a device; otherwise silence.

use std::sync::{Arc, Mutex, PoisonError};

use crate::view::Sound;

/// The sounds that are playing.
#[derive(Default)]
struct Mixer {
    voices: Vec<Voice>,
}

struct Voice {
    sound: Sound,
    gain: f32,
    /// In samples.
    played: usize,
}

pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Held only to keep it open.
    device: Option<Box<dyn std::any::Any>>,
}

impl Speaker {
    pub fn new() -> Self {
        let mixer = Arc::default();
        Self { device: open_device(Arc::clone(&mixer)), mixer }
    }

    pub fn play(&self, sound: Sound, gain: f32) {
        if self.device.is_some() {
            let mut mixer = self.mixer.lock().unwrap_or_else(PoisonError::into_inner);
            mixer.voices.push(Voice { sound, gain, played: 0 });
        }
    }
}

impl Mixer {
    /// Fills a buffer of left and right samples in turn.
    #[cfg_attr(not(has_sound), allow(dead_code, reason = "only a device calls it"))]
    fn fill(&mut self, buffer: &mut [f32]) {
        for pair in buffer.chunks_mut(2) {
            let mut sum = 0.0_f32;
            for voice in &mut self.voices {
                if let Some(sample) = voice.sound.samples().get(voice.played) {
                    sum += sample * voice.gain;
                }
                voice.played += 1;
            }
            pair.fill(sum.clamp(-1.0, 1.0));
        }
        self.voices.retain(|voice| voice.played < voice.sound.samples().len());
    }
}

#[cfg(has_sound)]
fn open_device(mixer: Arc<Mutex<Mixer>>) -> Option<Box<dyn std::any::Any>> {
    // ALSA would print a page of complaints where there is no device.
    #[cfg(target_os = "linux")]
    let _complaints = gag::Gag::stderr();
    let format = tinyaudio::OutputDeviceParameters {
        sample_rate: Sound::RATE as usize,
        channels_count: 2,
        // 12 ms, so that a hit is heard as it is seen.
        channel_sample_count: 512,
    };
    let fill =
        move |buffer: &mut [f32]| mixer.lock().unwrap_or_else(PoisonError::into_inner).fill(buffer);
    match tinyaudio::run_output_device(format, fill) {
        Ok(device) => Some(Box::new(device)),
        Err(error) => {
            tracing::debug!("no sound: {error}");
            None
        }
    }
}

#[cfg(not(has_sound))]
fn open_device(_: Arc<Mutex<Mixer>>) -> Option<Box<dyn std::any::Any>> {
    None
}

#[test]
fn sounds_add_up_in_both_channels_and_then_stop() {
    let voice = |samples: f32, gain| Voice {
        sound: Sound::new(samples / Sound::RATE as f32, |_| 0.5),
        gain,
        played: 0,
    };
    let mut mixer = Mixer { voices: vec![voice(1.5, 1.0), voice(2.5, 0.5)] };
    let mut buffer = [9.0; 6];
    mixer.fill(&mut buffer);
    assert_eq!((buffer, mixer.voices.len()), ([0.75, 0.75, 0.25, 0.25, 0.0, 0.0], 0));
}
