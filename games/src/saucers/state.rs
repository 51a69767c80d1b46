//! The state, the inputs and the events.

use bitstep_core::{Fixed, Quantised, Vec2};
use serde::{Deserialize, Serialize};

/// All that changes in a race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// All saucers: in the config's order, or team 0 first after a random start.
    pub saucers: Vec<Saucer>,
    /// Frames played.
    pub frame: u32,
    /// The teams whose seats have all left. The saucers of a seat that has left get the neutral input.
    pub gone: [bool; 2],
}

/// One saucer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saucer {
    /// The saucer's team: 0 or 1.
    pub team: u8,
    /// The centre, in metres.
    pub position: Vec2,
    /// The velocity, in m/s. Zero after a landing or a crash.
    pub velocity: Vec2,
    /// The fuel left, in cm³.
    pub fuel: Fixed,
    /// Whether the saucer is flying, has landed or has crashed.
    pub status: Status,
    /// Why the saucer crashed, if it did.
    pub cause: Option<Cause>,
    /// The fuel flow in the last frame, in cm³ a second.
    pub flow: Fixed,
}

/// Whether a saucer is flying, has landed or has crashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// In the air.
    Flying,
    /// Landed with an empty tank, so its distance counts.
    Finished,
    /// Crashed, so its distance does not count.
    Crashed,
}

/// Why a saucer crashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The saucer fell below the minimum speed with fuel left.
    Stall,
    /// The saucer hit another too hard.
    Collision,
    /// The saucer left the track.
    OffTrack,
}

/// What a seat does in a frame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// A control for each of the seat's saucers, flying or not. Missing controls are neutral.
    pub saucers: Vec<Control>,
}

/// The input for one saucer. The default is no flow and no turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Control {
    flow: Quantised<u8, FLOW_STEPS>,
    turn: Quantised<i8, TURN_STEPS>,
}

/// The quantisation steps in the full flow.
pub(super) const FLOW_STEPS: i32 = 250;
/// The quantisation steps in a degree.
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
        /// The team that the saucer belongs to.
        team: u8,
        /// Where the saucer came down.
        position: Vec2,
        /// Why the saucer crashed; `None` for a landing.
        cause: Option<Cause>,
    },
}

impl State {
    /// A team's saucers, each with its index in `saucers`.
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
    /// Whether the saucer is in the air.
    pub fn is_flying(&self) -> bool {
        self.status == Status::Flying
    }

    /// Whether the saucer is in the air with fuel left.
    pub fn is_powered(&self) -> bool {
        self.is_flying() && self.fuel > Fixed::ZERO
    }

    /// Brings the saucer down: a crash if there is a cause, and otherwise a landing.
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
