//! Which part of the track the window shows.

use std::time::Duration;

use bitstep_games::saucers::Saucers;
use bitstep_view::{Rect, Vec2, vec2};

use crate::stopwatch::Stopwatch;

/// The metres shown beyond each edge.
const VERGE: f32 = 2.5;
/// The most metres that are shown across a wide track.
const WIDEST_VIEW: f32 = 64.0;
/// The rate at which the camera's lag decays, per second.
const CHASE: f32 = 3.0;
/// Until the player zooms, a metre has at least this many pixels, so that a saucer's number can be read.
const LEAST_SCALE: f32 = 12.0;
const LEAST_ZOOM: f32 = 0.25;
const MOST_ZOOM: f32 = 4.0;

pub struct Camera {
    /// The part of the window that shows the track.
    pub area: Rect,
    /// The point of the track at the middle of `area`.
    pub centre: Vec2,
    /// Pixels per metre.
    pub scale: f32,
    /// The screen's direction for +x: right in a wide window, and up in a tall one.
    pub forward: Vec2,
    zoom: f32,
    stopwatch: Stopwatch,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            area: Rect::default(),
            centre: Vec2::ZERO,
            scale: 1.0,
            forward: Vec2::X,
            zoom: 1.0,
            stopwatch: Stopwatch::default(),
        }
    }
}

impl Camera {
    pub fn zoom_by(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
    }

    pub fn follow(&mut self, game: &Saucers, area: Rect, subject: Vec2, now: Duration) {
        let width = game.config().track_width.to_f32() + 2.0 * VERGE;
        let legible = area.size().min_element() / LEAST_SCALE;
        let shown = width.min(WIDEST_VIEW).min(legible) / self.zoom;
        let leeway = (width - shown).max(0.0) / 2.0;
        let target = vec2(subject.x, subject.y.clamp(-leeway, leeway));

        let seconds = self.stopwatch.lap(now).unwrap_or(f32::INFINITY);
        // However fast the subject goes, it stays in sight.
        let lag = ((self.centre - target) * (-CHASE * seconds).exp()).clamp_length_max(shown / 4.0);
        self.centre = target + lag;
        self.forward = if area.w >= area.h { Vec2::X } else { Vec2::NEG_Y };
        self.area = area;
        self.scale = area.size().min_element() / shown;
    }

    /// Converts a direction on the track to a direction on the screen, or back.
    pub fn turned(&self, direction: Vec2) -> Vec2 {
        self.forward * direction.x - self.forward.perp() * direction.y
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.area.center() + self.turned(point - self.centre) * self.scale
    }

    pub fn to_track(&self, pixel: Vec2) -> Vec2 {
        self.centre + self.turned(pixel - self.area.center()) / self.scale
    }

    /// How far the view reaches from its centre, along the track and across it.
    pub fn reach(&self) -> Vec2 {
        self.turned(self.area.size()).abs() / self.scale / 2.0
    }

    pub fn shows(&self, point: Vec2, margin: f32) -> bool {
        (point - self.centre).abs().cmplt(self.reach() + margin).all()
    }
}

#[test]
fn the_subject_stays_in_view_and_a_pixel_leads_back_to_its_place() {
    let game = <Saucers as bitstep_core::Game>::new(&Default::default()).unwrap();
    for (width, height) in [(360.0, 480.0), (960.0, 500.0)] {
        let (mut camera, area) = (Camera::default(), Rect::new(0.0, 80.0, width, height));
        for frame in 0..200 {
            let subject = vec2(frame as f32, 19.0);
            camera.follow(&game, area, subject, Duration::from_millis(50 * frame));
            let pixel = camera.to_screen(subject);
            assert!(area.contains(pixel) && camera.to_track(pixel).distance(subject) < 1e-3);
        }
        assert!(camera.scale >= 11.0);
    }
}
