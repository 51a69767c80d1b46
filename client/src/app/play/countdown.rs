//! The countdown over a match that is about to start, or to go on.

use std::time::Duration;

use crate::look::look;
use crate::ui::Ui;
use crate::view::{Align, Outline};

pub fn show(ui: &mut Ui, left: Duration) {
    let count = left.as_secs_f32().ceil().to_string();
    let middle = ui.window.center();
    let unit = ui.unit();
    ui.painter.fill(&Outline::circle(middle, 46.0 * unit), look().background.with_alpha(0.8));
    ui.painter.text(&count, middle, 64.0 * unit, Align::Centre, look().text);
    ui.memory.description.texts.push(count);
}
