//! The rows of a card: how high each kind is, and how it is drawn.

use std::sync::Arc;

use qrcodegen::QrCode;

use super::button::Button;
use super::context::Ui;
use super::qr;
use super::text::wrap;
use crate::view::{Align, Color, Outline, Rect, theme, vec2};

// In the window's units.
pub const GAP: f32 = 8.0;
const TEXT_SIZE: f32 = 17.0;
const LINE_HEIGHT: f32 = 24.0;
const BUTTON_HEIGHT: f32 = 46.0;
const QR_SIDE: f32 = 176.0;

/// `A` is what its buttons do.
pub enum Row<A> {
    Text(String, Color),
    Cells(Vec<(String, Color)>),
    Buttons(Vec<Button<A>>),
    Stepper(Stepper<A>),
    Qr(Arc<QrCode>),
}

/// A value between a minus button and a plus button.
pub struct Stepper<A> {
    pub label: &'static str,
    pub value: String,
    pub less: A,
    pub more: A,
}

impl<A> Row<A> {
    /// How many places in it can have the focus.
    pub fn columns(&self) -> usize {
        match self {
            Self::Buttons(buttons) => buttons.len(),
            Self::Stepper(_) => 1,
            _ => 0,
        }
    }

    /// The space under it, in the window's units.
    pub fn gap(&self) -> f32 {
        if matches!(self, Self::Cells(_)) { 0.0 } else { GAP }
    }

    /// In pixels, with the gap.
    pub fn height(&self, ui: &Ui, width: f32, unit: f32) -> f32 {
        let height = match self {
            Self::Text(text, _) => LINE_HEIGHT * lines(ui, text, width, unit).len() as f32,
            Self::Cells(_) => LINE_HEIGHT + GAP,
            Self::Buttons(_) | Self::Stepper(_) => BUTTON_HEIGHT,
            Self::Qr(_) => QR_SIDE,
        };
        (height + self.gap()) * unit
    }

    /// Draws the row, and gives the action of a button that was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        place: Rect,
        unit: f32,
        focused_column: Option<usize>,
    ) -> Option<&A> {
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
    ui.memory.description.texts.push(text.to_owned());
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
) -> Option<&'a A> {
    let mut clicked = None;
    for (index, button) in buttons.iter().enumerate() {
        let colour = if button.is_main { theme::ACCENT } else { theme::RIM };
        if ui.button(column(place, index, buttons.len(), unit), &button.label, colour) {
            clicked = Some(&button.action);
        }
    }
    clicked
}

fn show_stepper<'a, A>(
    ui: &mut Ui,
    stepper: &'a Stepper<A>,
    place: Rect,
    unit: f32,
) -> Option<&'a A> {
    // Widths and distances here are multiples of the row's height.
    let square =
        |from_right: f32| Rect { x: place.right() - from_right * place.h, w: place.h, ..place };
    let text_size = TEXT_SIZE * unit;
    let label_size = ui.painter.size_to_fit(stepper.label, text_size, place.w - 3.8 * place.h);
    let label_start = vec2(place.x + GAP * unit, place.center().y);
    ui.painter.text(stepper.label, label_start, label_size, Align::Left, theme::TEXT);
    ui.label(&stepper.value, Rect { w: 1.5 * place.h, ..square(2.5) }, text_size, theme::TEXT);

    let mut clicked = None;
    if ui.button(square(3.5), "−", theme::RIM) {
        clicked = Some(&stepper.less);
    }
    if ui.button(square(1.0), "+", theme::RIM) {
        clicked = Some(&stepper.more);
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
