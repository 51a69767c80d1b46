//! Drawing into memory, for a picture that goes into a file.

use macroquad::camera::{Camera2D, set_camera, set_default_camera};
use macroquad::math::Rect;
use macroquad::texture::{RenderTarget, render_target};

use crate::painter::Painter;
use crate::theme;

pub struct Offscreen {
    target: RenderTarget,
    area: Rect,
}

impl Offscreen {
    /// Needs an open window.
    pub fn new([width, height]: [u16; 2]) -> Self {
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        Self { target: render_target(width.into(), height.into()), area }
    }

    /// Returns what `draw` paints in its area, as RGBA, row by row from the top.
    pub fn capture(&self, painter: &Painter, draw: impl FnOnce(Rect)) -> Vec<u8> {
        set_camera(&Camera2D {
            target: self.area.center(),
            zoom: 2.0 / self.area.size(),
            render_target: Some(self.target.clone()),
            ..Camera2D::default()
        });
        painter.is_offscreen.set(true);
        painter.block(self.area, theme::BACKGROUND);
        draw(self.area);
        painter.is_offscreen.set(false);
        // This also flushes the draw calls.
        set_default_camera();

        let mut pixels = self.target.texture.get_texture_data().bytes;
        // Blending lowers the alpha, which a screen ignores.
        pixels.chunks_exact_mut(4).for_each(|pixel| pixel[3] = u8::MAX);
        pixels
    }
}
