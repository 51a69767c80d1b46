//! Where the dashboard's buttons and throttle lie in the window.

use bitstep::view::{Rect, Scene, vec2};
use bitstep_games::saucers::Saucers;

// In the view's units.
const HEIGHT: f32 = 116.0;
pub const MARGIN: f32 = 12.0;
const NARROWEST_BUTTON: f32 = 44.0;
const WIDEST_BUTTON: f32 = 104.0;
const BUTTON_HEIGHT: f32 = 42.0;
const GAP: f32 = 5.0;

pub struct DashboardLayout {
    pub area: Rect,
    pub buttons: Vec<Button>,
    pub throttle: Rect,
    pub unit: f32,
}

pub struct Button {
    pub place: Rect,
    /// Its saucer's index in the state; `None` for the whole formation.
    pub saucer: Option<usize>,
}

impl DashboardLayout {
    /// `None` for a spectator. A large team gets as many buttons as fit.
    pub fn new(scene: &Scene<Saucers>) -> Option<Self> {
        let team = scene.current.team(*scene.stage.people.first()?);
        let whole = scene.stage.area;
        let unit = scene.stage.unit();
        let area = Rect { y: whole.bottom() - HEIGHT * unit, h: HEIGHT * unit, ..whole };
        let left = area.x + MARGIN * unit;
        let room = area.w - (2.0 * MARGIN - GAP) * unit;
        let even_share = room / (team.clone().count() + 1) as f32;
        let stride = even_share.clamp(NARROWEST_BUTTON * unit, WIDEST_BUTTON * unit);
        // The 0.01 keeps rounding from losing the last button of an exact fit.
        let most_buttons = (room / stride + 0.01) as u16;

        let first = Rect::new(left, area.y + 8.0 * unit, stride - GAP * unit, BUTTON_HEIGHT * unit);
        let saucers = std::iter::once(None).chain(team.map(|(index, _)| Some(index)));
        let buttons = (0..most_buttons).zip(saucers).map(|(column, saucer)| Button {
            place: first.offset(vec2(stride * f32::from(column), 0.0)),
            saucer,
        });
        let throttle = Rect::new(left, first.bottom() + 8.0 * unit, room * 0.5, 30.0 * unit);
        Some(Self { area, buttons: buttons.collect(), throttle, unit })
    }
}
