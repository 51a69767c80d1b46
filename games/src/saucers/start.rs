//! Where the saucers are at frame 0.

use bitstep_core::physics::NearPairs;
use bitstep_core::{Rng, Vec2};

use super::config::Lattice;
use super::constants::DIAMETER;
use super::{Config, RADIUS, Saucer, Start};

/// How many times each saucer tries a new place. With the default config, one in a million finds
/// none.
const SCATTER_PASSES: u32 = 16;

/// The config's own saucers, or else a random team 0 and its mirror image.
pub fn saucers(config: &Config, seed: u64) -> Vec<Saucer> {
    if !config.saucers.is_empty() {
        return config.saucers.iter().map(|start| config.saucer_from(start)).collect();
    }
    let mut rng = Rng::new(seed);
    // Purely random placement could run out of room. So the saucers start spread over a lattice,
    // where they fit, and each then moves to random places that are free.
    let mut places = spread_over_lattice(config, &mut rng);
    let mut near = NearPairs::default();
    for _ in 0..SCATTER_PASSES {
        scatter(config, &mut places, &mut near, &mut rng);
    }

    let mut saucers = Vec::with_capacity(2 * places.len());
    for (team, side) in [(0, 1), (1, -1)] {
        for place in &places {
            let position = Vec2::new(place.x, place.y * side);
            saucers.push(config.saucer_from(&Start { team, position, velocity: None, fuel: None }));
        }
    }
    saucers
}

/// Cuts the lattice into equal runs of cells, and puts one saucer at random in each.
fn spread_over_lattice(config: &Config, rng: &mut Rng) -> Vec<Vec2> {
    let count = u64::from(config.team_size());
    let Lattice { columns, rows } = config.lattice();
    let stride = columns * rows / count;
    let centre = |column_or_row: u64| RADIUS + DIAMETER * column_or_row as i32;
    let mut places = Vec::new();
    for index in 0..count {
        let cell = index * stride + rng.next_u64() % stride;
        places.push(Vec2::new(centre(cell / rows), centre(cell % rows)));
    }
    places
}

/// Draws a candidate place for each saucer, and moves the saucer there unless the candidate touches
/// a saucer or an earlier candidate.
fn scatter(config: &Config, places: &mut Vec<Vec2>, near: &mut NearPairs, rng: &mut Rng) {
    // The candidates follow the places in one list, so that one search covers both.
    let count = places.len();
    for _ in 0..count {
        let x = rng.between(RADIUS, config.start_depth - RADIUS);
        let y = rng.between(RADIUS, config.track_width / 2 - RADIUS);
        places.push(Vec2::new(x, y));
    }
    let mut is_free = vec![true; 2 * count];
    for &(_, later) in near.find((0..).zip(places.iter().copied()), DIAMETER) {
        is_free[later as usize] = false;
    }
    for index in 0..count {
        let candidate = count + index;
        if is_free[candidate] {
            places[index] = places[candidate];
        }
    }
    places.truncate(count);
}
