use std::collections::BTreeMap;

use bitstep_games::pursuit::{Car, Exact, Heading, Point, Zones};

use crate::{chase, play};

/// Isaacs' map, from y = 7 down and from x = -2 on.
const MAP: &str = "
    .  .  .  8 11  .  .  .  .  .
    .  .  .  5  8  .  .  .  .  .
    .  .  3  4  7 10  .  .  .  .
    .  .  2  3  4  7  .  .  .  .
    .  1  1  1  3  6  9  .  .  .
    .  1  1  1  2  3  6  .  .  .
    .  0  0  0  1  1  5  8  .  .
    .  0  0  0  1  1  2  3  .  .
    9  0  0  0  1  1  3  4  5  8
    .  7  4  3  2  3  4  7  8 11
    . 10  7  4  3  6  7 10  .  .
    .  .  8  5  6  9  .  .  .  .
    .  . 11  8  .  .  .  .  .  .";

fn known_map() -> BTreeMap<Point, u8> {
    let cell = |(index, word): (i32, &str)| {
        Some((Point(index % 10 - 2, 7 - index / 10), word.parse().ok()?))
    };
    (0..).zip(MAP.split_whitespace()).filter_map(cell).collect()
}

#[test]
fn the_computed_map_has_the_70_known_cells() {
    assert_eq!((known_map().len(), Car::default().zone().collect()), (70, known_map()));
}

#[test]
fn a_zone_moves_and_turns_with_its_car() {
    let car = Car { position: Point(10, 20), heading: Heading::East };
    let turned: BTreeMap<_, _> = known_map()
        .into_iter()
        .map(|(Point(x, y), moves)| (Point(10 + y, 20 - x), moves))
        .collect();
    assert_eq!(turned, car.zone().collect());
}

#[test]
fn best_play_takes_exactly_that_many_moves_and_from_outside_the_evader_survives() {
    let map = known_map();
    for place in (-12..=12).flat_map(|x| (-12..=12).map(move |y| Point(x, y))) {
        for waits in [false, true] {
            let (start, moves) =
                (|| chase(&[Car::default()], place, waits), map.get(&place).map(|&it| it.into()));
            assert_eq!(
                [play(start(), Exact, Exact), play(start(), Zones, Zones)],
                [moves; 2],
                "{place:?}"
            );
        }
    }
}
