//! A panel over the middle of the window: a title, and rows of text and buttons.

use std::sync::Arc;

use qrcodegen::QrCode;

use super::{Ui, qr, wrap};
use crate::view::{Align, Color, KeyCode, Outline, Rect, theme, vec2};

// In the window's units.
const WIDTH: f32 = 460.0;
const PADDING: f32 = 22.0;
const GAP: f32 = 8.0;
const TITLE_HEIGHT: f32 = 54.0;
const TEXT_SIZE: f32 = 17.0;
const LINE_HEIGHT: f32 = 24.0;
const BUTTON_HEIGHT: f32 = 46.0;
const QR_SIDE: f32 = 176.0;

/// `A` is what its buttons do.
pub struct Card<A> {
    title: String,
    rows: Vec<Row<A>>,
}

enum Row<A> {
    Text(String, Color),
    Cells(Vec<(String, Color)>),
    Buttons(Vec<Button<A>>),
    /// A label, a value, and what the buttons for less and more do.
    Stepper(&'static str, String, [A; 2]),
    Qr(Arc<QrCode>),
}

pub struct Button<A> {
    label: String,
    action: A,
    key: Option<KeyCode>,
    is_main: bool,
}

impl<A> Button<A> {
    pub fn new(label: impl Into<String>, action: A) -> Self {
        Self { label: label.into(), action, key: None, is_main: false }
    }

    pub fn key(self, key: KeyCode) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Makes it stand out, and answer to Enter.
    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    /// The way out of a card.
    pub fn escape(label: &str, action: A) -> Self {
        Self::new(label, action).key(KeyCode::Escape)
    }
}

impl<A: Clone> Card<A> {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rows: Vec::new() }
    }

    pub fn text(&mut self, text: impl Into<String>, colour: Color) {
        let text = text.into();
        self.rows.extend((!text.is_empty()).then_some(Row::Text(text, colour)));
    }

    /// A row of a table.
    pub fn cells(&mut self, cells: impl IntoIterator<Item = (String, Color)>) {
        self.rows.push(Row::Cells(cells.into_iter().collect()));
    }

    /// A row of buttons.
    pub fn buttons(&mut self, buttons: impl IntoIterator<Item = Button<A>>) {
        let buttons: Vec<_> = buttons.into_iter().collect();
        self.rows.extend((!buttons.is_empty()).then_some(Row::Buttons(buttons)));
    }

    pub fn stepper(&mut self, label: &'static str, value: String, less: A, more: A) {
        self.rows.push(Row::Stepper(label, value, [less, more]));
    }

    pub fn qr(&mut self, code: Arc<QrCode>) {
        self.rows.push(Row::Qr(code));
    }

    /// Draws the card, and gives the action of a button that was pressed.
    pub fn show(self, ui: &mut Ui) -> Option<A> {
        if ui.memory.card.as_ref().is_none_or(|(title, _)| *title != self.title) {
            (ui.memory.card, ui.memory.focus) = (Some((self.title.clone(), ui.now)), None);
        }
        let by_key = self.follow_keys(ui);
        let (panel, unit) = self.fit(ui);
        let (painter, outline) = (ui.painter, Outline::rounded(panel, 16.0 * unit));
        painter.block(ui.window, theme::BACKGROUND.with_alpha(0.45));
        painter.glow(&outline, 40.0 * unit, theme::BACKGROUND.with_alpha(0.6));
        painter.fill(&outline, theme::PANEL.with_alpha(0.98));
        painter.stroke(&outline, 1.0, theme::RIM);

        let padding = PADDING * unit;
        let mut place = Rect::new(
            panel.x + padding,
            panel.y + padding,
            panel.w - 2.0 * padding,
            TITLE_HEIGHT * unit,
        );
        write(ui, &self.title, Rect { h: 0.8 * place.h, ..place }, 32.0 * unit, theme::TEXT);
        let mut clicked = None;
        for (index, row) in self.rows.iter().enumerate() {
            place = Rect { y: place.bottom(), h: row.height(ui, place.w, unit), ..place };
            let focus = ui.memory.focus.filter(|(row, _)| *row == index).map(|(_, column)| column);
            clicked = row
                .show(ui, Rect { h: place.h - row.gap() * unit, ..place }, unit, focus)
                .or(clicked);
        }
        clicked.or(by_key).cloned()
    }

    /// The panel, and the largest unit at which it fits the window.
    fn fit(&self, ui: &Ui) -> (Rect, f32) {
        let width = (WIDTH * ui.unit()).min(ui.window.w - 2.0 * GAP).max(4.0 * PADDING);
        let mut unit = ui.unit();
        loop {
            let rows =
                self.rows.iter().map(|row| row.height(ui, width - 2.0 * PADDING * unit, unit));
            let height = rows.sum::<f32>() + (TITLE_HEIGHT + 2.0 * PADDING - GAP) * unit;
            if height <= ui.window.h - GAP || unit < 0.3 {
                let corner = ui.window.center() - vec2(width, height) / 2.0;
                return (Rect::new(corner.x, corner.y, width, height), unit);
            }
            unit *= 0.92;
        }
    }

    fn follow_keys(&self, ui: &mut Ui) -> Option<&A> {
        let typed = |key| ui.controls.times_typed(key) as isize;
        let down = typed(KeyCode::Down) + typed(KeyCode::Tab) - typed(KeyCode::Up);
        let right = typed(KeyCode::Right) - typed(KeyCode::Left);
        let stops: Vec<_> =
            (0..self.rows.len()).filter(|&row| self.rows[row].columns() > 0).collect();
        let stop = ui.memory.focus.and_then(|(row, _)| stops.iter().position(|it| *it == row));
        if stop.is_some() || down != 0 || right != 0 {
            let stop = stop.map_or(0, |it| (it as isize + down).rem_euclid(stops.len() as isize));
            let row = *stops.get(stop as usize)?;
            let column =
                ui.memory.focus.map_or(0, |(_, column)| column.saturating_add_signed(right));
            ui.memory.focus = Some((row, column.min(self.rows[row].columns() - 1)));
        }

        let is_entered =
            [KeyCode::Enter, KeyCode::KpEnter].iter().any(|key| ui.controls.was_pressed(*key));
        match ui
            .memory
            .focus
            .filter(|_| stop.is_some())
            .map(|(row, column)| (&self.rows[row], column))
        {
            Some((Row::Stepper(.., actions), _)) if right != 0 => {
                Some(&actions[usize::from(right > 0)])
            }
            Some((Row::Buttons(buttons), column)) if is_entered => Some(&buttons[column].action),
            _ => {
                let mut all = self
                    .rows
                    .iter()
                    .flat_map(|row| if let Row::Buttons(it) = row { &it[..] } else { &[] });
                let is_pressed = |it: &&Button<A>| {
                    it.is_main && is_entered
                        || it.key.is_some_and(|key| ui.controls.was_pressed(key))
                };
                all.find(is_pressed).map(|button| &button.action)
            }
        }
    }
}

