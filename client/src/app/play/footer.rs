//! The bar along the bottom: the way to the menu, the match, and the state of the connection.

use std::time::Duration;

use bitstep_net::Session;
use bitstep_runtime::Connection;

use super::action::Action;
use super::situation::time_left;
use crate::running::Running;
use crate::ui::Ui;
use crate::view::{Align, KeyCode, LEAST_TARGET, Rect, theme, vec2};

const HEIGHT: f32 = LEAST_TARGET;
const TEXT_SIZE: f32 = 14.0;
const MARGIN: f32 = 12.0;
const BUTTON_WIDTH: f32 = 84.0;
const SKIP_WIDTH: f32 = 270.0;
/// Above this round trip, in milliseconds, corrections are easy to see.
const SLOW_PING: f64 = 150.0;
const SHORT_OF_TIME: Duration = Duration::from_secs(10);

pub fn area_above(window: Rect) -> Rect {
    Rect { h: (window.h - HEIGHT).max(1.0), ..window }
}

/// The buttons that it has, while no card is over it.
#[derive(Clone, Copy, PartialEq)]
pub enum Buttons {
    None,
    Menu,
    MenuAndSkip,
    Result,
}

pub fn show(running: &Running, ui: &mut Ui, buttons: Buttons) -> Option<Action> {
    let current = running.driver.current_match()?;
    let painter = ui.painter;
    let bar = Rect { y: ui.window.bottom() - HEIGHT, h: HEIGHT, ..ui.window };
    painter.block(bar, theme::PANEL);
    let move_time = running.session().and_then(Session::move_time_left);
    let (text, colour) = match running.driver.connection() {
        Some(_) if let Some(left) = move_time => {
            let colour = if left < SHORT_OF_TIME { theme::WARNING } else { theme::TEXT };
            (format!("{} left for this move", time_left(left)), colour)
        }
        Some(_) if running.is_watching() => {
            ("Watching. To play, open the menu".to_owned(), theme::QUIET)
        }
        Some(Connection { link, rtt_ms, input_delay, .. }) => {
            let colour = if rtt_ms > SLOW_PING { theme::WARNING } else { theme::TEXT };
            (format!("{link}, ping {rtt_ms:.0} ms, delay {input_delay}"), colour)
        }
        None => (format!("{}, seed {}", current.setup.game, current.setup.seed), theme::QUIET),
    };
    painter.fitted_text(
        &text,
        vec2(bar.right() - MARGIN, bar.center().y),
        TEXT_SIZE,
        bar.w - BUTTON_WIDTH - 2.0 * MARGIN,
        Align::Right,
        colour,
    );
    if buttons == Buttons::MenuAndSkip {
        let left = BUTTON_WIDTH + MARGIN;
        let place = Rect { x: left, w: (bar.w - left).min(SKIP_WIDTH), ..bar };
        let key = ui.controls.hints.key(KeyCode::Enter).map(|key| format!(" ({key})"));
        let label = format!("Skip to the result{}", key.unwrap_or_default());
        if ui.button(place, &label, theme::ACCENT) || ui.controls.was_pressed(KeyCode::Enter) {
            return Some(Action::SkipToResult);
        }
    }
    let label = match buttons {
        Buttons::None => return None,
        Buttons::Result => "Result",
        _ if running.is_online() => "Menu",
        _ => "Pause",
    };
    ui.button(Rect { w: BUTTON_WIDTH, ..bar }, label, theme::RIM).then_some(Action::OpenMenu)
}
