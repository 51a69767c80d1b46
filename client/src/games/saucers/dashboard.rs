//! The bar along the bottom: a button for the formation and for each saucer, and the throttle.

use bitstep::view::{Align, Outline, Painter, Rect, Scene, theme, vec2};
use bitstep_games::saucers::Saucers;

use super::cockpit::Cockpit;
use super::craft;

// In the view's units.
const HEIGHT: f32 = 116.0;
const MARGIN: f32 = 12.0;
const BUTTON_WIDTHS: (f32, f32) = (44.0, 104.0);
const BUTTON_HEIGHT: f32 = 42.0;
const GAP: f32 = 5.0;

const HELP: &str = "Steer: hold the pointer, or Up and Down.   Throttle: Left and Right, or the wheel.   \
                    Pick: click, or Tab.   All: Space.   Zoom: + and -";
const SHORT_HELP: &str = "Hold to steer. Tap a saucer to fly it alone.";

pub struct Dashboard {
    pub area: Rect,
    /// Each button, with its saucer's index in the state; `None` for the whole formation.
    pub buttons: Vec<(Rect, Option<usize>)>,
    pub throttle: Rect,
    unit: f32,
}

impl Dashboard {
    /// `None` for one who only watches. A large team gets as many buttons as fit.
    pub fn new(scene: &Scene<Saucers>) -> Option<Self> {
        let (team, whole) = (scene.current.team(*scene.stage.people.first()?), scene.stage.area);
        let unit = scene.stage.unit();
        let area = Rect { y: whole.bottom() - HEIGHT * unit, h: HEIGHT * unit, ..whole };
        let (left, room) = (area.x + MARGIN * unit, area.w - (2.0 * MARGIN - GAP) * unit);
        let even = room / (team.clone().count() + 1) as f32;
        let stride = even.clamp(BUTTON_WIDTHS.0 * unit, BUTTON_WIDTHS.1 * unit);

        let first = Rect::new(left, area.y + 8.0 * unit, stride - GAP * unit, BUTTON_HEIGHT * unit);
        let places = (0..(room / stride + 0.01) as u16)
            .map(|at| first.offset(vec2(stride * f32::from(at), 0.0)));
        let buttons = places.zip([None].into_iter().chain(team.map(|(index, _)| Some(index))));
        let throttle = Rect::new(left, first.bottom() + 8.0 * unit, room * 0.5, 30.0 * unit);
        Some(Self { area, buttons: buttons.collect(), throttle, unit })
    }

    pub fn draw(&self, painter: &Painter, scene: &Scene<Saucers>, cockpit: &Cockpit) {
        let unit = self.unit;
        let write = |text: &str, at, size: f32, room, align, colour| {
            painter.text(text, at, painter.size_to_fit(text, size * unit, room), align, colour);
        };
        painter.fill(&Outline::rounded(self.area, 0.0), theme::PANEL);
        let (colour, tank) = (theme::seat(scene.stage.viewpoint), craft::fullest_tank(scene.game));
        for (number, &(place, index)) in self.buttons.iter().enumerate() {
            let shape = Outline::rounded(place, 6.0 * unit);
            painter.fill(&shape, theme::BACKGROUND);
            let (middle, room) = (place.center(), place.w * 0.9);
            match index.map(|index| &scene.current.saucers[index]) {
                None => write("All", middle, 16.0, room, Align::Centre, theme::TEXT),
                Some(saucer) if saucer.is_flying() => {
                    let level = Rect { w: place.w * saucer.fuel.to_f32() / tank, ..place };
                    painter.fill(&Outline::rounded(level, 6.0 * unit), colour.with_alpha(0.45));
                    write(&number.to_string(), middle, 16.0, room, Align::Centre, theme::TEXT);
                }
                Some(down) => {
                    write(&craft::fate(down), middle, 13.0, room, Align::Centre, theme::QUIET)
                }
            }
            if index == cockpit.selected {
                painter.stroke(&shape, 2.0 * unit, theme::TEXT);
            }
        }

        let bar = self.throttle;
        painter.fill(&Outline::rounded(bar, 6.0 * unit), theme::BACKGROUND);
        let level = Rect { w: bar.w * cockpit.throttle(), ..bar };
        painter.fill(&Outline::rounded(level, 6.0 * unit), theme::WARNING.with_alpha(0.45));
        write(
            &cockpit.throttle_label(),
            bar.center(),
            15.0,
            bar.w * 0.9,
            Align::Centre,
            theme::TEXT,
        );
        let (reading, tone) = cockpit.reading(scene);
        let beside = vec2(bar.right() + MARGIN * unit, bar.center().y);
        write(&reading, beside, 15.0, bar.w - 2.0 * MARGIN * unit, Align::Left, tone);

        let help = if self.area.w > 700.0 * unit { HELP } else { SHORT_HELP };
        let at = vec2(bar.x, self.area.bottom() - 14.0 * unit);
        write(help, at, 13.0, self.area.w - 2.0 * MARGIN * unit, Align::Left, theme::QUIET);
    }
}
