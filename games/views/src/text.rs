//! Text that shrinks to fit its place.

use bitstep_view::{Action, Align, Color, Hints, Outline, Painter, Rect, Vec2, theme};

/// In pixels.
const LEAST_NAME_SIZE: f32 = 11.0;

/// Writes lines of text, with sizes in a view's own unit.
pub struct Pen<'a> {
    painter: &'a Painter,
    /// Pixels per unit.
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

    /// The same for a player's name, which is truncated instead of wrapped.
    pub fn write_name(&self, name: &str, at: Vec2, size: f32, width: f32, colour: Color) {
        self.write(&self.shortened(name, width), at, size, width, colour);
    }

    pub fn shortened(&self, name: &str, width: f32) -> String {
        self.painter.shortened(name, LEAST_NAME_SIZE, width).into_owned()
    }
}

/// The name of the key or button that is bound to an action, for help text.
pub fn input_name(hints: &Hints, action: Action) -> String {
    hints.action(action, 0).unwrap_or_else(|| format!("“{}” in Settings", action.name()))
}

/// The names of the second set of movement keys, as in `W, A, S and D`.
pub fn letter_keys(hints: &Hints) -> String {
    hints.action(Action::MOVE, 1).unwrap_or_default()
}

/// The name of the steering control on the device in use, as in `the arrows`.
pub fn steering(hints: &Hints) -> String {
    input_name(hints, Action::MOVE)
}

/// Such as `4:05`.
pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A few lines on a dark plate, over the game.
pub fn draw_notice(painter: &Painter, text: &str, place: Rect, size: f32, colour: Color) {
    let plate = Outline::rounded(place, 0.5 * size);
    painter.fill(&plate, theme::BACKGROUND.with_alpha(0.88));
    painter.stroke(&plate, 1.0, theme::RIM);
    painter.wrapped_text(text, place.center(), size, place.w - size, Align::Centre, colour);
}
