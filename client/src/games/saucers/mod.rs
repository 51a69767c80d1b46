//! Flying saucers from above, with a camera that follows the race.

mod camera;
mod cockpit;
mod craft;
mod dashboard;
mod dashboard_layout;
mod overview;
mod subject;
mod track;

use bitstep::view::{Controls, Painter, Rect, RoomRule, Scene, View};
use bitstep_games::saucers::{Input, Saucers, State};

use self::camera::Camera;
use self::cockpit::Cockpit;
use self::dashboard_layout::DashboardLayout;

pub struct SaucersView {
    camera: Camera,
    cockpit: Cockpit,
}

impl SaucersView {
    pub fn new(game: &Saucers) -> Self {
        Self { camera: Camera::default(), cockpit: Cockpit::new(game) }
    }
}

impl View<Saucers> for SaucersView {
    const TITLE: &'static str = "Flying saucers";
    const HELP: &'static str = "The team whose saucer lands furthest wins. Steer and throttle with \
        the arrows, or hold the pointer where you want to go. Tab picks one saucer, and Space the formation.";
    const ROOM_RULES: &'static [RoomRule] = &[
        RoomRule { label: "Saucers each", key: "team_size", unit: 1, steps: &[1, 2, 4, 6, 8, 12] },
        RoomRule { label: "Fuel", key: "fuel", unit: 1, steps: &[1, 2, 5, 10, 20] },
    ];

    fn is_out(state: &State, seat: u8) -> bool {
        !state.team(seat).any(|(_, saucer)| saucer.is_flying())
    }

    fn draw_ghost(&mut self, scene: &Scene<Saucers>, painter: &Painter) {
        craft::draw(painter, &self.camera, scene, None);
    }

    fn draw(&mut self, scene: &Scene<Saucers>, painter: &Painter) {
        let area = scene.stage.area;
        let dashboard = DashboardLayout::new(scene);
        let top = Rect { h: overview::HEIGHT * scene.stage.unit(), ..area };
        let bottom = dashboard.as_ref().map_or(area.bottom(), |dashboard| dashboard.area.y);
        let track_area = Rect { y: top.bottom(), h: (bottom - top.bottom()).max(1.0), ..area };
        self.camera.follow(scene, track_area, subject::find(scene, self.cockpit.selected));

        track::draw(painter, &self.camera, scene);
        craft::draw(painter, &self.camera, scene, self.cockpit.selected);
        overview::draw(painter, top, &self.camera, scene);
        if let Some(layout) = &dashboard {
            dashboard::draw(painter, layout, scene, &self.cockpit);
        }
    }

    fn react(&mut self, scene: &Scene<Saucers>, controls: &Controls) {
        self.camera.react(controls);
        if let Some(dashboard) = DashboardLayout::new(scene) {
            self.cockpit.react(scene, controls, &self.camera, &dashboard);
        }
    }

    fn input(&mut self, game: &Saucers, state: &State, seat: u8, _: &Controls) -> Option<Input> {
        Some(self.cockpit.input(game, state, seat))
    }
}
