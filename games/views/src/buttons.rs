//! Buttons that a view draws itself, large enough for a finger, and each with its key.

use bitstep_view::{
    Action, Align, Controls, Hints, LEAST_TARGET, MouseButton, Outline, Painter, Rect, Vec2, theme,
};

/// The widest that a button gets, in the view's units.
const WIDEST: f32 = 190.0;
/// The undrawn margin on each side of a button, in the view's units. It still accepts taps.
const INSET: f32 = 2.5;

/// `A` is what it does.
pub struct BarButton<A> {
    pub label: String,
    pub action: A,
    /// The key or pad action that also presses the button.
    pub shortcut: Option<Action>,
    pub place: Rect,
}

impl<A> BarButton<A> {
    pub fn new(label: impl Into<String>, action: A, shortcut: impl Into<Option<Action>>) -> Self {
        Self { label: label.into(), action, shortcut: shortcut.into(), place: Rect::default() }
    }

    pub fn shape(&self, unit: f32) -> Outline {
        Outline::rounded(inset(self.place, unit), 7.0 * unit)
    }

    pub fn draw(&self, painter: &Painter, hints: &Hints, unit: f32) {
        painter.fill(&self.shape(unit), theme::RIM);
        let middle = self.place.center();
        let room = 0.9 * self.place.w;
        let write = |text: &str, below: f32, size: f32, colour| {
            let at = middle + Vec2::Y * below * self.place.h;
            painter.fitted_text(text, at, size * unit, room, Align::Centre, colour);
        };
        match self.shortcut.and_then(|shortcut| hints.action(shortcut, 0)) {
            Some(key) => {
                write(&self.label, -0.16, 15.0, theme::TEXT);
                write(&key, 0.22, 12.0, theme::QUIET);
            }
            None => write(&self.label, 0.0, 17.0, theme::TEXT),
        }
    }
}

/// The part of a button's place that is drawn.
pub fn inset(place: Rect, unit: f32) -> Rect {
    let inset = INSET * unit;
    Rect::new(place.x + inset, place.y + inset, place.w - 2.0 * inset, place.h - 2.0 * inset)
}

/// The height of a row, in pixels.
pub fn row_height(unit: f32) -> f32 {
    (48.0 * unit).max(LEAST_TARGET + 4.0)
}

/// Puts them side by side in the middle of a row.
pub fn lay_out<A>(buttons: &mut [BarButton<A>], row: Rect, unit: f32) {
    let count = buttons.len() as f32;
    let width = (row.w / count).min(WIDEST * unit);
    for (column, button) in buttons.iter_mut().enumerate() {
        let x = row.center().x + width * (column as f32 - count / 2.0);
        button.place = Rect { x, w: width, ..row };
    }
}

/// The action of the one that has been clicked, or whose key has been pressed.
pub fn pressed<A: Copy>(buttons: &[BarButton<A>], controls: &Controls) -> Option<A> {
    let click = controls.click(MouseButton::Left);
    let is_pressed = |button: &&BarButton<A>| {
        click.is_some_and(|at| button.place.contains(at))
            || button.shortcut.is_some_and(|shortcut| controls.anyone().was_pressed(shortcut))
    };
    buttons.iter().find(is_pressed).map(|button| button.action)
}
