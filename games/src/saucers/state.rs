//! The state, the inputs and the events.

use bitstep_core::{Fixed, Quantised, Vec2};
use serde::{Deserialize, Serialize};

/// All that changes in a race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// In the config's order, or else team 0 first.
    pub saucers: Vec<Saucer>,
    /// Frames played.
    pub frame: u32,
    /// The seats that have left. Their saucers get the neutral input.
    pub gone: [bool; 2],
}

/// One saucer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saucer {
    /// The seat that flies it.
    pub team: u8,
    /// Its centre.
    pub position: Vec2,
    /// Zero once it is down.
    pub velocity: Vec2,
    /// What its tank holds, in cm³.
    pub fuel: Fixed,
    /// Whether it flies.
    pub status: Status,
    /// Why it crashed.
    pub cause: Option<Cause>,
    /// What it burnt in the last frame, in cm³ a second.
    pub flow: Fixed,
}

/// Whether a saucer flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It is in the air.
    Flying,
    /// It has landed with an empty tank, and its distance counts.
    Finished,
    /// It counts for nothing.
    Crashed,
}

/// Why a saucer crashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// It came down with fuel left.
    Stall,
    /// It hit another too hard.
    Collision,
    /// It left the track.
    OffTrack,
}

/// What a seat does in a frame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// One for each of the seat's saucers, flying or not. Any that are missing are neutral.
    pub saucers: Vec<Control>,
}

/// The input for one saucer. The default is no flow and no turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Control {
    flow: Quantised<u8, FLOW_STEPS>,
    turn: Quantised<i8, TURN_STEPS>,
}

/// The steps in the full flow.
pub(super) const FLOW_STEPS: i32 = 250;
/// The steps in a degree.
pub(super) const TURN_STEPS: i32 = 5;
/// 25°, in steps.
pub(super) const MOST_TURN: i8 = 125;

/// Something to hear or see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Two saucers bounced off each other.
    Bump {
        /// Where they touched.
        position: Vec2,
    },
    /// A saucer landed or crashed.
    Down {
        /// Whose.
        team: u8,
        /// Where.
        position: Vec2,
        /// Why it crashed; `None` for a landing.
        cause: Option<Cause>,
    },
}

impl State {
    /// A team's saucers in the order of its inputs, each with its index in `saucers`.
    pub fn team(&self, team: u8) -> impl Iterator<Item = (usize, &Saucer)> + Clone {
        self.saucers.iter().enumerate().filter(move |(_, saucer)| saucer.team == team)
    }

    /// The farthest landing of a team, or 0.
    pub fn score(&self, team: u8) -> Fixed {
        let landed = self.team(team).filter(|(_, saucer)| saucer.status == Status::Finished);
        landed.map(|(_, saucer)| saucer.position.x).fold(Fixed::ZERO, Fixed::max)
    }
}

impl Saucer {
    /// Whether it is in the air.
    pub fn is_flying(&self) -> bool {
        self.status == Status::Flying
    }

    /// Whether it is in the air with fuel left.
    pub fn is_powered(&self) -> bool {
        self.is_flying() && self.fuel > Fixed::ZERO
    }

    /// Brings it down: a crash if there is a cause, and otherwise a landing.
    pub(super) fn retire(&mut self, cause: Option<Cause>) -> Event {
        self.status = if cause.is_some() { Status::Crashed } else { Status::Finished };
        self.cause = cause;
        self.velocity = Vec2::ZERO;
        self.flow = Fixed::ZERO;
        Event::Down { team: self.team, position: self.position, cause }
    }
}

impl Control {
    /// The nearest control to a flow from 0 to 1 cm³/s and a turn from -25° to 25°.
    pub fn new(flow: Fixed, turn: Fixed) -> Self {
        let flow = Quantised::<u8, _>::nearest(flow.min(Fixed::ONE));
        let Quantised(steps) = Quantised::<i8, TURN_STEPS>::nearest(turn);
        Self { flow, turn: Quantised(steps.clamp(-MOST_TURN, MOST_TURN)) }
    }

    /// The flow, in cm³ a second.
    pub fn flow(&self) -> Fixed {
        self.flow.value().min(Fixed::ONE)
    }

    /// The turn in degrees, from +x toward +y.
    pub fn turn(&self) -> Fixed {
        Quantised::<i8, TURN_STEPS>(self.turn_steps()).value()
    }

    pub(super) fn flow_steps(&self) -> u8 {
        self.flow.0.min(FLOW_STEPS as u8)
    }

    pub(super) fn turn_steps(&self) -> i8 {
        self.turn.0.clamp(-MOST_TURN, MOST_TURN)
    }
}
