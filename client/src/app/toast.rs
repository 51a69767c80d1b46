//! A line at the top of the window that goes away by itself.

use std::time::Duration;

use bitstep_core::text::capitalised;

use crate::output::shortened;
use crate::ui::{Ui, wrap};
use crate::view::{Align, Outline, Rect, theme, vec2};

/// How long it stays, and how much longer for each character.
const LEAST_TIME: Duration = Duration::from_secs(2);
const READING_TIME: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct Toast {
    text: String,
    until: Option<Duration>,
}

impl Toast {
    pub fn say(&mut self, text: &str) {
        *self = Self { text: capitalised(&shortened(text)), until: None };
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let until =
            *self.until.get_or_insert(ui.now + LEAST_TIME + READING_TIME * self.text.len() as u32);
        if self.text.is_empty() || ui.now > until {
            return;
        }
        let painter = ui.painter;
        let size = 16.0 * ui.unit();
        let lines = wrap(&self.text, |line| painter.width(line, size) < ui.window.w - 4.0 * size);
        let width =
            lines.iter().map(|line| painter.width(line, size)).fold(0.0, f32::max) + 2.0 * size;
        let place = Rect::new(
            ui.window.center().x - width / 2.0,
            size / 2.0,
            width,
            (1.4 * lines.len() as f32 + 1.0) * size,
        );
        painter.fill(&Outline::rounded(place, size / 2.0), theme::RIM);
        for (index, line) in lines.into_iter().enumerate() {
            let at = vec2(place.center().x, place.y + (1.2 + 1.4 * index as f32) * size);
            painter.text(line, at, size, Align::Centre, theme::WARNING);
        }
        ui.memory.description.texts.push(self.text.clone());
    }
}
