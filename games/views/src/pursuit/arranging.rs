//! The set-up screen: placing and turning cars, and placing the evader.

use bitstep_games::pursuit::{Car, Config, MOST_CARS, Point};
use bitstep_view::Vec2;

use super::camera::Camera;
use crate::gesture::Gesture;

#[derive(Default)]
pub struct Arranging {
    /// The drag in progress, and where it began.
    drag: Option<(Vec2, Dragged)>,
}

#[derive(Clone, Copy)]
enum Dragged {
    Map,
    /// A car's index. The evader comes after the cars.
    Piece(usize),
}

impl Arranging {
    pub fn holds_a_piece(&self) -> bool {
        matches!(self.drag, Some((_, Dragged::Piece(_))))
    }

    /// Moves a piece or the camera. Call this once per drawn frame.
    pub fn arrange(&mut self, config: &mut Config, gesture: Option<Gesture>, camera: &mut Camera) {
        let before = config.clone();
        // The config gives the evader's position relative to the first car, which may be about to move.
        let mut evader = config.cars[0].position + config.evader;
        let places: Vec<_> = config.cars.iter().map(|car| car.position).chain([evader]).collect();
        let piece_at = |pixel| camera.nearest(places.iter().copied(), pixel);
        match gesture {
            Some(Gesture::Tap(at)) => tap(piece_at(at), camera.crossing(at), &mut config.cars),
            Some(drag @ Gesture::Drag { start, to, .. }) => {
                let dragged = match self.drag {
                    Some((began, dragged)) if began == start => dragged,
                    _ => piece_at(start).map_or(Dragged::Map, Dragged::Piece),
                };
                self.drag = Some((start, dragged));
                match dragged {
                    Dragged::Map => camera.obey(drag),
                    Dragged::Piece(_) if places.contains(&camera.crossing(to)) => {}
                    Dragged::Piece(index) => {
                        let car = config.cars.get_mut(index).map(|car| &mut car.position);
                        *car.unwrap_or(&mut evader) = camera.crossing(to);
                    }
                }
            }
            Some(zoom) => camera.obey(zoom),
            None => self.drag = None,
        }
        config.evader = evader - config.cars[0].position;
        // A drag skips the crossings at which the evader would be caught already.
        let is_caught = config.cars.iter().any(|car| (car.position - evader).reach() <= 1);
        if is_caught && self.holds_a_piece() {
            *config = before;
        }
    }
}

/// A tap turns a car, or puts a new car on an empty crossing.
fn tap(piece: Option<usize>, crossing: Point, cars: &mut Vec<Car>) {
    match piece {
        Some(index) => {
            if let Some(car) = cars.get_mut(index) {
                car.heading = car.heading.turned(1);
            }
        }
        None if cars.len() < MOST_CARS => cars.push(Car { position: crossing, ..Car::default() }),
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use bitstep_games::pursuit::Heading;

    use super::*;
    use crate::pursuit::camera::tests::on_a_phone;

    /// Applies a gesture to the default start, whose evader is at (2, 6) and whose first car is at
    /// the origin.
    fn after(gesture: impl Fn(&Camera) -> Gesture) -> (Config, Camera) {
        let mut config = Config::default();
        let (mut camera, _) = on_a_phone(&config);
        Arranging::default().arrange(&mut config, Some(gesture(&camera)), &mut camera);
        (config, camera)
    }

    fn drag(camera: &Camera, from: Point, miss: f32, to: Point) -> Gesture {
        let start = camera.at(from) + Vec2::X * miss;
        Gesture::Drag { start, from: start, to: camera.at(to) }
    }

    #[test]
    fn a_drag_takes_a_piece_that_it_nearly_hits_and_otherwise_the_map() {
        let (config, camera) = after(|camera| drag(camera, Point(2, 6), 20.0, Point(4, 4)));
        assert_eq!((config.evader, config.cars.len(), camera.is_by_hand), (Point(4, 4), 2, false));
        let (config, camera) = after(|camera| drag(camera, Point(5, 5), 0.0, Point(4, 4)));
        assert_eq!((config, camera.is_by_hand), (Config::default(), true));
    }

    #[test]
    fn no_piece_is_dragged_into_a_capture_or_onto_another() {
        for (from, to) in
            [(Point(2, 6), Point(1, 1)), (Point(0, 0), Point(2, 5)), (Point(0, 0), Point(7, 1))]
        {
            assert_eq!(after(|camera| drag(camera, from, 0.0, to)).0, Config::default());
        }
    }

    #[test]
    fn a_tap_turns_a_car_or_adds_one() {
        let cars = |crossing| after(|camera| Gesture::Tap(camera.at(crossing))).0.cars;
        assert_eq!(cars(Point(0, 0))[0].heading, Heading::East);
        assert_eq!(cars(Point(5, 4))[2].position, Point(5, 4));
    }
}
