//! Which part of the track the window shows.

use std::time::Duration;

use bitstep::view::{Controls, KeyCode, Rect, Scene, Vec2, vec2};
use bitstep_games::saucers::Saucers;

/// The metres shown beyond each edge, and the most that are shown across a wide track.
const VERGE: f32 = 2.5;
const WIDEST_VIEW: f32 = 64.0;
/// The camera makes up this much of its lag in a second, as an exponent.
const CHASE: f32 = 3.0;
const ZOOM_STEP: f32 = 1.25;
const ZOOMS: (f32, f32) = (0.25, 4.0);

pub struct Camera {
    /// The part of the window that shows the track.
    pub sky: Rect,
    /// The point of the track in the middle of that.
    pub centre: Vec2,
    /// Pixels a metre.
    pub scale: f32,
    /// The screen's direction for +x: right in a wide window, and up in a tall one.
    pub forward: Vec2,
    zoom: f32,
    moved_at: Option<Duration>,
}

impl Default for Camera {
    fn default() -> Self {
        let (sky, centre) = Default::default();
        Self { sky, centre, scale: 1.0, forward: Vec2::X, zoom: 1.0, moved_at: None }
    }
}

impl Camera {
    pub fn react(&mut self, controls: &Controls) {
        let pressed = |key| i32::from(controls.was_pressed(key));
        let steps = pressed(KeyCode::Equal) - pressed(KeyCode::Minus);
        self.zoom = (self.zoom * ZOOM_STEP.powi(steps)).clamp(ZOOMS.0, ZOOMS.1);
    }

    pub fn follow(&mut self, scene: &Scene<Saucers>, sky: Rect, subject: Vec2) {
        let width = scene.game.config().track_width.to_f32() + 2.0 * VERGE;
        let shown = width.min(WIDEST_VIEW) / self.zoom;
        let leeway = (width - shown).max(0.0) / 2.0;
        let target = vec2(subject.x, subject.y.clamp(-leeway, leeway));

        let before = self.moved_at.replace(scene.stage.now);
        let seconds =
            before.map_or(f32::INFINITY, |at| (scene.stage.now.abs_diff(at)).as_secs_f32());
        // However fast the subject goes, it stays in sight.
        let lag = ((self.centre - target) * (-CHASE * seconds).exp()).clamp_length_max(shown / 2.0);
        self.centre = target + lag;
        self.forward = if sky.w >= sky.h { Vec2::X } else { Vec2::NEG_Y };
        (self.sky, self.scale) = (sky, sky.size().min_element() / shown);
    }

    /// A direction on the track as one on the screen, and the other way round.
    pub fn turned(&self, direction: Vec2) -> Vec2 {
        self.forward * direction.x - self.forward.perp() * direction.y
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.sky.center() + self.turned(point - self.centre) * self.scale
    }

    pub fn to_track(&self, pixel: Vec2) -> Vec2 {
        self.centre + self.turned(pixel - self.sky.center()) / self.scale
    }

    /// How far the view reaches from its centre, along the track and across it.
    pub fn reach(&self) -> Vec2 {
        self.turned(self.sky.size()).abs() / self.scale / 2.0
    }

    pub fn shows(&self, point: Vec2, margin: f32) -> bool {
        (point - self.centre).abs().cmplt(self.reach() + margin).all()
    }
}
