//! Sound, where this build has it and the machine has a device; otherwise silence.

use std::sync::{Arc, Mutex, PoisonError};

use super::mixer::Mixer;
use crate::view::Sounds;

pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Held only to keep the audio device open.
    device: Option<Box<dyn std::any::Any>>,
}

impl Speaker {
    pub fn new() -> Self {
        let mixer = Arc::default();
        Self { device: open_device(Arc::clone(&mixer)), mixer }
    }

    /// Call this on each drawn frame. A loop that is not in `sounds` stops.
    pub fn play(&self, sounds: Sounds, volume: f32) {
        if self.device.is_some() {
            self.mixer.lock().unwrap_or_else(PoisonError::into_inner).follow(sounds, volume);
        }
    }
}

#[cfg(has_sound)]
fn open_device(mixer: Arc<Mutex<Mixer>>) -> Option<Box<dyn std::any::Any>> {
    // ALSA would print a page of errors if there is no device.
    #[cfg(target_os = "linux")]
    let _complaints = gag::Gag::stderr();
    let format = tinyaudio::OutputDeviceParameters {
        sample_rate: crate::view::Sound::RATE as usize,
        channels_count: 2,
        // 512 samples are 12 ms, so a hit is heard as it is seen. Windows needs 35 ms: one buffer is
        // filled while the other plays, and DirectSound reads up to 30 ms ahead.
        channel_sample_count: if cfg!(windows) { 1536 } else { 512 },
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
