//! Text in any script, from the fonts that the system has.

use cosmic_text::{
    Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap,
};

use crate::font::{BASELINE, Bitmap, LINE_BOX, font};

pub struct SystemFonts {
    fonts: FontSystem,
    glyphs: SwashCache,
}

impl SystemFonts {
    /// This reads the system's list of fonts, which takes a moment.
    pub fn new() -> Self {
        let mut fonts = FontSystem::new();
        // The library needs at least one font, and a system may have none.
        fonts.db_mut().load_font_data(font().to_vec());
        Self { fonts, glyphs: SwashCache::new() }
    }

    /// The text's width. It and `size` are in pixels.
    pub fn width(&mut self, text: &str, size: f32) -> f32 {
        self.shape(text, size).layout_runs().map(|run| run.line_w).fold(0.0, f32::max)
    }

    /// A letter that no font has is drawn as a box.
    pub fn draw(&mut self, text: &str, size: f32, [red, green, blue]: [u8; 3]) -> Bitmap {
        let width = (self.width(text, size).ceil() as u16).saturating_add(2);
        let height = (size * LINE_BOX).ceil() as u16;
        let mut pixels = [red, green, blue, 0].repeat(usize::from(width) * usize::from(height));
        let mut paint = |x: i32, y: i32, colour: Color| {
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                let pixel = &mut pixels[4 * (y * i32::from(width) + x) as usize..][..4];
                if colour.a() > pixel[3] {
                    pixel.copy_from_slice(&colour.as_rgba());
                }
            }
        };
        let colour = Color::rgb(red, green, blue);
        let baseline = (size * BASELINE).round();
        let shaped = self.shape(text, size);
        for glyph in shaped.layout_runs().take(1).flat_map(|run| run.glyphs) {
            let placed = glyph.physical((0.0, baseline), 1.0);
            let mut is_drawn = text[glyph.start..glyph.end].trim().is_empty();
            if glyph.glyph_id != 0 {
                self.glyphs.with_pixels(
                    &mut self.fonts,
                    placed.cache_key,
                    colour,
                    |x, y, shade| {
                        is_drawn = true;
                        paint(placed.x + x, placed.y + y, shade);
                    },
                );
            }
            if !is_drawn && glyph.w > 0.0 {
                for (x, y) in box_outline(glyph.w, size) {
                    paint(placed.x + x, placed.y - y, colour);
                }
            }
        }
        Bitmap { width, height, pixels }
    }

    fn shape(&mut self, text: &str, size: f32) -> Buffer {
        let mut buffer = Buffer::new(&mut self.fonts, Metrics::new(size, size * LINE_BOX));
        let mut line = buffer.borrow_with(&mut self.fonts);
        line.set_wrap(Wrap::None);
        let style = Attrs::new().family(Family::SansSerif).weight(Weight::NORMAL);
        line.set_text(text, &style, Shaping::Advanced, None);
        line.shape_until_scroll(false);
        buffer
    }
}

/// The pixels of a missing glyph's box, measured right and up from the glyph's origin.
fn box_outline(advance: f32, size: f32) -> impl Iterator<Item = (i32, i32)> {
    let right = (0.85 * advance) as i32;
    let top = (0.75 * size) as i32;
    let inside = (1..=right).flat_map(move |x| (1..=top).map(move |y| (x, y)));
    inside.filter(move |&(x, y)| x == 1 || x == right || y == 1 || y == top)
}

#[test]
fn every_script_leaves_ink_whatever_fonts_there_are() {
    let mut fonts = SystemFonts::new();
    for text in ["小明", "さくら", "민수", "سارة", "🚀", "\u{10ffff}"] {
        let bitmap = fonts.draw(text, 20.0, [255; 3]);
        let inked = bitmap.pixels.chunks(4).filter(|pixel| pixel[3] > 100).count();
        assert!(inked > 20, "{text} has {inked} pixels");
    }
}
