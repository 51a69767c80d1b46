//! Flying saucers from above, with a camera that follows the race.

mod camera;
mod cockpit;
mod craft;
mod dashboard;
mod strip;
mod track;

use bitstep::view::{Controls, Painter, Rect, Scene, Vec2, View, to_float};
use bitstep_games::saucers::{Input, Saucer, Saucers, State};

use self::camera::Camera;
use self::cockpit::Cockpit;
use self::dashboard::Dashboard;

pub struct SaucersView {
    camera: Camera,
    cockpit: Cockpit,
}

impl SaucersView {
    pub fn new(game: &Saucers) -> Self {
        Self { camera: Camera::default(), cockpit: Cockpit::new(game) }
    }

    /// The selected saucer; else the leading ones of the viewer's team; else whoever still flies;
    /// else the farthest landing.
    fn subject(&self, scene: &Scene<Saucers>) -> Vec2 {
        let (saucers, team) = (&scene.current.saucers, scene.stage.viewpoint);
        type Wish<'a> = &'a dyn Fn(usize, &Saucer) -> bool;
        let wishes: [Wish; 4] = [
            &|index, _| self.cockpit.selected == Some(index),
            &|_, saucer| saucer.team == team && saucer.is_flying(),
            &|_, saucer| saucer.is_flying(),
            &|_, _| true,
        ];
        let granted = wishes.iter().find_map(|wish| {
            let wanted = (0..saucers.len()).filter(|&index| wish(index, &saucers[index]));
            let places: Vec<Vec2> = wanted.map(|index| place(scene, index)).collect();
            let front = *places.iter().max_by(|a, b| a.x.total_cmp(&b.x))?;
            let pack = places.iter().filter(|place| place.distance(front) < PACK_SIZE);
            Some(pack.clone().sum::<Vec2>() / pack.count() as f32)
        });
        granted.unwrap_or_default()
    }
}

/// The camera centres on the saucers within this many metres of the foremost.
const PACK_SIZE: f32 = 30.0;

impl View<Saucers> for SaucersView {
    const TITLE: &'static str = "Flying saucers";
    const HELP: &'static str = "The team whose saucer lands furthest wins. Steer and throttle with \
        the arrows, or hold the pointer where you want to go. Tab picks one saucer, and Space the formation.";

    fn draw_ghost(&mut self, scene: &Scene<Saucers>, painter: &Painter) {
        craft::draw(painter, &self.camera, scene, None);
    }

    fn draw(&mut self, scene: &Scene<Saucers>, painter: &Painter) {
        let (area, dashboard) = (scene.stage.area, Dashboard::new(scene));
        let top = Rect { h: strip::HEIGHT * scene.stage.unit(), ..area };
        let bottom = dashboard.as_ref().map_or(area.bottom(), |it| it.area.y);
        let sky = Rect { y: top.bottom(), h: (bottom - top.bottom()).max(1.0), ..area };
        self.camera.follow(scene, sky, self.subject(scene));

        track::draw(painter, &self.camera, scene);
        craft::draw(painter, &self.camera, scene, self.cockpit.selected);
        strip::draw(painter, top, &self.camera, scene);
        dashboard.inspect(|dashboard| dashboard.draw(painter, scene, &self.cockpit));
    }

    fn react(&mut self, scene: &Scene<Saucers>, controls: &Controls) {
        self.camera.react(controls);
        if let Some(dashboard) = Dashboard::new(scene) {
            self.cockpit.react(scene, controls, &self.camera, &dashboard);
        }
    }

    fn input(&mut self, game: &Saucers, state: &State, seat: u8, _: &Controls) -> Option<Input> {
        Some(self.cockpit.input(game, state, seat))
    }
}

/// Where a saucer is on the track at this moment.
fn place(scene: &Scene<Saucers>, index: usize) -> Vec2 {
    let [from, to] = [scene.previous, scene.current].map(|state| state.saucers[index].position);
    to_float(from).lerp(to_float(to), scene.blend)
}
