//! The bar along the bottom: a button for the formation and for each saucer, and the throttle.

use bitstep::view::{Align, Outline, Painter, Rect, Scene, theme, vec2};
use bitstep_games::saucers::Saucers;

use super::cockpit::Cockpit;
use super::craft;
use super::dashboard_layout::{Button, DashboardLayout, MARGIN};
use crate::games::text::Pen;

const HELP: &str = "Steer: hold the pointer, or Up and Down.   Throttle: Left and Right, or the wheel.   \
                    Pick: click, or Tab.   All: Space.   Zoom: + and -";
const SHORT_HELP: &str = "Hold to steer. Tap a saucer to fly it alone.";

pub fn draw(
    painter: &Painter,
    layout: &DashboardLayout,
    scene: &Scene<Saucers>,
    cockpit: &Cockpit,
) {
    let &DashboardLayout { area, throttle, unit, .. } = layout;
    painter.fill(&Outline::rounded(area, 0.0), theme::PANEL);
    draw_buttons(painter, layout, scene, cockpit.selected);
    draw_throttle(painter, layout, cockpit);

    let pen = Pen::new(painter, unit, Align::Left);
    let (reading, colour) = cockpit.reading(scene);
    let reading_at = vec2(throttle.right() + MARGIN * unit, throttle.center().y);
    pen.write(&reading, reading_at, 15.0, throttle.w - 2.0 * MARGIN * unit, colour);

    let help = if area.w > 700.0 * unit { HELP } else { SHORT_HELP };
    let help_at = vec2(throttle.x, area.bottom() - 14.0 * unit);
    pen.write(help, help_at, 13.0, area.w - 2.0 * MARGIN * unit, theme::QUIET);
}

/// A saucer's button is its fuel gauge too.
fn draw_buttons(
    painter: &Painter,
    layout: &DashboardLayout,
    scene: &Scene<Saucers>,
    selected: Option<usize>,
) {
    let unit = layout.unit;
    let pen = Pen::new(painter, unit, Align::Centre);
    let colour = theme::seat(scene.stage.viewpoint);
    let tank = craft::fullest_tank(scene.game);
    for (number, &Button { place, saucer }) in layout.buttons.iter().enumerate() {
        let shape = Outline::rounded(place, 6.0 * unit);
        painter.fill(&shape, theme::BACKGROUND);
        let middle = place.center();
        let room = place.w * 0.9;
        match saucer.map(|index| &scene.current.saucers[index]) {
            None => pen.write("All", middle, 16.0, room, theme::TEXT),
            Some(flying) if flying.is_flying() => {
                let level = Rect { w: place.w * flying.fuel.to_f32() / tank, ..place };
                painter.fill(&Outline::rounded(level, 6.0 * unit), colour.with_alpha(0.45));
                pen.write(&number.to_string(), middle, 16.0, room, theme::TEXT);
            }
            Some(down) => pen.write(&craft::fate(down), middle, 13.0, room, theme::QUIET),
        }
        if saucer == selected {
            painter.stroke(&shape, 2.0 * unit, theme::TEXT);
        }
    }
}

fn draw_throttle(painter: &Painter, layout: &DashboardLayout, cockpit: &Cockpit) {
    let &DashboardLayout { throttle, unit, .. } = layout;
    painter.fill(&Outline::rounded(throttle, 6.0 * unit), theme::BACKGROUND);
    let level = Rect { w: throttle.w * cockpit.throttle(), ..throttle };
    painter.fill(&Outline::rounded(level, 6.0 * unit), theme::WARNING.with_alpha(0.45));
    let pen = Pen::new(painter, unit, Align::Centre);
    pen.write(&cockpit.throttle_label(), throttle.center(), 15.0, throttle.w * 0.9, theme::TEXT);
}
