//! The parameters of the planners' levels. After a change, run the `hockey_ais` benchmark.

use bitstep_core::Fixed;
use serde::{Deserialize, Serialize};

use crate::hockey::config::thousandths;

/// How good a [`Planner`](super::Planner) is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Level {
    /// The reaction time: how many frames late the planner sees the table.
    pub(super) reaction: usize,
    /// The frames from one look at the table, and its search, to the next. In between, the planner
    /// goes by what it expected.
    pub(super) glance: u32,
    /// The top speed while getting into place, in metres a second.
    pub(super) footwork: Fixed,
    /// The top speed while striking, in metres a second.
    pub(super) swing: Fixed,
    /// The simulation steps that the search may use in one look.
    pub(super) budget: u32,
    /// The largest sideways error of a strike, in metres.
    pub(super) tremor: Fixed,
    /// The largest sideways error in the puck's perceived position, in metres per m/s of its speed.
    pub(super) misjudgement: Fixed,
    /// The guard position's distance in front of the goal, in metres.
    pub(super) guard_depth: Fixed,
    /// The share of the puck's x by which the mallet strays from the guard position.
    pub(super) lure: Fixed,
}

impl Level {
    pub(super) fn looks_at(&self, frame: u32) -> bool {
        frame.is_multiple_of(self.glance)
    }

    /// Slow and rough, and easily drawn away from its goal.
    pub const EASY: Self = Self {
        reaction: 16,
        glance: 7,
        footwork: thousandths(1000),
        swing: thousandths(1425),
        budget: 100,
        tremor: thousandths(20),
        misjudgement: thousandths(100),
        guard_depth: thousandths(260),
        lure: thousandths(450),
    };
    /// A fair match for a casual player. Only doubles has it, where `ai:classic` cannot play.
    pub const MEDIUM: Self = Self {
        reaction: 14,
        glance: 1,
        footwork: thousandths(1600),
        swing: thousandths(2700),
        budget: 100,
        tremor: thousandths(14),
        misjudgement: thousandths(30),
        guard_depth: thousandths(180),
        lure: thousandths(150),
    };
    /// Quick, with some aim.
    pub const HARD: Self = Self {
        reaction: 10,
        glance: 1,
        footwork: thousandths(2200),
        swing: thousandths(4000),
        budget: 150,
        tremor: thousandths(8),
        misjudgement: Fixed::ZERO,
        guard_depth: thousandths(130),
        lure: Fixed::ZERO,
    };
    /// As quick as a person can be, and exact.
    pub const EXPERT: Self = Self {
        reaction: 8,
        glance: 1,
        footwork: thousandths(3500),
        swing: thousandths(5000),
        budget: 400,
        tremor: Fixed::ZERO,
        misjudgement: Fixed::ZERO,
        guard_depth: thousandths(150),
        lure: Fixed::ZERO,
    };
}
