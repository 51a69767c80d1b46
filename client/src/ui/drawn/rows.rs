//! The height and drawing of each kind of row.

use super::qr;
use crate::look::look;
use crate::ui::button::Button;
use crate::ui::context::Ui;
use crate::ui::field::Field;
use crate::ui::row::{Row, Stepper};
use crate::view::{Align, Color, Outline, Paragraph, Rect, vec2};

// In the window's units.
pub const GAP: f32 = 8.0;
const TEXT_SIZE: f32 = 17.0;
/// A label shrinks to this, and then wraps.
const SMALL_TEXT_SIZE: f32 = 14.0;
const LABEL_SIZE: f32 = 19.3;
const LINE_HEIGHT: f32 = 24.0;
const BUTTON_HEIGHT: f32 = 46.0;
const NARROW_BUTTON_WIDTH: f32 = 66.0;
const QR_SIDE: f32 = 176.0;

impl<A> Row<A> {
    /// The space under the row, in the window's units.
    pub fn gap(&self) -> f32 {
        if matches!(self, Self::Cells(_)) { 0.0 } else { GAP }
    }

    /// The row's height in pixels, including the gap.
    pub fn height(&self, ui: &Ui, width: f32, unit: f32) -> f32 {
        let places = self.places(Rect::new(0.0, 0.0, width, 0.0), unit);
        let height = match self {
            Self::Text(text, _) => {
                LINE_HEIGHT * unit * fit_text(ui, text, width, unit).lines.len() as f32
            }
            Self::Cells(cells) => {
                let heights = cells
                    .iter()
                    .zip(places)
                    .map(|((text, _), place)| fit_cell(ui, text, place, unit).height());
                heights.fold(LINE_HEIGHT * unit, f32::max) + GAP * unit
            }
            Self::Buttons(buttons) => {
                let heights = buttons
                    .iter()
                    .zip(places)
                    .map(|(button, place)| fit_label(ui, button, place, unit).height());
                (heights.fold(0.0, f32::max) + 1.5 * GAP * unit).max(BUTTON_HEIGHT * unit)
            }
            Self::Stepper(_) | Self::Field(_) => BUTTON_HEIGHT * unit,
            Self::Qr(_) => QR_SIDE * unit,
        };
        height + self.gap() * unit
    }

    /// Draws the row, and returns the button that was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        place: Rect,
        unit: f32,
        focused_column: Option<usize>,
    ) -> Option<&Button<A>> {
        let places = self.places(place, unit);
        if let Some(&focused) = focused_column.and_then(|index| places.get(index)) {
            let ring = Outline::rounded(focused, ui.corner_radius(focused));
            ui.painter.stroke(&ring, 5.0 * unit, look().text);
            ui.painter.fill(&ring, look().panel);
        }
        match self {
            Self::Buttons(buttons) => return show_buttons(ui, buttons, &places, unit),
            Self::Stepper(stepper) => return show_stepper(ui, stepper, place, unit),
            Self::Text(text, colour) => show_text(ui, text, *colour, place, unit),
            Self::Cells(cells) => show_cells(ui, cells, &places, unit),
            Self::Field(field) => show_field(ui, field, place, unit),
            Self::Qr(code) => qr::draw(ui.painter, code, place.center(), place.h),
        }
        None
    }

    /// The rectangles of the row's buttons or cells, side by side. Any other row has one.
    fn places(&self, row: Rect, unit: f32) -> Vec<Rect> {
        let are_narrow: Vec<bool> = match self {
            Self::Buttons(buttons) => buttons.iter().map(|button| button.is_narrow).collect(),
            Self::Cells(cells) => vec![false; cells.len()],
            _ => vec![false],
        };
        let narrow_count = are_narrow.iter().filter(|is_narrow| **is_narrow).count();
        let narrow_stride = (NARROW_BUTTON_WIDTH + GAP) * unit;
        let shared_room = row.w + GAP * unit - narrow_stride * narrow_count as f32;
        let wide_stride = shared_room / (are_narrow.len() - narrow_count).max(1) as f32;
        let mut places = Vec::new();
        let mut left = row.x;
        for is_narrow in are_narrow {
            let stride = if is_narrow { narrow_stride } else { wide_stride };
            places.push(Rect { x: left, w: stride - GAP * unit, ..row });
            left += stride;
        }
        places
    }
}

