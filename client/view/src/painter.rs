//! Draws outlines, images and text in the window.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::ops::RangeInclusive;

use macroquad::camera::{Camera2D, set_camera, set_default_camera};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use macroquad::window::{screen_dpi_scale, screen_height};

use crate::font::font;
use crate::image::{Image, Sprite, Textures};
use crate::other_scripts::OtherScripts;
use crate::outline::Outline;
use crate::wrap::{Paragraph, wrap};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2};

/// The height of the font's capitals, as a fraction of its size.
const CAPITAL_HEIGHT: f32 = 0.727;
/// Each text size is rasterized and cached, so sizes are quantised, or resizing a window would make hundreds.
const SIZES_AN_OCTAVE: f32 = 8.0;
/// In pixels. No text is drawn smaller, whatever size is asked for.
const LEAST_TEXT: f32 = 11.0;
/// A word of up to this many bytes, such as a time, overflows and is not broken.
const UNBROKEN_WORD: usize = 6;
const LARGEST_TEXT: f32 = 256.0;

/// Draws shapes and text with smooth edges, at any size and display scale.
///
/// Edges fade over one pixel, so they need no multisampling. Text is never smaller than 11 pixels.
///
/// ```
/// use bitstep::view::{Align, Outline, Painter, Vec2, theme};
///
/// fn draw_piece(painter: &Painter, centre: Vec2) {
///     painter.fill(&Outline::circle(centre, 20.0), theme::seat(0));
///     painter.text("1", centre, 16.0, Align::Centre, theme::TEXT);
/// }
/// ```
pub struct Painter {
    font: Font,
    /// Used to check which characters the font has.
    face: ttf_parser::Face<'static>,
    /// Created on first use.
    other_scripts: OnceCell<RefCell<OtherScripts>>,
    textures: RefCell<Textures>,
    opacity: Cell<f32>,
    /// An offscreen picture has one pixel per logical pixel, whatever the display's scale.
    pub(crate) is_offscreen: Cell<bool>,
}

/// A panic could leave only the cache of drawn lines inconsistent.
impl std::panic::UnwindSafe for Painter {}

/// Which part of a text is placed at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

impl Painter {
    #[doc(hidden)]
    pub fn new() -> Self {
        let file = font();
        let font = load_ttf_font_from_bytes(file).expect("the font has been checked");
        let face = ttf_parser::Face::parse(file, 0).expect("the font has been checked");
        Self {
            font,
            face,
            other_scripts: OnceCell::new(),
            textures: RefCell::default(),
            opacity: Cell::new(1.0),
            is_offscreen: Cell::new(false),
        }
    }

    /// Multiplies the opacity of all that `draw` paints by `opacity`, from 0 to 1.
    pub fn faint(&self, opacity: f32, draw: impl FnOnce()) {
        let before = self.opacity.replace(self.opacity.get() * opacity.clamp(0.0, 1.0));
        draw();
        self.opacity.set(before);
    }

    /// Clips all that `draw` paints to an area.
    #[doc(hidden)]
    pub fn within(&self, area: Rect, draw: impl FnOnce()) {
        let pixels = |length: f32| (length * screen_dpi_scale()).round() as i32;
        let from_bottom = screen_height() - area.bottom();
        let viewport = Some((pixels(area.x), pixels(from_bottom), pixels(area.w), pixels(area.h)));
        set_camera(&Camera2D {
            target: area.center(),
            zoom: 2.0 / area.size(),
            viewport,
            ..Camera2D::default()
        });
        draw();
        set_default_camera();
    }

    /// Fills a rectangle, with hard edges, so that neighbours leave no seam.
    #[doc(hidden)]
    pub fn block(&self, Rect { x, y, w, h }: Rect, colour: Color) {
        macroquad::shapes::draw_rectangle(x, y, w, h, self.faded(colour));
    }

    /// Fills a convex shape.
    pub fn fill(&self, outline: &Outline, colour: Color) {
        self.shade(outline, colour, colour);
    }

    /// Fills a convex shape, from one colour in the middle to another at the edge.
    pub fn shade(&self, outline: &Outline, middle: Color, edge: Color) {
        let half = self.half_pixel();
        self.draw_bands(outline, &[(-half, edge), (half, edge.with_alpha(0.0))], Some(middle));
    }

