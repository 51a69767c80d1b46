//! Sound, gamepads, the keyboard's layout and pointer lock, through `web.js`.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use crate::view::{Pad, Sound, Sounds, Vec2, Voice, vec2};

#[wasm_bindgen(module = "/src/devices/web.js")]
extern "C" {
    fn play(id: usize, samples: &[f32], rate: u32, gain: f32, pan: f32);
    fn stop(id: usize);
    fn repeat(id: usize, copy: usize, samples: &[f32], rate: u32, gain: f32, pan: f32);
    #[wasm_bindgen(js_name = endOtherLoops)]
    fn end_other_loops();
    /// For each pad: its number, its four axes, Start, and its other buttons.
    #[wasm_bindgen(js_name = readPads)]
    fn read_pads() -> Vec<f32>;
    /// A symbol for each of `keys::ROWS`, or a space where it is not known.
    #[wasm_bindgen(js_name = takeLayout)]
    pub fn take_layout() -> Option<String>;
    #[wasm_bindgen(js_name = farMouse)]
    fn far_mouse(is_steering: bool) -> Vec<f32>;
    /// In seconds.
    #[wasm_bindgen(js_name = pointerAge)]
    fn pointer_age_seconds() -> f64;
}

pub fn pointer_age() -> Option<Duration> {
    Duration::try_from_secs_f64(pointer_age_seconds()).ok()
}

pub struct Speaker;

impl Speaker {
    pub fn new() -> Self {
        Self
    }

    /// Call this on each drawn frame. A loop that is not in `sounds` stops.
    pub fn play(&self, sounds: Sounds, volume: f32) {
        for sound in sounds.stopped {
            stop(sound.id());
        }
        for Voice { sound, loudness, pan } in sounds.started {
            play(sound.id(), sound.samples(), Sound::RATE, loudness * volume, pan);
        }
        for (Voice { sound, loudness, pan }, copy) in sounds.loops {
            repeat(sound.id(), copy, sound.samples(), Sound::RATE, loudness * volume, pan);
        }
        end_other_loops();
    }
}

pub struct Pads;

impl Pads {
    pub fn new() -> Self {
        Self
    }

    pub fn read(&mut self) -> Vec<Pad> {
        let pad = |&[id, x, y, right_x, right_y, start, buttons @ ..]: &[f32; 21]| Pad {
            id: Some(id as usize),
            buttons,
            is_start_held: start > 0.5,
            sticks: [vec2(x, y), vec2(right_x, right_y)],
        };
        read_pads().as_chunks().0.iter().map(pad).collect()
    }
}

pub struct FarMouse;

impl FarMouse {
    pub fn new() -> Self {
        Self
    }

    pub fn read(&mut self, is_steering: bool) -> Option<Vec2> {
        far_mouse(is_steering).first_chunk().copied().map(Vec2::from)
    }
}
