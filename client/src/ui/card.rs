//! A panel over the middle of the window: a title, and rows of text and buttons.

use std::sync::Arc;

use qrcodegen::QrCode;

use super::button::Button;
use super::context::{Focus, ShownCard, Ui};
use super::row::{GAP, Row, Stepper};
use crate::view::{Color, Controls, KeyCode, Outline, Rect, theme, vec2};

// In the window's units.
const WIDTH: f32 = 460.0;
const PADDING: f32 = 22.0;
const TITLE_HEIGHT: f32 = 54.0;

/// A card that is too high for the window shrinks in these steps, until its unit is below the least.
const SHRINK_FACTOR: f32 = 0.92;
const LEAST_UNIT: f32 = 0.3;

/// `A` is what its buttons do.
pub struct Card<A> {
    title: String,
    rows: Vec<Row<A>>,
}

impl<A: Clone> Card<A> {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rows: Vec::new() }
    }

    pub fn text(&mut self, text: impl Into<String>, colour: Color) {
        let text = text.into();
        if !text.is_empty() {
            self.rows.push(Row::Text(text, colour));
        }
    }

    /// A row of a table.
    pub fn cells(&mut self, cells: impl IntoIterator<Item = (String, Color)>) {
        self.rows.push(Row::Cells(cells.into_iter().collect()));
    }

    /// A row of buttons.
    pub fn buttons(&mut self, buttons: impl IntoIterator<Item = Button<A>>) {
        let buttons: Vec<_> = buttons.into_iter().collect();
        if !buttons.is_empty() {
            self.rows.push(Row::Buttons(buttons));
        }
    }

    pub fn stepper(&mut self, label: &'static str, value: String, less: A, more: A) {
        self.rows.push(Row::Stepper(Stepper { label, value, less, more }));
    }

    pub fn qr(&mut self, code: Arc<QrCode>) {
        self.rows.push(Row::Qr(code));
    }

    /// Draws the card, and gives the action of a button that was pressed.
    pub fn show(self, ui: &mut Ui) -> Option<A> {
        let is_new = ui.memory.card.as_ref().is_none_or(|shown| shown.title != self.title);
        if is_new {
            ui.memory.card = Some(ShownCard { title: self.title.clone(), since: ui.now });
            ui.memory.focus = None;
        }
        let by_key = self.follow_keys(ui);
        let (panel, unit) = self.fit(ui);
        draw_panel(ui, panel, unit);
        let clicked = self.show_contents(ui, panel, unit);
        clicked.or(by_key).cloned()
    }

    /// Draws the title and the rows, and gives the action of a button that was clicked.
    fn show_contents(&self, ui: &mut Ui, panel: Rect, unit: f32) -> Option<&A> {
        let padding = PADDING * unit;
        let mut place = Rect::new(
            panel.x + padding,
            panel.y + padding,
            panel.w - 2.0 * padding,
            TITLE_HEIGHT * unit,
        );
        ui.label(&self.title, Rect { h: 0.8 * place.h, ..place }, 32.0 * unit, theme::TEXT);

        let mut clicked = None;
        for (index, row) in self.rows.iter().enumerate() {
            place = Rect { y: place.bottom(), h: row.height(ui, place.w, unit), ..place };
            let without_gap = Rect { h: place.h - row.gap() * unit, ..place };
            let focused_column =
                ui.memory.focus.filter(|focus| focus.row == index).map(|focus| focus.column);
            if let Some(action) = row.show(ui, without_gap, unit, focused_column) {
                clicked = Some(action);
            }
        }
        clicked
    }

    /// The panel, and the largest unit at which it fits the window.
    fn fit(&self, ui: &Ui) -> (Rect, f32) {
        let width = (WIDTH * ui.unit()).min(ui.window.w - 2.0 * GAP).max(4.0 * PADDING);
        let mut unit = ui.unit();
        loop {
            let row_width = width - 2.0 * PADDING * unit;
            let rows_height: f32 =
                self.rows.iter().map(|row| row.height(ui, row_width, unit)).sum();
            let height = rows_height + (TITLE_HEIGHT + 2.0 * PADDING - GAP) * unit;
            if height <= ui.window.h - GAP || unit < LEAST_UNIT {
                let corner = ui.window.center() - vec2(width, height) / 2.0;
                return (Rect::new(corner.x, corner.y, width, height), unit);
            }
            unit *= SHRINK_FACTOR;
        }
    }

    /// Moves the focus, and gives the action that a key has asked for.
    fn follow_keys(&self, ui: &mut Ui) -> Option<&A> {
        let controls = ui.controls;
        let typed = |key| controls.times_typed(key) as isize;
        let down = typed(KeyCode::Down) + typed(KeyCode::Tab) - typed(KeyCode::Up);
        let right = typed(KeyCode::Right) - typed(KeyCode::Left);
        let is_entered =
            controls.was_pressed(KeyCode::Enter) || controls.was_pressed(KeyCode::KpEnter);

        // The rows may have changed since the focus was set.
        let had_focus = ui.memory.focus.is_some_and(|focus| self.can_focus(focus.row));
        if had_focus || down != 0 || right != 0 {
            let focus = self.moved_focus(ui.memory.focus, down, right)?;
            ui.memory.focus = Some(focus);
            // The key that first brings up the focus does nothing more.
            if had_focus {
                match &self.rows[focus.row] {
                    Row::Stepper(stepper) if right < 0 => return Some(&stepper.less),
                    Row::Stepper(stepper) if right > 0 => return Some(&stepper.more),
                    Row::Buttons(buttons) if is_entered => {
                        return Some(&buttons[focus.column].action);
                    }
                    _ => {}
                }
            }
        }
        self.shortcut_action(controls, is_entered)
    }

    fn can_focus(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|row| row.columns() > 0)
    }

    /// The focus after so many steps down and right. It wraps from the last row to the first.
    /// Gives `None` if no row can have it.
    fn moved_focus(&self, focus: Option<Focus>, down: isize, right: isize) -> Option<Focus> {
        let focusable: Vec<_> = (0..self.rows.len()).filter(|&row| self.can_focus(row)).collect();
        let current = focus.and_then(|focus| focusable.iter().position(|&row| row == focus.row));
        let next = match current {
            Some(index) => (index as isize + down).rem_euclid(focusable.len() as isize) as usize,
            None => 0,
        };
        let row = *focusable.get(next)?;
        let column = focus.map_or(0, |focus| focus.column.saturating_add_signed(right));
        Some(Focus { row, column: column.min(self.rows[row].columns() - 1) })
    }

    /// The action of the first button whose key was pressed. A main button's is Enter.
    fn shortcut_action(&self, controls: &Controls, is_entered: bool) -> Option<&A> {
        for row in &self.rows {
            let Row::Buttons(buttons) = row else { continue };
            for button in buttons {
                let is_key_pressed = button.key.is_some_and(|key| controls.was_pressed(key));
                if is_key_pressed || (button.is_main && is_entered) {
                    return Some(&button.action);
                }
            }
        }
        None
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