    /// Draws a line along an outline.
    pub fn stroke(&self, outline: &Outline, width: f32, colour: Color) {
        let half = self.half_pixel();
        // A line thinner than a pixel is drawn paler instead.
        let solid = colour.with_alpha(colour.a * (width / 2.0 / half).min(1.0));
        let clear = colour.with_alpha(0.0);
        let core = (width / 2.0 - half).max(0.0);
        let rim = core + 2.0 * half;
        self.draw_bands(
            outline,
            &[(-rim, clear), (-core, solid), (core, solid), (rim, clear)],
            None,
        );
    }

    /// Draws a light or a shadow that fades over `reach`: outward, or inward if that is negative.
    pub fn glow(&self, outline: &Outline, reach: f32, colour: Color) {
        let fading =
            |share: f32| (reach * share, colour.with_alpha(colour.a * (1.0 - share).powi(2)));
        self.draw_bands(outline, &[0.0, 0.3, 0.6, 1.0].map(fading), None);
    }

    /// Draws an image. Images from the same file are fastest when drawn one after another.
    pub fn image(&self, image: &Image, sprite: Sprite) {
        self.textures.borrow_mut().draw(image, sprite.tinted(self.faded(sprite.tint)));
    }

    /// Writes one line, in any script, with the middle of its capitals at the height of `at`.
    pub fn text(&self, text: &str, at: Vec2, size: f32, align: Align, colour: Color) {
        let font_size = font_size(size);
        let start = match align {
            Align::Left => at.x,
            Align::Centre => at.x - self.width(text, size) / 2.0,
            Align::Right => at.x - self.width(text, size),
        };
        let baseline = at.y + f32::from(font_size) * CAPITAL_HEIGHT / 2.0;
        if let Some(mut other_scripts) = self.other_scripts_for(text) {
            let start = Vec2::new(start, baseline).round();
            return other_scripts.draw(text, start, font_size.into(), self.faded(colour));
        }
        let params = TextParams {
            font: Some(&self.font),
            font_size,
            color: self.faded(colour),
            ..Default::default()
        };
        draw_text_ex(text, start.round(), baseline.round(), params);
    }

    /// How wide a line of text is.
    pub fn width(&self, text: &str, size: f32) -> f32 {
        match self.other_scripts_for(text) {
            Some(mut other_scripts) => other_scripts.width(text, font_size(size).into()),
            None => measure_text(text, Some(&self.font), font_size(size), 1.0).width,
        }
    }

