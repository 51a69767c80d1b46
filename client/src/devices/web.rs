//! Sound, gamepads, the keyboard's layout and the mouse's lock, through `web.js`.

use wasm_bindgen::prelude::*;

use crate::view::{Pad, Sound, Vec2, vec2};

#[wasm_bindgen(module = "/src/devices/web.js")]
extern "C" {
    fn play(samples: &[f32], rate: u32, gain: f32);
    /// For each pad: its number, its four axes, Start, and its other buttons.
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
