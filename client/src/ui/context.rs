//! What every widget draws with, and what is remembered between drawn frames.

use std::time::Duration;

use serde::Serialize;

use crate::view::{Align, Color, Controls, Outline, Painter, Rect, theme};

pub struct Ui<'a> {
    pub painter: &'a Painter,
    pub controls: &'a Controls,
    pub window: Rect,
    pub now: Duration,
    pub memory: &'a mut Memory,
}

/// What lasts from one frame to the next.
#[derive(Default)]
pub struct Memory {
    pub(super) card: Option<ShownCard>,
    pub(super) focus: Option<Focus>,
    pub description: Description,
}

/// The card that is on show.
pub(super) struct ShownCard {
    pub title: String,
    pub since: Duration,
}

/// The place on a card that keys or a pad have moved to.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub row: usize,
    pub column: usize,
}

/// The words and buttons of this frame, for those that cannot see it: screen readers and tests.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Description {
    pub texts: Vec<String>,
    /// Each label, with the middle of its button.
    buttons: Vec<(String, [f32; 2])>,
}

impl Memory {
    /// Ends a frame, and gives what it showed.
    pub fn take_description(&mut self) -> Description {
        let description = std::mem::take(&mut self.description);
        let was_card_drawn =
            self.card.as_ref().is_some_and(|card| description.texts.contains(&card.title));
        if !was_card_drawn {
            self.card = None;
        }
        description
    }
}

impl Ui<'_> {
    /// A pixel of the default window: the measure of text and bars. A phone's stay large enough to
    /// touch.
    pub fn unit(&self) -> f32 {
        (self.window.size().min_element() / 720.0).clamp(0.9, 2.0)
    }

    /// Draws a button, and says whether it was pressed and let go.
    pub fn button(&mut self, place: Rect, label: &str, colour: Color) -> bool {
        let is_pressed = self.blank_button(place, label, colour);
        let size = self.painter.size_to_fit(label, place.h * 0.42, place.w - 0.3 * place.h);
        self.painter.text(label, place.center(), size, Align::Centre, theme::TEXT);
        is_pressed
    }

    /// A button on which the caller draws a sign.
    pub fn blank_button(&mut self, place: Rect, label: &str, colour: Color) -> bool {
        let is_hovered = self.controls.pointer().is_some_and(|pointer| place.contains(pointer));
        let colour = theme::mix(colour, theme::TEXT, if is_hovered { 0.15 } else { 0.0 });
        self.painter.fill(&Outline::rounded(place, place.h / 5.0), colour);
        self.memory.description.buttons.push((label.to_owned(), place.center().into()));
        // A finger that was playing when a card came up presses nothing as it lifts.
        let shown_at = self.memory.card.as_ref().map_or(Duration::ZERO, |card| card.since);
        let Some((start, pressed_at, end)) = self.controls.tap else { return false };
        pressed_at >= shown_at && place.contains(start) && place.contains(end)
    }

    /// Writes one line in the middle of `place`, smaller if it would not fit.
    pub(super) fn label(&mut self, text: &str, place: Rect, size: f32, colour: Color) {
        let size = self.painter.size_to_fit(text, size, place.w);
        self.painter.text(text, place.center(), size, Align::Centre, colour);
        self.memory.description.texts.push(text.to_owned());
    }
}
