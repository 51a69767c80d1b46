//! Text in any script, as the browser draws it.

use wasm_bindgen::prelude::*;

use crate::font::{BASELINE, Bitmap, LINE_BOX, font};

#[wasm_bindgen(module = "/src/system_fonts/web.js")]
extern "C" {
    #[wasm_bindgen(js_name = addFont)]
    fn add_font(bytes: &[u8]);
    fn measure(text: &str, size: f32) -> f32;
    fn draw(
        text: &str,
        size: f32,
        colour: &[u8],
        width: u16,
        height: u16,
        baseline: f32,
    ) -> Vec<u8>;
}

/// Makes the built-in font available to the page's HTML.
pub fn add_own_font() {
    add_font(font());
}

pub struct SystemFonts;

impl SystemFonts {
    pub fn new() -> Self {
        Self
    }

    /// The text's width. It and `size` are in pixels.
    pub fn width(&mut self, text: &str, size: f32) -> f32 {
        measure(text, size)
    }

    pub fn draw(&mut self, text: &str, size: f32, colour: [u8; 3]) -> Bitmap {
        let width = (measure(text, size).ceil() as u16).saturating_add(2);
        let height = (size * LINE_BOX).ceil() as u16;
        let pixels = draw(text, size, &colour, width, height, (size * BASELINE).round());
        Bitmap { width, height, pixels }
    }
}