    /// The text, or its start and an ellipsis if it is wider than `width`.
    pub fn shortened<'a>(&self, text: &'a str, size: f32, width: f32) -> Cow<'a, str> {
        if self.width(text, size) <= width {
            return text.into();
        }
        let cut_at = |end: usize| format!("{}…", text[..end].trim_end());
        let ends: Vec<usize> = text.char_indices().map(|(start, _)| start).collect();
        let fitting = ends.partition_point(|end| self.width(&cut_at(*end), size) <= width);
        cut_at(ends.get(fitting.saturating_sub(1)).copied().unwrap_or(0)).into()
    }

    /// Returns `size`, reduced if needed to fit the text in `width`. At the smallest size it may still
    /// not fit.
    pub fn size_to_fit(&self, text: &str, size: f32, width: f32) -> f32 {
        let drawn = f32::from(font_size(size));
        size.min(drawn * width / self.width(text, size).max(1.0)).max(LEAST_TEXT)
    }

    /// As [`text`](Self::text), but no wider than `width`: first smaller, and then on more lines.
    pub fn fitted_text(
        &self,
        text: &str,
        at: Vec2,
        size: f32,
        width: f32,
        align: Align,
        colour: Color,
    ) {
        self.paragraph(&self.fit(text, LEAST_TEXT..=size, width), at, align, colour);
    }

    /// As [`text`](Self::text), but on as many lines as it needs to be no wider than `width`.
    pub fn wrapped_text(
        &self,
        text: &str,
        at: Vec2,
        size: f32,
        width: f32,
        align: Align,
        colour: Color,
    ) {
        self.paragraph(&self.fit(text, size..=size, width), at, align, colour);
    }

    /// Fits the text at the largest of `sizes` that works, or else wraps it at the smallest.
    #[doc(hidden)]
    pub fn fit<'a>(&self, text: &'a str, sizes: RangeInclusive<f32>, width: f32) -> Paragraph<'a> {
        let fitting = text.lines().map(|line| self.size_to_fit(line, *sizes.end(), width));
        let size = fitting.fold(*sizes.end(), f32::min).max(*sizes.start()).max(LEAST_TEXT);
        // Widths are not quite in proportion to sizes.
        let slack = 0.25 * size;
        let is_short_word = |line: &str| line.len() <= UNBROKEN_WORD && !line.contains(' ');
        let fits = |line: &str| is_short_word(line) || self.width(line, size) <= width + slack;
        Paragraph { lines: wrap(text, fits), size }
    }

    /// Draws a paragraph, centred vertically on `at`.
    #[doc(hidden)]
    pub fn paragraph(&self, paragraph: &Paragraph, at: Vec2, align: Align, colour: Color) {
        let top = at.y - paragraph.height() / 2.0;
        for (index, line) in paragraph.lines.iter().enumerate() {
            let middle = top + (index as f32 + 0.5) * paragraph.line_height();
            self.text(line, Vec2::new(at.x, middle), paragraph.size, align, colour);
        }
    }

    /// Half a physical pixel, in logical ones.
    fn half_pixel(&self) -> f32 {
        if self.is_offscreen.get() { 0.5 } else { 0.5 / screen_dpi_scale() }
    }

    /// `None` if our own font has every letter of the text.
    fn other_scripts_for(&self, text: &str) -> Option<RefMut<'_, OtherScripts>> {
        let is_ours = |letter: char| letter.is_ascii() || self.face.glyph_index(letter).is_some();
        if text.chars().all(is_ours) {
            return None;
        }
        Some(self.other_scripts.get_or_init(|| RefCell::new(OtherScripts::new())).borrow_mut())
    }

    fn faded(&self, colour: Color) -> Color {
        colour.with_alpha(colour.a * self.opacity.get())
    }

    /// Joins copies of an outline, each grown by its own distance and in its own colour. With a
    /// `middle` colour, the first copy is filled too.
    fn draw_bands(&self, outline: &Outline, copies: &[(f32, Color)], middle: Option<Color>) {
        let vertex = |at: Vec2, colour| Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, self.faded(colour));
        let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        for &(point, outward) in &outline.points {
            for &(distance, colour) in copies {
                mesh.vertices.push(vertex(point + outward * distance, colour));
            }
        }

        // Each point has a vertex for each copy, in a row. The centre's vertex comes after them all.
        let point_count = outline.points.len() as u16;
        let copy_count = copies.len() as u16;
        let side_count =
            if outline.is_closed { point_count } else { point_count.saturating_sub(1) };
        for side in 0..side_count {
            let from = side * copy_count;
            let to = (side + 1) % point_count * copy_count;
            for band in 0..copy_count - 1 {
                let start = from + band;
                let end = to + band;
                // Two triangles fill the space between this copy of the side and the next.
                mesh.indices.extend([start, end, start + 1, end, end + 1, start + 1]);
            }
            if middle.is_some() {
                mesh.indices.extend([from, to, point_count * copy_count]);
            }
        }
        if let Some(colour) = middle {
            let sum: Vec2 = outline.points.iter().map(|(point, _)| *point).sum();
            mesh.vertices.push(vertex(sum / f32::from(point_count), colour));
        }
        draw_mesh(&mesh);
    }
}

/// Rounds a size down to one of [`SIZES_AN_OCTAVE`] steps between each size and its double.
fn font_size(size: f32) -> u16 {
    let octaves = size.clamp(1.0, LARGEST_TEXT).log2();
    ((octaves * SIZES_AN_OCTAVE).floor() / SIZES_AN_OCTAVE).exp2().round().max(LEAST_TEXT) as u16
}

#[test]
fn no_text_is_drawn_under_the_least_size() {
    for tenths in -10..3000 {
        assert!(font_size(tenths as f32 / 10.0) >= 11);
    }
    assert_eq!(font_size(f32::NAN), 11);
}
