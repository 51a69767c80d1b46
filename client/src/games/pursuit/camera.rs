//! Which streets are in view, and where the pieces are on their way.

use std::time::Duration;

use bitstep::view::{Rect, Scene, Vec2, vec2};
use bitstep_games::pursuit::{Point, Pursuit, State};

use super::pieces::{Piece, pieces_of, to_float};

/// The seconds in which a piece or the camera covers two thirds of its way.
const PIECE_LAG: f32 = 0.08;
const CAMERA_LAG: f32 = 0.3;
/// A zone reaches so many blocks from its car.
const ZONE_REACH: f32 = 8.0;
/// A car more blocks than this from the evader is left out of view.
const FAR: i32 = 14;

#[derive(Default)]
pub struct Camera {
    pub area: Rect,
    /// Pixels to a block.
    pub scale: f32,
    /// As drawn: the cars and then the evader.
    pub pieces: Vec<Piece>,
    centre: Vec2,
    shown_at: Option<Duration>,
}

impl Camera {
    /// While `is_held`, as during a drag, the streets stay where they are.
    pub fn follow(&mut self, scene: &Scene<Pursuit>, area: Rect, is_held: bool) {
        let now = scene.stage.now;
        let seconds = match self.shown_at.replace(now) {
            Some(then) => now.saturating_sub(then).as_secs_f32(),
            None => f32::INFINITY,
        };
        self.move_pieces(scene.current, seconds);
        self.area = area;
        if !is_held {
            self.frame_the_chase(scene.current, seconds);
        }
    }

    fn move_pieces(&mut self, state: &State, seconds: f32) {
        let targets = pieces_of(state);
        if self.pieces.len() != targets.len() {
            self.pieces.clone_from(&targets);
        }
        for (drawn, target) in self.pieces.iter_mut().zip(targets) {
            drawn.place = drawn.place.lerp(target.place, share_covered(seconds, PIECE_LAG));
            drawn.heading =
                drawn.heading.lerp(target.heading, share_covered(seconds, PIECE_LAG / 2.0));
        }
    }

    /// Moves toward a view of the evader and of the zones of the cars near it.
    fn frame_the_chase(&mut self, state: &State, seconds: f32) {
        let evader = to_float(state.evader.position);
        let mut least = evader - ZONE_REACH / 2.0;
        let mut most = evader + ZONE_REACH / 2.0;
        for car in &state.cars {
            if (car.position - state.evader.position).reach() <= FAR {
                least = least.min(to_float(car.position) - ZONE_REACH);
                most = most.max(to_float(car.position) + ZONE_REACH);
            }
        }
        let blocks = (most - least).max(Vec2::splat(2.0 * ZONE_REACH));
        let scale = (self.area.size() / blocks).min_element().max(4.0);
        let share = share_covered(seconds, CAMERA_LAG);
        self.centre = self.centre.lerp((least + most) / 2.0, share);
        self.scale += (scale - self.scale) * share;
    }

    pub fn to_screen(&self, place: Vec2) -> Vec2 {
        self.area.center() + (place - self.centre) * vec2(1.0, -1.0) * self.scale
    }

    pub fn at(&self, crossing: Point) -> Vec2 {
        self.to_screen(to_float(crossing))
    }

    /// The nearest crossing to a pixel.
    pub fn crossing(&self, pixel: Vec2) -> Point {
        let from_centre = (pixel - self.area.center()) * vec2(1.0, -1.0) / self.scale.max(1.0);
        let place = (self.centre + from_centre).round();
        Point(place.x as i32, place.y as i32)
    }

    /// A square round a pixel, with its side in blocks.
    pub fn square(&self, middle: Vec2, side: f32) -> Rect {
        let side = side * self.scale;
        Rect::new(middle.x - side / 2.0, middle.y - side / 2.0, side, side)
    }
}

/// The share of its way that something with this lag covers in so many seconds.
fn share_covered(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}
