//! One car's capture map, solved backwards from the capture.

use std::sync::LazyLock;

use super::{Car, Heading, Point, Turn};

/// How far the map is solved. A zone reaches 7 blocks, and solving twice as far shows that nothing
/// lies beyond.
const REACH: i32 = 15;

/// The moves to a capture for each position of the evader, by a car at the origin that faces north.
static MAP: LazyLock<Vec<Option<u8>>> = LazyLock::new(solve_map);

/// Each pass adds the places that take one more move, until a pass adds none.
fn solve_map() -> Vec<Option<u8>> {
    let car = Car::default();
    let mut map: Vec<_> =
        Point::all_within(REACH).map(|evader| car.catches(evader).then_some(0)).collect();
    for moves in 1.. {
        let known = |car, evader| look_up(&map, car, evader);
        let mut next = map.clone();
        for (evader, value) in Point::all_within(REACH).zip(&mut next) {
            let wins = |turn| value_after_move(car.after(turn), evader, known).is_some();
            if value.is_none() && Turn::ALL.into_iter().any(wins) {
                *value = Some(moves);
            }
        }
        if next == map {
            break;
        }
        map = next;
    }
    map
}

fn look_up(map: &[Option<u8>], car: Car, evader: Point) -> Option<u8> {
    let index = car.sees(evader).index_within(REACH)?;
    map[index]
}

impl Car {
    /// How many moves this car alone needs to catch `evader`, with the police to move; `None` if
    /// the evader is outside its zone.
    pub fn moves_to_catch(self, evader: Point) -> Option<u8> {
        look_up(&MAP, self, evader)
    }

    /// Each crossing of the car's zone, with the moves needed to catch an evader there.
    pub fn zone(self) -> impl Iterator<Item = (Point, u8)> {
        Point::all_within(REACH).filter_map(move |offset| {
            let place = self.position + offset;
            Some((place, self.moves_to_catch(place)?))
        })
    }

    /// The moves that the car still needs after this turn.
    pub(super) fn moves_after(self, turn: Turn, evader: Point) -> Option<u8> {
        value_after_move(self.after(turn), evader, Self::moves_to_catch)
    }
}

/// The moves that a car still needs when it has just moved. `value` returns that count with the
/// police to move.
fn value_after_move(
    car: Car,
    evader: Point,
    value: impl Fn(Car, Point) -> Option<u8>,
) -> Option<u8> {
    if car.catches(evader) {
        return Some(0);
    }
    value_after_best_step(evader, |place| value(car, place))
}

/// The greatest `value` of the evader's four steps; `None` if any of them escapes.
pub(super) fn value_after_best_step(
    evader: Point,
    value: impl Fn(Point) -> Option<u8>,
) -> Option<u8> {
    let mut most = 0;
    for heading in Heading::ALL {
        most = most.max(value(evader + heading.step())?);
    }
    Some(most)
}
