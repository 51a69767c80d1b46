//! The state, inputs and events of group pursuit, and the geometry of its streets.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// All that changes in a chase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// The police.
    pub cars: Vec<Car>,
    /// The evader.
    pub evader: Evader,
    /// How many moves the police have made.
    pub moves: u32,
    /// [`POLICE`](super::POLICE) or [`EVADER`](super::EVADER).
    pub to_move: u8,
    /// The seats that have left.
    pub gone: [bool; 2],
}

/// A police car.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Car {
    /// The crossing that the car is on.
    pub position: Point,
    /// The direction that the car faces.
    pub heading: Heading,
}

/// The player whom the police chase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evader {
    /// The crossing that the evader is on.
    pub position: Point,
}

/// A crossing, or an offset between two, in blocks. In JSON and TOML it is `[x, y]`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Point(pub i32, pub i32);

/// A direction along the streets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    /// Toward +y.
    #[default]
    North,
    /// Toward +x.
    East,
    /// Toward -y.
    South,
    /// Toward -x.
    West,
}

/// What a car does before it drives its two blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    /// The car keeps its heading.
    #[default]
    Straight,
    /// The car turns right.
    Right,
}

/// A move. Only the part of the seat to move counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// The police's turns: one for each car, parked or not. A car without one goes straight.
    pub cars: Vec<Turn>,
    /// The evader's step.
    pub step: Heading,
}

/// Something to hear or see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// This seat has moved.
    Moved(u8),
    /// The evader has been caught.
    Caught,
}

impl State {
    /// Whether the evader stands in the square of 3 by 3 round a car.
    pub fn is_caught(&self) -> bool {
        self.cars.iter().any(|car| car.catches(self.evader.position))
    }
}

impl Car {
    /// The car after a move.
    pub fn after(self, turn: Turn) -> Self {
        let heading = match turn {
            Turn::Straight => self.heading,
            Turn::Right => self.heading.turned(1),
        };
        Self { position: self.position + heading.step() * 2, heading }
    }

    /// Whether `evader` is in the square of 3 by 3 round the car.
    pub(super) fn catches(self, evader: Point) -> bool {
        (self.position - evader).reach() <= 1
    }

    /// A crossing as the driver sees it: x to the right, and y ahead.
    pub fn sees(self, place: Point) -> Point {
        (place - self.position).facing(self.heading)
    }
}

impl Turn {
    /// Both turns.
    pub const ALL: [Self; 2] = [Self::Straight, Self::Right];
}

impl Heading {
    /// All four headings, clockwise.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// This heading after `quarters` right turns.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// This heading, with the map turned until `ahead` is north.
    pub(super) fn relative_to(self, ahead: Self) -> Self {
        self.turned(4 - ahead as usize)
    }

    /// The offset of one block in this direction.
    pub fn step(self) -> Point {
        match self {
            Self::North => Point(0, 1),
            Self::East => Point(1, 0),
            Self::South => Point(0, -1),
            Self::West => Point(-1, 0),
        }
    }
}

impl Point {
    /// The Chebyshev distance from the origin: the larger of `|x|` and `|y|`.
    pub fn reach(self) -> i32 {
        let Self(x, y) = self;
        x.abs().max(y.abs())
    }

    pub(super) fn length_squared(self) -> i64 {
        let Self(x, y) = self;
        i64::from(x).pow(2) + i64::from(y).pow(2)
    }

    /// This point, with the map turned until `heading` is north.
    pub(super) fn facing(self, heading: Heading) -> Self {
        let Self(x, y) = self;
        match heading {
            Heading::North => self,
            Heading::East => Self(-y, x),
            Heading::South => Self(-x, -y),
            Heading::West => Self(y, -x),
        }
    }

    /// Every point within `reach`, row by row from the south-west.
    pub(super) fn all_within(reach: i32) -> impl Iterator<Item = Self> + Clone {
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| Self(x, y)))
    }

    /// This point's index in `all_within`; `None` if it is beyond `reach`.
    pub(super) fn index_within(self, reach: i32) -> Option<usize> {
        if self.reach() > reach {
            return None;
        }
        let Self(x, y) = self;
        let row = y + reach;
        let column = x + reach;
        Some((row * (2 * reach + 1) + column) as usize)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}
