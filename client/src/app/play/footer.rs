//! The bar along the bottom: the menu button, and the state of the match and the connection.

use std::time::Duration;

use bitstep_runtime::Connection;
use bitstep_session::Session;

use super::action::Action;
use super::situation::time_left;
use crate::app::toast::Toast;
use crate::look::look;
use crate::running::Running;
use crate::ui::{Button, Ui};
use crate::view::{Align, KeyCode, LEAST_TARGET, Rect, vec2};
use crate::wording::some_of;

const HEIGHT: f32 = LEAST_TARGET;
const TEXT_SIZE: f32 = 14.0;
const MARGIN: f32 = 12.0;
const BUTTON_WIDTH: f32 = 84.0;
const WIDE_BUTTON_WIDTH: f32 = 270.0;
/// Above this round trip, in milliseconds, corrections are easy to see.
const SLOW_PING: f64 = 150.0;
const SHORT_OF_TIME: Duration = Duration::from_secs(10);

pub fn area_above(window: Rect) -> Rect {
    Rect { h: (window.h - HEIGHT).max(1.0), ..window }
}

/// Which buttons the bar has. It has none while a card is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Buttons {
    None,
    Menu,
    MenuAndSkip,
    MenuAndStartAfresh,
    Result,
}

/// Any `news` replaces the connection's statistics.
pub fn show(running: &Running, ui: &mut Ui, buttons: Buttons, news: &mut Toast) -> Option<Action> {
    let current = running.driver.current_match()?;
    let painter = ui.painter;
    let bar = Rect { y: ui.window.bottom() - HEIGHT, h: HEIGHT, ..ui.window };
    painter.block(bar, look().panel);
    let move_time = running.session().and_then(Session::move_time_left);
    let warning = match running.session().is_some_and(Session::is_late) {
        true => Some("Your inputs arrive late: your connection is slow".to_owned()),
        false => stand_ins(running, &current.names),
    };
    ui.memory.description.texts.extend(warning.clone());
    let (text, colour) = match running.driver.connection() {
        Some(_) if let Some(left) = move_time => {
            let colour = if left < SHORT_OF_TIME { look().warning } else { look().text };
            (format!("{} left for this move", time_left(left)), colour)
        }
        Some(_) if let Some(warning) = warning => (warning, look().warning),
        Some(_)
            if running.awaits_strangers()
                && running.driver.status() != Some(bitstep_net::Status::InRoom) =>
        {
            ("Nobody can come: the server does not answer".to_owned(), look().warning)
        }
        Some(_) if running.awaits_strangers() => {
            ("Playing the AI until someone comes".to_owned(), look().good)
        }
        Some(_) if running.is_watching() && !running.is_playing() => (String::new(), look().quiet),
        Some(_) if running.is_watching() => {
            ("Watching. To play, open the menu".to_owned(), look().quiet)
        }
        Some(Connection { link, rtt_ms, input_delay, .. }) => {
            let colour = if rtt_ms > SLOW_PING { look().warning } else { look().text };
            (format!("{link}, ping {rtt_ms:.0} ms, delay {input_delay}"), colour)
        }
        None => (String::new(), look().quiet),
    };
    let left = BUTTON_WIDTH + MARGIN;
    let rest = Rect { x: left, w: bar.w - left - MARGIN, ..bar };
    let wide_button = match buttons {
        Buttons::MenuAndSkip => Some(("Skip to the result", Action::SkipToResult)),
        Buttons::MenuAndStartAfresh => Some(("Start afresh", Action::EndWarmUp)),
        Buttons::None | Buttons::Menu | Buttons::Result => None,
    };
    let taken = if wide_button.is_some() { WIDE_BUTTON_WIDTH.min(rest.w) } else { 0.0 };
    let for_text = Rect { x: rest.x + taken, w: rest.w - taken, ..rest };
    match news.current(ui.now) {
        _ if for_text.w < BUTTON_WIDTH => {}
        Some(news) => show_news(news, for_text, ui),
        None => {
            let at = vec2(for_text.right(), bar.center().y);
            painter.fitted_text(&text, at, TEXT_SIZE, for_text.w, Align::Right, colour);
        }
    }
    if let Some((label, action)) = wide_button {
        let key = ui.controls.hints.key(KeyCode::Enter).map(|key| format!(" ({key})"));
        let label = format!("{label}{}", key.unwrap_or_default());
        let is_key_pressed = match buttons {
            Buttons::MenuAndSkip => ui.controls.was_pressed(KeyCode::Enter),
            _ => ui.controls.was_spare_key_pressed(KeyCode::Enter),
        };
        let is_clicked =
            ui.button(Button::new(label, ()).main(), Rect { w: taken, ..rest }).is_some();
        if is_clicked || is_key_pressed {
            return Some(action);
        }
    }
    let label = match buttons {
        Buttons::None => return None,
        Buttons::Result => "Result",
        _ if running.is_online() => "Menu",
        _ => "Pause",
    };
    ui.button(Button::new(label, Action::OpenMenu), Rect { w: BUTTON_WIDTH, ..bar })
}

/// Shows up to two lines. The chat card has the full text.
fn show_news(news: &str, place: Rect, ui: &mut Ui) {
    let fit = |text| ui.painter.fit(text, TEXT_SIZE..=TEXT_SIZE, place.w - TEXT_SIZE);
    let lines = fit(news).lines;
    let shown =
        if lines.len() > 2 { format!("{}…", lines[..2].join("\n")) } else { news.to_owned() };
    let text = ui.painter.fit(&shown, TEXT_SIZE..=TEXT_SIZE, place.w);
    ui.painter.paragraph(
        &text,
        vec2(place.right(), place.center().y),
        Align::Right,
        look().warning,
    );
    ui.memory.description.texts.push(news.to_owned());
}

/// Says whose seats the AI is playing while they are away.
fn stand_ins(running: &Running, names: &[String]) -> Option<String> {
    let seats = running.driver.session().filter(|_| running.is_playing())?.stand_ins();
    let names: Vec<_> =
        seats.iter().filter_map(|seat| names.get(usize::from(*seat))).cloned().collect();
    (!names.is_empty()).then(|| format!("The AI plays for {}", some_of(&names, 2)))
}