impl<A> Row<A> {
    fn columns(&self) -> usize {
        match self {
            Self::Buttons(buttons) => buttons.len(),
            Self::Stepper(..) => 1,
            _ => 0,
        }
    }

    fn gap(&self) -> f32 {
        if matches!(self, Self::Cells(_)) { 0.0 } else { GAP }
    }

    fn height(&self, ui: &Ui, width: f32, unit: f32) -> f32 {
        let height = match self {
            Self::Text(text, _) => LINE_HEIGHT * lines(ui, text, width, unit).len() as f32,
            Self::Cells(_) => LINE_HEIGHT + GAP,
            Self::Buttons(_) | Self::Stepper(..) => BUTTON_HEIGHT,
            Self::Qr(_) => QR_SIDE,
        };
        (height + self.gap()) * unit
    }

    fn show(&self, ui: &mut Ui, place: Rect, unit: f32, focus: Option<usize>) -> Option<&A> {
        let column = |index: usize, count: usize| {
            let stride = (place.w + GAP * unit) / count as f32;
            Rect { x: place.x + stride * index as f32, w: stride - GAP * unit, ..place }
        };
        if let Some(index) = focus {
            let ring = Outline::rounded(column(index, self.columns()), place.h / 5.0);
            ui.painter.stroke(&ring, 5.0 * unit, theme::TEXT);
            ui.painter.fill(&ring, theme::PANEL);
        }
        let (size, mut pressed) = (TEXT_SIZE * unit, None);
        match self {
            Self::Text(text, colour) => {
                for (index, line) in lines(ui, text, place.w, unit).into_iter().enumerate() {
                    let at =
                        vec2(place.center().x, place.y + (index as f32 + 0.5) * LINE_HEIGHT * unit);
                    ui.painter.text(line, at, size, Align::Centre, *colour);
                }
                ui.memory.description.texts.push(text.clone());
            }
            Self::Cells(cells) => {
                for (index, (text, colour)) in cells.iter().enumerate() {
                    let cell = Rect { h: LINE_HEIGHT * unit, ..column(index, cells.len()) };
                    write(ui, text, cell, size, *colour);
                }
            }
            Self::Buttons(buttons) => {
                for (index, Button { label, action, is_main, .. }) in buttons.iter().enumerate() {
                    let colour = if *is_main { theme::ACCENT } else { theme::RIM };
                    pressed = ui
                        .button(column(index, buttons.len()), label, colour)
                        .then_some(action)
                        .or(pressed);
                }
            }
            Self::Stepper(label, value, actions) => {
                let square = |from_right: f32| Rect {
                    x: place.right() - from_right * place.h,
                    w: place.h,
                    ..place
                };
                let size = ui.painter.size_to_fit(label, size, place.w - 3.8 * place.h);
                ui.painter.text(
                    label,
                    vec2(place.x + GAP * unit, place.center().y),
                    size,
                    Align::Left,
                    theme::TEXT,
                );
                write(
                    ui,
                    value,
                    Rect { w: 1.5 * place.h, ..square(2.5) },
                    TEXT_SIZE * unit,
                    theme::TEXT,
                );
                for ((sign, from_right), action) in
                    [("−", 3.5), ("+", 1.0)].into_iter().zip(actions)
                {
                    pressed = ui
                        .button(square(from_right), sign, theme::RIM)
                        .then_some(action)
                        .or(pressed);
                }
            }
            Self::Qr(code) => qr::draw(ui.painter, code, place.center(), place.h),
        }
        pressed
    }
}

fn lines<'a>(ui: &Ui, text: &'a str, width: f32, unit: f32) -> Vec<&'a str> {
    wrap(text, |line| ui.painter.width(line, TEXT_SIZE * unit) <= width)
}

fn write(ui: &mut Ui, text: &str, place: Rect, size: f32, colour: Color) {
    let size = ui.painter.size_to_fit(text, size, place.w);
    ui.painter.text(text, place.center(), size, Align::Centre, colour);
    ui.memory.description.texts.push(text.to_owned());
}