fn show_text(ui: &mut Ui, text: &str, colour: Color, place: Rect, unit: f32) {
    for (index, line) in fit_text(ui, text, place.w, unit).lines.into_iter().enumerate() {
        let at = vec2(place.center().x, place.y + (index as f32 + 0.5) * LINE_HEIGHT * unit);
        ui.painter.text(line, at, TEXT_SIZE * unit, Align::Centre, colour);
    }
}

/// Draws a text field. If the text is too long, its end is shown.
fn show_field(ui: &Ui, field: &Field, place: Rect, unit: f32) {
    let outline = Outline::rounded(place, place.h / 5.0);
    ui.painter.fill(&outline, look().background);
    ui.painter.stroke(&outline, 1.0, look().rim);
    let size = TEXT_SIZE * unit;
    let margin = 1.5 * GAP * unit;
    let starts: Vec<usize> = field.text.char_indices().map(|(start, _)| start).collect();
    let is_too_wide =
        |start: &usize| ui.painter.width(&field.text[*start..], size) > place.w - 2.0 * margin;
    let shown = starts.get(starts.partition_point(is_too_wide)).map_or("", |at| &field.text[*at..]);
    let start = vec2(place.x + margin, place.center().y);
    ui.painter.text(shown, start, size, Align::Left, look().text);
    let caret = start + vec2(ui.painter.width(shown, size) + unit, -0.6 * size);
    ui.painter.block(Rect::new(caret.x, caret.y, 1.5 * unit, 1.2 * size), look().text);
}

fn show_cells(ui: &mut Ui, cells: &[(String, Color)], places: &[Rect], unit: f32) {
    for ((text, colour), &place) in cells.iter().zip(places) {
        let middle = place.center() - vec2(0.0, GAP * unit / 2.0);
        ui.painter.paragraph(&fit_cell(ui, text, place, unit), middle, Align::Centre, *colour);
    }
}

fn show_buttons<'a, A>(
    ui: &mut Ui,
    buttons: &'a [Button<A>],
    places: &[Rect],
    unit: f32,
) -> Option<&'a Button<A>> {
    let mut clicked = None;
    for (button, &place) in buttons.iter().zip(places) {
        if ui.blank_button(button, place) {
            clicked = Some(button);
        }
        let label = fit_label(ui, button, place, unit);
        ui.painter.paragraph(&label, place.center(), Align::Centre, button.text_colour);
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
    let (label_start, label_room) =
        (vec2(place.x + GAP * unit, place.center().y), place.w - 4.8 * place.h);
    ui.painter.fitted_text(
        stepper.label,
        label_start,
        text_size,
        label_room,
        Align::Left,
        look().text,
    );
    let value = Rect { w: 2.5 * place.h, ..square(3.5) };
    ui.painter.fitted_text(
        &stepper.value,
        value.center(),
        text_size,
        value.w,
        Align::Centre,
        look().text,
    );

    let mut clicked = None;
    for (button, from_right) in stepper.buttons.iter().zip([4.5, 1.0]) {
        if ui.labelled_button(button, square(from_right)) {
            clicked = Some(button);
        }
    }
    clicked
}

fn fit_text<'a>(ui: &Ui, text: &'a str, width: f32, unit: f32) -> Paragraph<'a> {
    ui.painter.fit(text, TEXT_SIZE * unit..=TEXT_SIZE * unit, width)
}

fn fit_cell<'a>(ui: &Ui, text: &'a str, place: Rect, unit: f32) -> Paragraph<'a> {
    // A table may have a column for each of many seats, so its text may shrink to the smallest size.
    ui.painter.fit(text, 0.0..=TEXT_SIZE * unit, place.w)
}

fn fit_label<'a, A>(ui: &Ui, button: &'a Button<A>, place: Rect, unit: f32) -> Paragraph<'a> {
    let largest = if button.label.contains('\n') {
        SMALL_TEXT_SIZE
    } else if button.is_quiet {
        TEXT_SIZE
    } else {
        LABEL_SIZE
    };
    ui.painter.fit(
        &button.label,
        SMALL_TEXT_SIZE * unit..=largest * unit,
        place.w - 2.0 * GAP * unit,
    )
}
