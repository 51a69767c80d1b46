//! Sound, gamepads, the keyboard's layout and the mouse's lock, through `web.js`.

use wasm_bindgen::prelude::*;

use crate::view::{Pad, Sound, Vec2, vec2};

#[wasm_bindgen(module = "/src/devices/web.js")]
extern "C" {
    fn play(samples: &[f32], rate: u32, gain: f32);
    /// For each pad: right, down, and its five buttons.
    #[wasm_bindgen(js_name = readPads)]
    fn read_pads() -> Vec<f32>;
    /// A symbol for each of `keys::ROWS`, or a space where it is not known.
    #[wasm_bindgen(js_name = takeLayout)]
    pub fn take_layout() -> Option<String>;
    #[wasm_bindgen(js_name = farMouse)]
    fn far_mouse(is_steering: bool) -> Vec<f32>;
}

pub struct Speaker;

impl Speaker {
    pub fn new() -> Self {
        Self
    }

    pub fn play(&self, sound: Sound, gain: f32) {
        play(sound.samples(), Sound::RATE, gain);
    }
}

pub struct Pads;

impl Pads {
    pub fn new() -> Self {
        Self
    }

    pub fn read(&mut self) -> Vec<Pad> {
        let pad = |&[x, y, ref buttons @ ..]: &[f32; 7]| Pad {
            stick: vec2(x, y),
            buttons: buttons.map(|held| held > 0.5),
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
