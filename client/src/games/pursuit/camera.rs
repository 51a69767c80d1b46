//! Which streets are in view, and where the pieces are on their way.

use std::time::Duration;

use bitstep::view::{Rect, Scene, Vec2, vec2};
use bitstep_games::pursuit::{Point, Pursuit};

/// The seconds in which a piece or the camera covers two thirds of its way.
const PIECE_LAG: f32 = 0.08;
const CAMERA_LAG: f32 = 0.3;
/// A zone reaches so many blocks from its car, and a car farther than the second is left out of view.
const ZONE_REACH: f32 = 8.0;
const FAR: i32 = 14;

#[derive(Default)]
pub struct Camera {
    pub area: Rect,
    /// Pixels to a block.
    pub scale: f32,
    /// As drawn: the cars and then the evader, each with its heading.
    pub pieces: Vec<(Vec2, Vec2)>,
    centre: Vec2,
    shown_at: Option<Duration>,
}

pub fn to_float(Point(x, y): Point) -> Vec2 {
    vec2(x as f32, y as f32)
}

impl Camera {
    /// While `is_held`, as during a drag, the streets stay where they are.
    pub fn follow(&mut self, scene: &Scene<Pursuit>, area: Rect, is_held: bool) {
        let (state, now) = (scene.current, scene.stage.now);
        let passed = self
            .shown_at
            .replace(now)
            .map_or(f32::INFINITY, |then| now.saturating_sub(then).as_secs_f32());
        let share = |lag: f32| 1.0 - (-passed / lag).exp();
        let evader = to_float(state.evader.position);
        let cars = state.cars.iter().map(|it| (to_float(it.position), to_float(it.heading.step())));
        let pieces: Vec<_> = cars.chain([(evader, Vec2::Y)]).collect();
        if self.pieces.len() != pieces.len() {
            self.pieces.clone_from(&pieces);
        }
        for (drawn, (place, heading)) in self.pieces.iter_mut().zip(pieces) {
            *drawn = (
                drawn.0.lerp(place, share(PIECE_LAG)),
                drawn.1.lerp(heading, share(PIECE_LAG / 2.0)),
            );
        }

        self.area = area;
        if !is_held {
            let near =
                state.cars.iter().filter(|it| (it.position - state.evader.position).reach() <= FAR);
            let grow = |(least, most): (Vec2, Vec2), car: Vec2| {
                (least.min(car - ZONE_REACH), most.max(car + ZONE_REACH))
            };
            let (least, most) = near
                .map(|it| to_float(it.position))
                .fold((evader - ZONE_REACH / 2.0, evader + ZONE_REACH / 2.0), grow);
            let scale = (area.size() / (most - least).max(Vec2::splat(2.0 * ZONE_REACH)))
                .min_element()
                .max(4.0);
            self.centre = self.centre.lerp((least + most) / 2.0, share(CAMERA_LAG));
            self.scale += (scale - self.scale) * share(CAMERA_LAG);
        }
    }

    pub fn to_screen(&self, place: Vec2) -> Vec2 {
        self.area.center() + (place - self.centre) * vec2(1.0, -1.0) * self.scale
    }

    pub fn at(&self, crossing: Point) -> Vec2 {
        self.to_screen(to_float(crossing))
    }

    /// The nearest crossing to a pixel.
    pub fn crossing(&self, pixel: Vec2) -> Point {
        let place = (self.centre
            + (pixel - self.area.center()) * vec2(1.0, -1.0) / self.scale.max(1.0))
        .round();
        Point(place.x as i32, place.y as i32)
    }

    /// A square round a pixel, with its side in blocks.
    pub fn square(&self, middle: Vec2, side: f32) -> Rect {
        let side = side * self.scale;
        Rect::new(middle.x - side / 2.0, middle.y - side / 2.0, side, side)
    }
}
