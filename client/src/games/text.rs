//! Text that shrinks to fit its place.

use bitstep::view::{Align, Color, Painter, Vec2};

/// In pixels.
const LEAST_NAME_SIZE: f32 = 11.0;

/// Writes lines of text, with sizes in a view's own unit.
pub struct Pen<'a> {
    painter: &'a Painter,
    /// Pixels to a unit.
    unit: f32,
    align: Align,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, unit: f32, align: Align) -> Self {
        Self { painter, unit, align }
    }

    /// Writes at `size` units, or smaller or wrapped if the text would be wider than `width` pixels.
    pub fn write(&self, text: &str, at: Vec2, size: f32, width: f32, colour: Color) {
        self.painter.fitted_text(text, at, size * self.unit, width, self.align, colour);
    }

    /// The same for a player's name, which is cut short instead of wrapped.
    pub fn write_name(&self, name: &str, at: Vec2, size: f32, width: f32, colour: Color) {
        self.write(&self.shortened(name, width), at, size, width, colour);
    }

    pub fn shortened(&self, name: &str, width: f32) -> String {
        self.painter.shortened(name, LEAST_NAME_SIZE, width).into_owned()
    }
}
