//! Lines with characters that the built-in font lacks. Each line is shaped and drawn whole with the
//! system's fonts, and cached as a texture.

use std::collections::HashMap;

use macroquad::color::{Color, WHITE};
use macroquad::math::{Vec2, vec2};
use macroquad::texture::{DrawTextureParams, Texture2D, draw_texture_ex};
use macroquad::window::screen_dpi_scale;

use crate::font::BASELINE;
use crate::system_fonts::SystemFonts;

/// The cache is cleared when it has more lines than this.
const KEPT_LINES: usize = 256;
/// Widths are measured once, at this size in pixels.
const MEASURED_SIZE: f32 = 64.0;

pub struct OtherScripts {
    fonts: SystemFonts,
    widths: HashMap<String, f32>,
    /// Keyed by text, size in physical pixels, and colour. Tinting would not work, as an emoji has its
    /// own colours.
    textures: HashMap<(String, u16, [u8; 3]), Texture2D>,
}

impl OtherScripts {
    pub fn new() -> Self {
        Self { fonts: SystemFonts::new(), widths: HashMap::new(), textures: HashMap::new() }
    }

    pub fn width(&mut self, text: &str, size: f32) -> f32 {
        if self.widths.len() > 8 * KEPT_LINES {
            self.widths.clear();
        }
        let measure = || self.fonts.width(text, MEASURED_SIZE);
        *self.widths.entry(text.to_owned()).or_insert_with(measure) * size / MEASURED_SIZE
    }

    /// `start` is the left end of the text's baseline.
    pub fn draw(&mut self, text: &str, start: Vec2, size: f32, colour: Color) {
        if self.textures.len() > KEPT_LINES {
            self.textures.clear();
        }
        let scale = screen_dpi_scale();
        let pixels = (size * scale).round().max(1.0);
        let [red, green, blue, _]: [u8; 4] = colour.into();
        let key = (text.to_owned(), pixels as u16, [red, green, blue]);
        let texture = self.textures.entry(key).or_insert_with(|| {
            let bitmap = self.fonts.draw(text, pixels, [red, green, blue]);
            Texture2D::from_rgba8(bitmap.width, bitmap.height, &bitmap.pixels)
        });
        let corner = start - vec2(0.0, (pixels * BASELINE).round() / scale);
        let params =
            DrawTextureParams { dest_size: Some(texture.size() / scale), ..Default::default() };
        draw_texture_ex(texture, corner.x, corner.y, WHITE.with_alpha(colour.a), params);
    }
}
