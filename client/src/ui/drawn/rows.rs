//! How high each kind of row is, and how it is drawn.

use super::qr;
use super::text::wrap;
use crate::ui::button::Button;
use crate::ui::context::Ui;
use crate::ui::field::Field;
use crate::ui::row::{Row, Stepper};
use crate::view::{Align, Color, Outline, Rect, theme, vec2};

// In the window's units.
pub const GAP: f32 = 8.0;
const TEXT_SIZE: f32 = 17.0;
const LINE_HEIGHT: f32 = 24.0;
const BUTTON_HEIGHT: f32 = 46.0;
const QR_SIDE: f32 = 176.0;

impl<A> Row<A> {
    /// The space under it, in the window's units.
    pub fn gap(&self) -> f32 {
        if matches!(self, Self::Cells(_)) { 0.0 } else { GAP }
    }

    /// In pixels, with the gap.
    pub fn height(&self, ui: &Ui, width: f32, unit: f32) -> f32 {
        let height = match self {
            Self::Text(text, _) => LINE_HEIGHT * lines(ui, text, width, unit).len() as f32,
            Self::Cells(_) => LINE_HEIGHT + GAP,
            Self::Buttons(_) | Self::Stepper(_) | Self::Field(_) => BUTTON_HEIGHT,
            Self::Qr(_) => QR_SIDE,
        };
        (height + self.gap()) * unit
    }

    /// Draws the row, and gives the button that was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        place: Rect,
        unit: f32,
        focused_column: Option<usize>,
    ) -> Option<&Button<A>> {
        if let Some(index) = focused_column {
            let ring = Outline::rounded(column(place, index, self.columns(), unit), place.h / 5.0);
            ui.painter.stroke(&ring, 5.0 * unit, theme::TEXT);
            ui.painter.fill(&ring, theme::PANEL);
        }
        match self {
            Self::Buttons(buttons) => return show_buttons(ui, buttons, place, unit),
            Self::Stepper(stepper) => return show_stepper(ui, stepper, place, unit),
            Self::Text(text, colour) => show_text(ui, text, *colour, place, unit),
            Self::Cells(cells) => show_cells(ui, cells, place, unit),
            Self::Field(field) => show_field(ui, field, place, unit),
            Self::Qr(code) => qr::draw(ui.painter, code, place.center(), place.h),
        }
        None
    }
}

fn show_text(ui: &mut Ui, text: &str, colour: Color, place: Rect, unit: f32) {
    for (index, line) in lines(ui, text, place.w, unit).into_iter().enumerate() {
        let at = vec2(place.center().x, place.y + (index as f32 + 0.5) * LINE_HEIGHT * unit);
        ui.painter.text(line, at, TEXT_SIZE * unit, Align::Centre, colour);
    }
}

/// Of a long text it shows the end, where the typing goes on.
fn show_field(ui: &Ui, field: &Field, place: Rect, unit: f32) {
    let outline = Outline::rounded(place, place.h / 5.0);
    ui.painter.fill(&outline, theme::BACKGROUND);
    ui.painter.stroke(&outline, 1.0, theme::RIM);
    let size = TEXT_SIZE * unit;
    let margin = 1.5 * GAP * unit;
    let starts: Vec<usize> = field.text.char_indices().map(|(start, _)| start).collect();
    let is_too_wide =
        |start: &usize| ui.painter.width(&field.text[*start..], size) > place.w - 2.0 * margin;
    let shown = starts.get(starts.partition_point(is_too_wide)).map_or("", |at| &field.text[*at..]);
    let start = vec2(place.x + margin, place.center().y);
    ui.painter.text(shown, start, size, Align::Left, theme::TEXT);
    let caret = start + vec2(ui.painter.width(shown, size) + unit, -0.6 * size);
    ui.painter.block(Rect::new(caret.x, caret.y, 1.5 * unit, 1.2 * size), theme::TEXT);
}

fn show_cells(ui: &mut Ui, cells: &[(String, Color)], place: Rect, unit: f32) {
    for (index, (text, colour)) in cells.iter().enumerate() {
        let cell = Rect { h: LINE_HEIGHT * unit, ..column(place, index, cells.len(), unit) };
        ui.label(text, cell, TEXT_SIZE * unit, *colour);
    }
}

fn show_buttons<'a, A>(
    ui: &mut Ui,
    buttons: &'a [Button<A>],
    place: Rect,
    unit: f32,
) -> Option<&'a Button<A>> {
    let mut clicked = None;
    for (index, button) in buttons.iter().enumerate() {
        let colour = if button.is_main { theme::ACCENT } else { theme::RIM };
        if ui.button(column(place, index, buttons.len(), unit), &button.label, colour) {
            clicked = Some(button);
        }
    }
    clicked
}

fn show_stepper<'a, A>(
    ui: &mut Ui,
    stepper: &'a Stepper<A>,
    place: Rect,
    unit: f32,
) -> Option<&'a Button<A>> {
    // Widths and distances here are multiples of the row's height.
    let square =
        |from_right: f32| Rect { x: place.right() - from_right * place.h, w: place.h, ..place };
    let text_size = TEXT_SIZE * unit;
    let label_size = ui.painter.size_to_fit(stepper.label, text_size, place.w - 4.8 * place.h);
    let label_start = vec2(place.x + GAP * unit, place.center().y);
    ui.painter.text(stepper.label, label_start, label_size, Align::Left, theme::TEXT);
    ui.label(&stepper.value, Rect { w: 2.5 * place.h, ..square(3.5) }, text_size, theme::TEXT);

    let mut clicked = None;
    for (button, from_right) in stepper.buttons.iter().zip([4.5, 1.0]) {
        if ui.button(square(from_right), &button.label, theme::RIM) {
            clicked = Some(button);
        }
    }
    clicked
}

/// One of `count` equal columns of `place`, which have gaps between them.
fn column(place: Rect, index: usize, count: usize, unit: f32) -> Rect {
    let stride = (place.w + GAP * unit) / count as f32;
    Rect { x: place.x + stride * index as f32, w: stride - GAP * unit, ..place }
}

fn lines<'a>(ui: &Ui, text: &'a str, width: f32, unit: f32) -> Vec<&'a str> {
    wrap(text, |line| ui.painter.width(line, TEXT_SIZE * unit) <= width)
}
