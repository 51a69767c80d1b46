//! A panel over the middle of the window: a title, some lines, and a row of buttons.

use crate::view::{
    Align, Color, Controls, KeyCode, MouseButton, Outline, Painter, Rect, theme, vec2,
};

// In pixels, at the default size of the window.
const WIDTH: f32 = 640.0;
const PADDING: f32 = 24.0;
const TITLE_HEIGHT: f32 = 60.0;
const LINE_HEIGHT: f32 = 30.0;
const BUTTON_WIDTH: f32 = 180.0;
const BUTTON_HEIGHT: f32 = 46.0;
const DEFAULT_WINDOW_HEIGHT: f32 = 700.0;

pub struct Card<A> {
    title: String,
    lines: Vec<(String, Color)>,
    buttons: Vec<(&'static str, KeyCode, A)>,
}

impl<A> Card<A> {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), lines: Vec::new(), buttons: Vec::new() }
    }

    pub fn line(mut self, text: impl Into<String>, colour: Color) -> Self {
        self.lines.push((text.into(), colour));
        self
    }

    pub fn button(mut self, label: &'static str, key: KeyCode, action: A) -> Self {
        self.buttons.push((label, key, action));
        self
    }

    /// Draws the card, and gives the action of a button that was pressed.
    pub fn show(self, painter: &Painter, area: Rect, controls: &Controls) -> Option<A> {
        let scale = (area.h / DEFAULT_WINDOW_HEIGHT).clamp(0.6, 2.0);
        let (padding, lines) = (PADDING * scale, self.lines.len() as f32);
        let width = (WIDTH * scale).min(area.w - padding).max(3.0 * padding);
        let height = (TITLE_HEIGHT + LINE_HEIGHT * lines + BUTTON_HEIGHT + 2.6 * PADDING) * scale;
        let corner = area.center() - vec2(width, height) / 2.0;
        let panel = Outline::rounded(Rect::new(corner.x, corner.y, width, height), 16.0 * scale);
        painter.glow(&panel, 50.0 * scale, theme::BACKGROUND.with_alpha(0.7));
        painter.fill(&panel, theme::PANEL.with_alpha(0.97));
        painter.stroke(&panel, 1.0, theme::RIM);

        let (room, mut top) = (width - 2.0 * padding, corner.y + padding);
        let mut write = |text: &str, size: f32, height: f32, colour| {
            let at = vec2(area.center().x, top + height * scale * 0.45);
            let size = painter.size_to_fit(text, size * scale, room);
            painter.text(text, at, size, Align::Centre, colour);
            top += height * scale;
        };
        write(&self.title, 36.0, TITLE_HEIGHT, theme::TEXT);
        self.lines.iter().for_each(|(text, colour)| write(text, 18.0, LINE_HEIGHT, *colour));

        let (count, gap) = (self.buttons.len() as f32, padding / 2.0);
        let stride = (BUTTON_WIDTH * scale + gap).min((room + gap) / count);
        let left = area.center().x - (stride * count - gap) / 2.0;
        let first = Rect::new(left, top + 0.6 * padding, stride - gap, BUTTON_HEIGHT * scale);
        let mut pressed = None;
        for (index, (label, key, action)) in self.buttons.into_iter().enumerate() {
            let place = first.offset(vec2(stride * index as f32, 0.0));
            let is_main = index == 0 && count > 1.0;
            if button(painter, place, label, is_main, controls) || controls.was_pressed(key) {
                pressed = Some(action);
            }
        }
        pressed
    }
}

/// Draws a button, and says whether it was clicked.
fn button(painter: &Painter, place: Rect, label: &str, is_main: bool, controls: &Controls) -> bool {
    let colour = if is_main { Color::from_hex(0x1a73d9) } else { theme::RIM };
    let is_hovered = controls.pointer().is_some_and(|pointer| place.contains(pointer));
    let colour = theme::mix(colour, theme::TEXT, if is_hovered { 0.15 } else { 0.0 });
    painter.fill(&Outline::rounded(place, place.h / 5.0), colour);
    let size = painter.size_to_fit(label, place.h * 0.4, place.w * 0.9);
    painter.text(label, place.center(), size, Align::Centre, theme::TEXT);
    controls.click(MouseButton::Left).is_some_and(|click| place.contains(click))
}
