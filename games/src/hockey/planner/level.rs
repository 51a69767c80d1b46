//! The numbers that set the planners apart. After a change, run the `hockey_ais` benchmark.

use bitstep_core::Fixed;

use crate::hockey::config::thousandths;

/// How good a [`Planner`](super::Planner) is.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// How many frames late it sees everything.
    pub(super) reaction: usize,
    /// Its fastest while getting into place, in metres a second.
    pub(super) footwork: Fixed,
    /// Its fastest while striking, in metres a second.
    pub(super) swing: Fixed,
    /// The steps of the rules that it may play in a frame, to try strokes.
    pub(super) budget: u32,
    /// How far its mallet may be beside where it meant to strike, in metres.
    pub(super) tremor: Fixed,
    /// How far aside it may see the puck, in metres for each metre a second of the puck's speed.
    pub(super) misjudgement: Fixed,
    /// How far in front of its goal it waits, in metres.
    pub(super) guard_depth: Fixed,
    /// The share of the puck's x by which it strays from its guard position.
    pub(super) lure: Fixed,
}

impl Level {
    /// Slow and rough, and easily drawn away from its goal.
    pub const EASY: Self = Self {
        reaction: 18,
        footwork: thousandths(1000),
        swing: thousandths(1500),
        budget: 60,
        tremor: thousandths(20),
        misjudgement: thousandths(80),
        guard_depth: thousandths(260),
        lure: thousandths(450),
    };
    /// Quick, with some aim.
    pub const HARD: Self = Self {
        reaction: 10,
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
        footwork: thousandths(3500),
        swing: thousandths(5000),
        budget: 400,
        tremor: Fixed::ZERO,
        misjudgement: Fixed::ZERO,
        guard_depth: thousandths(150),
        lure: Fixed::ZERO,
    };
}
