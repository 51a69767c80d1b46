//! Cards as a window draws them.

mod qr;
mod rows;

use self::rows::GAP;
use super::card::{Card, Pressed, Style};
use super::context::Ui;
use super::field::Field;
use crate::look::look;
use crate::view::{Align, KeyCode, Outline, Paragraph, Rect, vec2};

// In the window's units.
const WIDTH: f32 = 460.0;
const PADDING: f32 = 22.0;
const TITLE_HEIGHT: f32 = 54.0;
const WHEEL_STEP: f32 = 60.0;

/// A card that is too tall for the window shrinks by this factor, down to the smallest text size. Past
/// that it scrolls.
const SHRINK_FACTOR: f32 = 0.92;
const LEAST_UNIT: f32 = 0.65;

/// The sizes of a card's parts, in pixels.
struct Layout<'a> {
    unit: f32,
    width: f32,
    title: Paragraph<'a>,
    /// From the top of the panel: where each row starts, and where the last ends.
    row_tops: Vec<f32>,
    height: f32,
}

pub fn show<'a, A>(card: &'a Card<A>, ui: &mut Ui) -> Option<Pressed<'a, A>> {
    let layout = fit(card, ui);
    let Layout { unit, width, height, .. } = layout;
    let room = room_for(card, ui);
    let panel = Rect::new(room.center().x - width / 2.0, top_of(&layout, room, ui), width, height);
    draw_panel(ui, card.style, panel, unit);
    let padding = PADDING * unit;
    let title_middle = panel.y + (padding + layout.row_tops[0]) / 2.0 - 5.0 * unit;
    ui.painter.paragraph(
        &layout.title,
        vec2(panel.center().x, title_middle),
        Align::Centre,
        match card.style {
            Style::Won => look().warning,
            Style::Lost => look().quiet,
            Style::Plain | Style::Docked(_) => look().text,
        },
    );

    let mut clicked = None;
    for (index, (row, tops)) in card.rows.iter().zip(layout.row_tops.windows(2)).enumerate() {
        let row_height = tops[1] - tops[0] - row.gap() * unit;
        let place =
            Rect::new(panel.x + padding, panel.y + tops[0], width - 2.0 * padding, row_height);
        let focused_column =
            ui.memory.focus.filter(|focus| focus.row == index).map(|focus| focus.column);
        if let Some(button) = row.show(ui, place, unit, focused_column) {
            clicked = Some(button);
        }
    }
    let tap = ui.tap_on(panel)?;
    Some(Pressed { button: clicked?, at: Some(tap.start), began: tap.began })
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
        field.add(&crate::platform::paste().unwrap_or_default());
    }
}

/// Shows a line at the top of the window.
pub fn show_toast(ui: &mut Ui, text: &str) {
    let painter = ui.painter;
    let size = 16.0 * ui.unit();
    let text = painter.fit(text, size..=size, ui.window.w - 4.0 * size);
    let widest = text.lines.iter().map(|line| painter.width(line, size)).fold(0.0, f32::max);
    let width = widest + 2.0 * size;
    let place =
        Rect::new(ui.window.center().x - width / 2.0, size / 2.0, width, text.height() + size);
    painter.fill(&Outline::rounded(place, size / 2.0), look().rim);
    painter.paragraph(&text, place.center(), Align::Centre, look().warning);
}

fn room_for<A>(card: &Card<A>, ui: &Ui) -> Rect {
    if let Style::Docked(place) = card.style { place } else { ui.window }
}

/// Lays the card out at the largest scale that fits the window, or else at the smallest.
fn fit<'a, A>(card: &'a Card<A>, ui: &Ui) -> Layout<'a> {
    let mut layout = lay_out(card, ui, ui.unit());
    while layout.height > room_for(card, ui).h - GAP && layout.unit > LEAST_UNIT {
        layout = lay_out(card, ui, (layout.unit * SHRINK_FACTOR).max(LEAST_UNIT));
    }
    layout
}

fn lay_out<'a, A>(card: &'a Card<A>, ui: &Ui, unit: f32) -> Layout<'a> {
    let width = (WIDTH * ui.unit()).min(room_for(card, ui).w - 2.0 * GAP).max(4.0 * PADDING);
    let row_width = width - 2.0 * PADDING * unit;
    let title = ui.painter.fit(&card.title, 21.0 * unit..=32.0 * unit, row_width);
    let mut bottom = PADDING * unit + (TITLE_HEIGHT * unit).max(title.height() + GAP * unit);
    let mut row_tops = vec![bottom];
    for row in &card.rows {
        bottom += row.height(ui, row_width, unit);
        row_tops.push(bottom);
    }
    Layout { unit, width, title, row_tops, height: bottom + (PADDING - GAP) * unit }
}

/// The y of the panel's top. A panel that does not fit scrolls with the wheel and the keyboard focus.
fn top_of(layout: &Layout, place: Rect, ui: &mut Ui) -> f32 {
    let room = place.h - GAP;
    let Some(card) = ui.memory.card.as_mut().filter(|_| layout.height > room) else {
        return place.center().y - layout.height / 2.0;
    };
    card.scroll -= ui.controls.wheel() * WHEEL_STEP;
    if !ui.controls.events.keys.is_empty()
        && let Some(focus) = ui.memory.focus
        && let Some(row_top) = layout.row_tops.get(focus.row)
    {
        card.scroll = row_top - room / 2.0;
    }
    card.scroll = card.scroll.clamp(0.0, layout.height - room);
    place.y + GAP / 2.0 - card.scroll
}

/// Dims the window, and draws the empty panel over it.
fn draw_panel(ui: &Ui, style: Style, panel: Rect, unit: f32) {
    let (dimming, rim, glow) = match style {
        Style::Docked(place) => return ui.painter.block(place, look().panel),
        Style::Plain => (0.45, look().rim, look().background),
        Style::Won => (0.0, look().warning, look().warning),
        Style::Lost => (0.75, look().rim, look().background),
    };
    let outline = Outline::rounded(panel, 16.0 * unit);
    ui.painter.block(ui.window, look().background.with_alpha(dimming));
    ui.painter.glow(&outline, 40.0 * unit, glow.with_alpha(0.6));
    ui.painter.fill(&outline, look().panel.with_alpha(0.98));
    ui.painter.stroke(&outline, 1.0, rim);
}
