//! Which streets are in view, and the pieces' animated positions.

use std::time::Duration;

use bitstep_games::pursuit::{Point, State};
use bitstep_view::{LEAST_TARGET, Rect, Vec2, vec2};

use super::pieces::{Piece, pieces_of, to_float};
use crate::gesture::Gesture;
use crate::stopwatch::Stopwatch;

/// The seconds in which a piece or the camera covers two thirds of the distance to its target.
const PIECE_LAG: f32 = 0.08;
const CAMERA_LAG: f32 = 0.3;
/// The blocks that are shown beyond each piece: enough for its next move.
const MARGIN: f32 = 2.7;
/// The fewest blocks across the view, until the player zooms.
const NARROWEST: f32 = 11.0;
/// In pixels per block.
const LEAST_SCALE: f32 = 5.0;
const MOST_SCALE: f32 = 120.0;

#[derive(Default)]
pub struct Camera {
    pub area: Rect,
    /// Pixels per block.
    pub scale: f32,
    /// As drawn: the cars and then the evader.
    pub pieces: Vec<Piece>,
    /// Whether the player has panned or zoomed, which stops the camera from following the chase.
    pub is_by_hand: bool,
    centre: Vec2,
    stopwatch: Stopwatch,
}

impl Camera {
    /// While `is_held`, as during a drag, the streets stay where they are.
    pub fn follow(&mut self, state: &State, area: Rect, is_held: bool, now: Duration) {
        let seconds = self.stopwatch.lap(now).unwrap_or(f32::INFINITY);
        self.move_pieces(state, seconds);
        self.area = area;
        if !is_held && !self.is_by_hand {
            self.frame_the_chase(state, seconds);
        }
    }

    /// Pans for a drag, and zooms for a zoom gesture.
    pub fn obey(&mut self, gesture: Gesture) {
        let (from, to, factor) = match gesture {
            Gesture::Tap(_) => return,
            Gesture::Drag { from, to, .. } => (from, to, 1.0),
            Gesture::Zoom { from, to, factor } => (from, to, factor),
        };
        let held = self.to_map(from);
        self.scale = (self.scale * factor).clamp(LEAST_SCALE, MOST_SCALE);
        self.centre += held - self.to_map(to);
        self.is_by_hand = true;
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

    /// Moves toward a view of the evader, and of every car that fits in with it at the least scale.
    fn frame_the_chase(&mut self, state: &State, seconds: f32) {
        let evader = to_float(state.evader.position);
        let (mut least, mut most) = (evader - MARGIN, evader + MARGIN);
        for car in state.cars.iter().map(|car| to_float(car.position)) {
            let wider = (least.min(car - MARGIN), most.max(car + MARGIN));
            if ((wider.1 - wider.0) * LEAST_SCALE).cmple(self.area.size()).all() {
                (least, most) = wider;
            }
        }
        let blocks = (most - least).max(Vec2::splat(NARROWEST));
        let scale = (self.area.size() / blocks).min_element().max(LEAST_SCALE);
        let share = share_covered(seconds, CAMERA_LAG);
        self.centre = self.centre.lerp((least + most) / 2.0, share);
        self.scale += (scale - self.scale) * share;
    }

    pub fn to_screen(&self, place: Vec2) -> Vec2 {
        self.area.center() + (place - self.centre) * vec2(1.0, -1.0) * self.scale
    }

    fn to_map(&self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.area.center()) * vec2(1.0, -1.0) / self.scale.max(1.0)
    }

    pub fn at(&self, crossing: Point) -> Vec2 {
        self.to_screen(to_float(crossing))
    }

    /// The nearest crossing to a pixel.
    pub fn crossing(&self, pixel: Vec2) -> Point {
        let place = self.to_map(pixel).round();
        Point(place.x as i32, place.y as i32)
    }

    /// Returns the index of the crossing nearest to a pixel, if it is within a finger's reach.
    pub fn nearest(&self, crossings: impl Iterator<Item = Point>, pixel: Vec2) -> Option<usize> {
        let distances = crossings.map(|crossing| self.at(crossing).distance(pixel)).enumerate();
        let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance <= (0.7 * self.scale).max(LEAST_TARGET / 2.0)).then_some(index)
    }

    /// A square round a pixel, with its side in blocks.
    pub fn square(&self, middle: Vec2, side: f32) -> Rect {
        let side = side * self.scale;
        Rect::new(middle.x - side / 2.0, middle.y - side / 2.0, side, side)
    }
}

/// The fraction of the remaining distance that is covered in `seconds`, with this lag.
fn share_covered(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}

#[cfg(test)]
pub mod tests {
    use bitstep_core::Game;
    use bitstep_games::pursuit::{Config, Pursuit, Turn};

    use super::*;

    pub fn on_a_phone(config: &Config) -> (Camera, State) {
        let state = Pursuit::new(config).unwrap().start(0, &[(), ()]).unwrap();
        let mut camera = Camera::default();
        camera.follow(&state, Rect::new(0.0, 50.0, 360.0, 500.0), false, Duration::ZERO);
        (camera, state)
    }

    #[test]
    fn cars_that_drive_off_stay_in_view_with_their_next_moves() {
        let (mut camera, mut state) = on_a_phone(&Config::default());
        assert!(camera.scale > 28.0, "{}", camera.scale);
        for second in 1..=20 {
            state.cars = state.cars.iter().map(|car| car.after(Turn::Straight)).collect();
            camera.follow(&state, camera.area, false, Duration::from_secs(2 * second));
            let next = state.cars.iter().flat_map(|car| Turn::ALL.map(|turn| car.after(turn)));
            assert!(next.into_iter().all(|car| camera.area.contains(camera.at(car.position))));
        }
    }

    #[test]
    fn the_map_stays_under_the_fingers_and_then_where_it_was_put() {
        let (mut camera, state) = on_a_phone(&Config::default());
        let (before, to) = (camera.scale, vec2(100.0, 200.0));
        camera.obey(Gesture::Zoom { from: camera.at(Point(7, 1)), to, factor: 2.0 });
        camera.follow(&state, camera.area, false, Duration::from_secs(9));
        assert!(camera.at(Point(7, 1)).distance(to) < 0.01 && camera.scale == 2.0 * before);
    }
}
