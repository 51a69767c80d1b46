//! Where the saucers are at frame 0.

use bitstep_core::physics::NearPairs;
use bitstep_core::{Fixed, Rng, Vec2};

use super::{Config, DIAMETER, RADIUS, Saucer, Start, Status};

/// How often each saucer tries a new place. By default, one in a million finds none.
const SCATTER_ROUNDS: u32 = 16;

pub fn saucers(config: &Config, seed: u64) -> Vec<Saucer> {
    if !config.saucers.is_empty() {
        return config.saucers.iter().map(|start| saucer(config, start)).collect();
    }
    let places = scattered(config, &mut Rng::new(seed));
    let team = |team, side: i32| {
        let mirrored = places.iter().map(move |place| Vec2::new(place.x, place.y * side));
        mirrored.map(move |position| Start { team, position, velocity: None, fuel: None })
    };
    team(0, 1).chain(team(1, -1)).map(|start| saucer(config, &start)).collect()
}

pub fn saucer(config: &Config, start: &Start) -> Saucer {
    Saucer {
        team: start.team,
        position: start.position,
        velocity: start.velocity.unwrap_or(Vec2::X * config.start_speed),
        fuel: start.fuel.unwrap_or(config.fuel),
        status: Status::Flying,
        cause: None,
        flow: Fixed::ZERO,
    }
}

/// The columns and rows of touching saucers that fit in one team's part of the start.
pub fn lattice(config: &Config) -> [u64; 2] {
    let sides = [config.start_depth, config.track_width / 2];
    sides.map(|side| (side.to_bits() / DIAMETER.to_bits()) as u64)
}

/// Random places could jam before all are found. So the saucers start spread over a lattice, where
/// they fit, and each then moves to random places that are free.
fn scattered(config: &Config, rng: &mut Rng) -> Vec<Vec2> {
    let (count, [columns, rows]) = (u64::from(config.team_size), lattice(config));
    let stride = columns * rows / count;
    let on_lattice = |index| {
        let cell = index * stride + rng.next_u64() % stride;
        let [x, y] = [cell / rows, cell % rows].map(|it| RADIUS + DIAMETER * it as i32);
        Vec2::new(x, y)
    };
    let mut places: Vec<Vec2> = (0..count).map(on_lattice).collect();

    let (count, mut near) = (places.len(), NearPairs::default());
    for _ in 0..SCATTER_ROUNDS {
        let mut within = |side| rng.between(RADIUS, side - RADIUS);
        let anywhere = |_| Vec2::new(within(config.start_depth), within(config.track_width / 2));
        places.extend((0..count).map(anywhere));
        let mut is_free = vec![true; 2 * count];
        for &(_, later) in near.find((0..).zip(places.iter().copied()), DIAMETER) {
            is_free[later as usize] = false;
        }
        for index in (0..count).filter(|index| is_free[count + index]) {
            places[index] = places[count + index];
        }
        places.truncate(count);
    }
    places
}
