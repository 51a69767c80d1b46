//! One car's capture map, solved backwards from the capture.

use std::sync::LazyLock;

use super::{Car, Heading, Point, Turn};

/// The map reaches 7 blocks. Solving twice as far shows that nothing lies beyond.
const REACH: i32 = 15;

/// For a car at the origin that faces north.
static MAP: LazyLock<Vec<Option<u8>>> = LazyLock::new(|| {
    let mut map: Vec<_> =
        Point::all_within(REACH).map(|it| (it.reach() <= 1).then_some(0)).collect();
    for moves in 1.. {
        let known = |car: Car, evader| *map.get(car.sees(evader).index_within(REACH)?)?;
        let wins = |evader| {
            Turn::ALL
                .iter()
                .any(|&turn| after_move(Car::default().after(turn), evader, known).is_some())
        };
        let next: Vec<_> = Point::all_within(REACH)
            .zip(&map)
            .map(|(evader, value)| value.or(wins(evader).then_some(moves)))
            .collect();
        if next == map {
            break;
        }
        map = next;
    }
    map
});

impl Car {
    /// How many moves this car alone needs to catch an evader there, with the police to move.
    /// `None` is outside its zone.
    pub fn moves_to_catch(self, evader: Point) -> Option<u8> {
        MAP[self.sees(evader).index_within(REACH)?]
    }

    /// Each crossing of its zone, with those moves.
    pub fn zone(self) -> impl Iterator<Item = (Point, u8)> {
        Point::all_within(REACH).filter_map(move |it| {
            Some((self.position + it, self.moves_to_catch(self.position + it)?))
        })
    }

    /// The moves that it still needs once it has made this one.
    pub(super) fn moves_after(self, turn: Turn, evader: Point) -> Option<u8> {
        after_move(self.after(turn), evader, Self::moves_to_catch)
    }
}

fn after_move(car: Car, evader: Point, value: impl Fn(Car, Point) -> Option<u8>) -> Option<u8> {
    if (car.position - evader).reach() <= 1 {
        return Some(0);
    }
    Heading::ALL.iter().try_fold(0, |most, way| Some(value(car, evader + way.step())?.max(most)))
}
