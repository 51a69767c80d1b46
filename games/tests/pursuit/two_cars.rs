//! Compares the solver with a forward search that shares no code with it, and has no radius.

use std::collections::HashMap;

use bitstep_core::Rng;
use bitstep_games::pursuit::{Car, Exact, Heading, Point, Zones};

use crate::{chase, play};

/// x and y from the evader, and the heading as a step.
type Mover = [i32; 4];

struct Search {
    waits: bool,
    known: HashMap<(Vec<Mover>, u8), bool>,
}

impl Search {
    fn wins(&mut self, cars: &[Mover], moves: u8) -> bool {
        let is_caught = |cars: &[Mover]| cars.iter().any(|[x, y, ..]| x.abs() <= 1 && y.abs() <= 1);
        if is_caught(cars) || moves == 0 {
            return is_caught(cars);
        }
        if let Some(&known) = self.known.get(&(cars.to_vec(), moves)) {
            return known;
        }
        // No car alone needs over 11 moves.
        let is_parked: Vec<_> = cars
            .iter()
            .map(|&car| self.waits && cars.len() > 1 && !self.wins(&[car], 11))
            .collect();
        let wins = (0..1 << cars.len()).any(|turns| {
            let drive = |(index, &[x, y, east, north]): (usize, &Mover)| match (
                is_parked[index],
                turns >> index & 1,
            ) {
                (true, _) => [x, y, east, north],
                (_, 0) => [x + 2 * east, y + 2 * north, east, north],
                _ => [x + 2 * north, y - 2 * east, north, -east],
            };
            let cars: Vec<_> = cars.iter().enumerate().map(drive).collect();
            let after = |(right, up): (i32, i32)| {
                Vec::from_iter(
                    cars.iter().map(|&[x, y, east, north]| [x - right, y - up, east, north]),
                )
            };
            is_caught(&cars)
                || [(0, 1), (1, 0), (0, -1), (-1, 0)]
                    .into_iter()
                    .all(|way| self.wins(&after(way), moves - 1))
        });
        self.known.insert((cars.to_vec(), moves), wins);
        wins
    }
}

/// Two random cars within `reach` of an evader at the origin.
fn any_cars(rng: &mut Rng, reach: u32) -> [Car; 2] {
    [(); 2].map(|()| {
        let [x, y] = [(); 2].map(|()| rng.below(2 * reach + 1) as i32 - reach as i32);
        Car { position: Point(x, y), heading: Heading::ALL[rng.below(4) as usize] }
    })
}

#[test]
fn a_brute_force_search_finds_the_same_values() {
    const DEPTH: u8 = 9;
    for waits in [false, true] {
        let (mut rng, mut search, mut by_teamwork) =
            (Rng::new(1), Search { waits, known: HashMap::new() }, 0);
        for _ in 0..400 {
            let cars = any_cars(&mut rng, 6);
            let (game, state) = chase(&cars, cars[0].position * -1, waits);
            let movers = cars.map(|it| {
                [
                    it.position.0,
                    it.position.1,
                    [0, 1, 0, -1][it.heading as usize],
                    [1, 0, -1, 0][it.heading as usize],
                ]
            });
            let found = (0..=DEPTH).find(|&moves| search.wins(&movers, moves));
            assert_eq!(
                game.solve().moves_to_catch(&state).filter(|&it| it <= DEPTH),
                found,
                "{cars:?}, {waits}"
            );
            by_teamwork += u32::from(
                found.is_some_and(|moves| movers.iter().all(|&car| !search.wins(&[car], moves))),
            );
        }
        assert!(by_teamwork >= 5, "{by_teamwork}");
    }
}

#[test]
fn exact_play_takes_as_long_as_the_value_and_no_evader_lasts_longer() {
    let mut rng = Rng::new(2);
    for waits in [false, true].repeat(500) {
        let cars = any_cars(&mut rng, 10);
        let start = || chase(&cars, cars[0].position * -1, waits);
        let value = start().0.solve().moves_to_catch(&start().1).map(u32::from);
        assert_eq!(play(start(), Exact, Exact), value, "{cars:?}, {waits}");
        assert!(waits || value.is_some_and(|moves| moves <= 32), "{cars:?}");
        assert!(
            value.is_none()
                || play(start(), Exact, Zones).is_some_and(|moves| Some(moves) <= value)
        );
    }
}
