//! The bar along the bottom: the match, and the state of the connection.

use crate::driver::{Connection, Driver};
use crate::view::{Align, Outline, Painter, Rect, theme, vec2};

pub const HEIGHT: f32 = 28.0;
const TEXT_SIZE: f32 = 14.0;
const MARGIN: f32 = 12.0;
/// Above this round trip, in milliseconds, corrections are easy to see.
const SLOW_PING: f64 = 150.0;

pub fn draw(driver: &Driver, painter: &Painter, window: Rect) {
    let bar = Rect { y: window.bottom() - HEIGHT, h: HEIGHT, ..window };
    painter.fill(&Outline::rounded(bar, 0.0), theme::PANEL);
    let Some(round) = &driver.round else { return };
    let middle = bar.center().y;
    let title = format!("{}, seed {}", round.setup.game, round.setup.seed);
    painter.text(&title, vec2(MARGIN, middle), TEXT_SIZE, Align::Left, theme::QUIET);

    if let Some(Connection { link, rtt_ms, .. }) = driver.connection() {
        let colour = if rtt_ms > SLOW_PING { theme::WARNING } else { theme::TEXT };
        let at = vec2(bar.right() - MARGIN, middle);
        painter.text(&format!("{link}, ping {rtt_ms:.0} ms"), at, TEXT_SIZE, Align::Right, colour);
    }
}
