//! The start of a chase and its rules, with their defaults and limits.

use bitstep_core::{ConfigError, check_range};
use serde::{Deserialize, Serialize};

use super::{Car, Heading, Point};

/// The most cars in a chase.
pub const MOST_CARS: usize = 8;
/// The solver keeps a row of crossings in 64 bits.
pub(super) const GREATEST_RADIUS: u8 = 31;
/// How far from the origin a car may start, and the evader from the first car.
const FARTHEST: i32 = 1_000_000;

/// The start of a chase, and its rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// Where the police start.
    pub cars: Vec<Car>,
    /// The evader's offset from the first car, in map coordinates.
    pub evader: Point,
    /// Whether a car stays parked while the evader is outside its zone.
    pub wait_outside_zone: bool,
    /// The evader wins if it is still free after this many moves of each side.
    pub move_limit: u32,
    /// How far from the evader the exact solver tracks a car, in blocks. It does not change the
    /// rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<u8>,
}

impl Default for Config {
    fn default() -> Self {
        let cars = vec![Car::default(), Car { position: Point(7, 1), heading: Heading::West }];
        Self { cars, evader: Point(2, 6), wait_outside_zone: false, move_limit: 100, radius: None }
    }
}

impl Config {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        if !(1..=MOST_CARS).contains(&self.cars.len()) {
            return Err(ConfigError::new(
                "cars",
                format!("there are {}, and there must be 1 to {MOST_CARS}", self.cars.len()),
            ));
        }
        for car in &self.cars {
            check_point("cars.position", car.position)?;
        }
        check_point("evader", self.evader)?;
        check_range("move_limit", self.move_limit, 1..=1_000_000)?;
        if let Some(radius) = self.radius {
            check_range("radius", radius, 9..=GREATEST_RADIUS)?;
        }
        Ok(())
    }
}

fn check_point(key: &'static str, Point(x, y): Point) -> Result<(), ConfigError> {
    check_range(key, x, -FARTHEST..=FARTHEST)?;
    check_range(key, y, -FARTHEST..=FARTHEST)
}
