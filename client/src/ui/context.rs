//! What every widget draws with, and what is remembered between drawn frames.

use std::time::Duration;

use serde::Serialize;

use super::button::Button;
use super::press_guard::PressGuard;
use crate::look::look;
use crate::view::{
    Align, Controls, Device, LEAST_TARGET, Outline, Painter, Rect, Tap, Vec2, theme,
};

pub struct Ui<'a> {
    pub painter: &'a Painter,
    pub controls: &'a Controls,
    pub window: Rect,
    pub now: Duration,
    pub memory: &'a mut Memory,
}

/// The UI state that lasts from one frame to the next.
#[derive(Default)]
pub struct Memory {
    pub(super) card: Option<ShownCard>,
    pub(super) focus: Option<Focus>,
    pub(super) guard: PressGuard,
    /// Whether the last drawn frame showed a match with nothing over it.
    pub was_undisturbed: bool,
    pub description: Description,
}

/// The card being shown.
pub(super) struct ShownCard {
    pub title: String,
    /// The scroll offset in pixels, for a card taller than the window.
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a browser scrolls by itself"))]
    pub scroll: f32,
}

/// The place on a card that keys or a pad have moved to.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Focus {
    pub row: usize,
    pub column: usize,
}

/// What this frame shows, for the web page: its texts, the canvas's buttons, and the HTML card and toast.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Description {
    pub texts: Vec<String>,
    /// Each label, with the middle of its button.
    buttons: Vec<(String, [f32; 2])>,
    pub(super) card: serde_json::Value,
    pub(super) toast: String,
    /// Whether text can be typed.
    #[serde(skip)]
    pub has_field: bool,
}

impl Memory {
    /// Notes a press in play, which the next may follow after a card has appeared.
    pub fn note_shot(&mut self, now: Duration) {
        self.guard.note_shot(now);
    }

    /// Ends a frame, and returns what it showed.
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
    /// The UI scale: 1 in the default window. Its lower limit keeps buttons large enough to touch on a phone.
    pub fn unit(&self) -> f32 {
        (self.window.size().min_element() / 720.0).clamp(0.9, 2.0)
    }

    /// Draws a button outside a card, and returns its action if it was pressed.
    pub fn button<A>(&mut self, button: Button<A>, place: Rect) -> Option<A> {
        self.labelled_button(&button, place).then_some(button.action)
    }

    /// Draws a button with its label on one line. Returns whether it was pressed.
    pub(super) fn labelled_button<A>(&mut self, button: &Button<A>, place: Rect) -> bool {
        let is_pressed = self.blank_button(button, place);
        let label = &button.label;
        let share_of_height = if label.contains('\n') { 0.3 } else { 0.42 };
        let (size, width) = (share_of_height * place.h, place.w - 0.2 * place.h);
        self.painter.fitted_text(label, place.center(), size, width, Align::Centre, look().text);
        is_pressed
    }

    /// Draws a button without its label, for the caller to draw on. Returns whether it was pressed.
    pub fn blank_button<A>(&mut self, button: &Button<A>, place: Rect) -> bool {
        let colour = match button {
            Button { is_main: true, .. } => look().accent,
            Button { is_quiet: true, .. } => look().panel,
            _ => look().rim,
        };
        let is_hovered = self.controls.pointer().is_some_and(|pointer| place.contains(pointer));
        let colour = theme::mix(colour, look().text, if is_hovered { 0.15 } else { 0.0 });
        self.painter.fill(&Outline::rounded(place, self.corner_radius(place)), colour);
        self.describe_button(&button.label, place);
        self.tap_on(place).is_some()
    }

    /// Tells the web page of something that can be tapped.
    pub fn describe_button(&mut self, label: &str, place: Rect) {
        self.memory.description.buttons.push((label.to_owned(), place.center().into()));
    }

    /// A tap that began and ended in `place`. On a touch screen, a small place is enlarged to finger size.
    pub fn tap_on(&self, place: Rect) -> Option<Tap> {
        let is_touch = self.controls.hints.device == Device::Touch;
        let target = if is_touch { finger_sized(place) } else { place };
        let mut taps = self.controls.taps.iter().copied();
        taps.find(|tap| target.contains(tap.start) && target.contains(tap.end))
    }

    pub(super) fn corner_radius(&self, button: Rect) -> f32 {
        (button.h / 5.0).min(10.0 * self.unit())
    }
}

pub fn finger_sized(place: Rect) -> Rect {
    let size = place.size().max(LEAST_TARGET * Vec2::ONE);
    let corner = place.center() - size / 2.0;
    Rect::new(corner.x, corner.y, size.x, size.y)
}
