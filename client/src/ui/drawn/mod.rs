//! Cards as a window draws them.

mod qr;
mod rows;
mod text;

use macroquad::miniquad::window::clipboard_get;

use self::rows::GAP;
use self::text::wrap;
use super::card::{Card, Pressed};
use super::context::Ui;
use super::field::Field;
use crate::view::{Align, KeyCode, Outline, Rect, theme, vec2};

// In the window's units.
const WIDTH: f32 = 460.0;
const PADDING: f32 = 22.0;
const TITLE_HEIGHT: f32 = 54.0;

/// A card that is too high for the window shrinks in these steps, until its unit is below the least.
const SHRINK_FACTOR: f32 = 0.92;
const LEAST_UNIT: f32 = 0.3;

pub fn show<'a, A>(card: &'a Card<A>, ui: &mut Ui) -> Option<Pressed<'a, A>> {
    let (panel, unit) = fit(card, ui);
    draw_panel(ui, panel, unit);
    let padding = PADDING * unit;
    let mut place = Rect::new(
        panel.x + padding,
        panel.y + padding,
        panel.w - 2.0 * padding,
        TITLE_HEIGHT * unit,
    );
    ui.label(&card.title, Rect { h: 0.8 * place.h, ..place }, 32.0 * unit, theme::TEXT);

    let mut clicked = None;
    for (index, row) in card.rows.iter().enumerate() {
        place = Rect { y: place.bottom(), h: row.height(ui, place.w, unit), ..place };
        let without_gap = Rect { h: place.h - row.gap() * unit, ..place };
        let focused_column =
            ui.memory.focus.filter(|focus| focus.row == index).map(|focus| focus.column);
        if let Some(button) = row.show(ui, without_gap, unit, focused_column) {
            clicked = Some(button);
        }
    }
    Some(Pressed { button: clicked?, at: ui.controls.tap.map(|(start, ..)| start) })
}

/// In a window, only `follow_keys` moves the focus.
pub fn with_focus<T>(ui: &mut Ui, follow_keys: impl FnOnce(&mut Ui) -> T) -> T {
    follow_keys(ui)
}

pub fn edit(field: &mut Field, ui: &Ui) {
    field.add(&ui.controls.events.text);
    for _ in 0..ui.controls.times_typed(KeyCode::Backspace) {
        field.text.pop();
    }
    if ui.controls.events.wants_paste {
        field.add(&clipboard_get().unwrap_or_default());
    }
}

/// Shows a line at the top of the window.
pub fn show_toast(ui: &mut Ui, text: &str) {
    let painter = ui.painter;
    let size = 16.0 * ui.unit();
    let lines = wrap(text, |line| painter.width(line, size) < ui.window.w - 4.0 * size);
    let widest = lines.iter().map(|line| painter.width(line, size)).fold(0.0, f32::max);
    let width = widest + 2.0 * size;
    let place = Rect::new(
        ui.window.center().x - width / 2.0,
        size / 2.0,
        width,
        (1.4 * lines.len() as f32 + 1.0) * size,
    );
    painter.fill(&Outline::rounded(place, size / 2.0), theme::RIM);
    for (index, line) in lines.into_iter().enumerate() {
        let at = vec2(place.center().x, place.y + (1.2 + 1.4 * index as f32) * size);
        painter.text(line, at, size, Align::Centre, theme::WARNING);
    }
}

/// The panel, and the largest unit at which it fits the window.
fn fit<A>(card: &Card<A>, ui: &Ui) -> (Rect, f32) {
    let width = (WIDTH * ui.unit()).min(ui.window.w - 2.0 * GAP).max(4.0 * PADDING);
    let mut unit = ui.unit();
    loop {
        let row_width = width - 2.0 * PADDING * unit;
        let rows_height: f32 = card.rows.iter().map(|row| row.height(ui, row_width, unit)).sum();
        let height = rows_height + (TITLE_HEIGHT + 2.0 * PADDING - GAP) * unit;
        if height <= ui.window.h - GAP || unit < LEAST_UNIT {
            let corner = ui.window.center() - vec2(width, height) / 2.0;
            return (Rect::new(corner.x, corner.y, width, height), unit);
        }
        unit *= SHRINK_FACTOR;
    }
}

/// Dims the window, and draws the empty panel over it.
fn draw_panel(ui: &Ui, panel: Rect, unit: f32) {
    let outline = Outline::rounded(panel, 16.0 * unit);
    ui.painter.block(ui.window, theme::BACKGROUND.with_alpha(0.45));
    ui.painter.glow(&outline, 40.0 * unit, theme::BACKGROUND.with_alpha(0.6));
    ui.painter.fill(&outline, theme::PANEL.with_alpha(0.98));
    ui.painter.stroke(&outline, 1.0, theme::RIM);
}
