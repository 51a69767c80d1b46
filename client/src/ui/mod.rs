//! Buttons and cards, drawn and asked about in one go on every frame.

mod card;
mod prompt;
mod qr;
mod wrap;

use std::time::Duration;

use serde::Serialize;

pub use self::card::{Button, Card};
pub use self::prompt::{Answer, Prompt};
pub use self::wrap::wrap;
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
    /// The title of the card on show, and when it came up.
    card: Option<(String, Duration)>,
    /// The row and the place in it that keys and pads have chosen.
    focus: Option<(usize, usize)>,
    pub description: Description,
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
        self.card.take_if(|(title, _)| !description.texts.contains(title));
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
        let shown_at = self.memory.card.as_ref().map_or(Duration::ZERO, |(_, since)| *since);
        let tap = self.controls.tap.filter(|(_, pressed_at, _)| *pressed_at >= shown_at);
        tap.is_some_and(|(start, _, end)| place.contains(start) && place.contains(end))
    }
}

/// An error, which starts in lower case and has no full stop, as a sentence.
pub fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    capitalised(text) + stop
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
