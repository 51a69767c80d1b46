//! A panel over the middle of the window: a title, and rows of text and buttons.

use std::sync::Arc;
use std::time::Duration;

use qrcodegen::QrCode;

use super::button::Button;
use super::row::{Row, Stepper};
use crate::view::{Color, Rect, Vec2};

/// `A` is the type of its buttons' actions.
pub struct Card<A> {
    pub(super) title: String,
    pub(super) rows: Vec<Row<A>>,
    /// If true, a browser passes Tab to the program and does not move the focus.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "a window gets every key"))]
    pub(super) awaits_key: bool,
    pub style: Style,
}

/// How a card is set off from what lies under it.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    /// It fills this part of the window, and leaves the rest as it is.
    Docked(Rect),
    Won,
    Lost,
}

/// A button that has been pressed on a card's surface.
pub(super) struct Pressed<'a, A> {
    pub button: &'a Button<A>,
    /// Where the mouse or the finger went down; `None` for a key or a screen reader.
    pub at: Option<Vec2>,
    pub began: Duration,
}

impl<A: Clone> Card<A> {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rows: Vec::new(), awaits_key: false, style: Style::Plain }
    }

    /// A card that waits for any key to be pressed.
    pub fn awaiting_key(title: impl Into<String>) -> Self {
        Self { awaits_key: true, ..Self::new(title) }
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
        let button = |sign, action| Button::new(sign, action).repeating();
        let buttons = [button("−", less), button("+", more)];
        self.rows.push(Row::Stepper(Stepper { label, value, buttons }));
    }

    pub fn qr(&mut self, code: Arc<QrCode>) {
        self.rows.push(Row::Qr(code));
    }
}
