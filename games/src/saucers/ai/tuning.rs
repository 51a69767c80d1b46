//! The numbers by which the AIs fly.

use bitstep_core::Fixed;
use serde::{Deserialize, Serialize};

/// How a [`Pilot`](super::Pilot) flies. The numbers are the result of the search in
/// `games/examples/tune_saucers.rs`, which reads and writes them through serde.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The most saucers in one line.
    pub(super) squad_size: u8,
    /// Whether it rides the other team's wakes.
    pub(super) drafts: bool,
    /// Whether it rams and blocks.
    pub(super) attacks: bool,

    /// A line's speed, as a share of the best speed of a saucer alone.
    pub(super) pace: Fixed,
    /// How far a place in the line is behind the one ahead, in metres, for a wake that reaches 7.
    pub(super) behind: Fixed,
    /// How far it is to the side, likewise.
    pub(super) aside: Fixed,
    /// Speed for each metre out of place, along the track.
    pub(super) along_gain: Fixed,
    /// The same across the track.
    pub(super) across_gain: Fixed,
    /// The most speed that it adds to reach its place, along the track.
    pub(super) most_along: Fixed,
    /// The same across the track.
    pub(super) most_across: Fixed,
    /// Acceleration for each m/s too slow.
    pub(super) thrust_gain: Fixed,
    /// How much a line's head slows for each metre that its followers lag.
    pub(super) wait_gain: Fixed,
    /// How far it moves toward them for each metre that they are to one side.
    pub(super) meet_gain: Fixed,

    /// The least distance between centres that it lets another saucer pass at.
    pub(super) clearance: Fixed,
    /// How many seconds ahead it looks for that.
    pub(super) foresight: Fixed,
    /// The fewest seconds that it takes to get clear.
    pub(super) dodge_time: Fixed,
    /// How much of a dodge falls to a saucer with fuel when a spent teammate is in its way.
    pub(super) right_of_way: Fixed,

    /// How far a saucer alone goes out of its way to get behind a rival, in metres.
    pub(super) draft_reach: Fixed,
    /// For how many seconds in all it tries: a rival may be trying the same.
    pub(super) draft_patience: Fixed,
    /// Its distance from that rival, as a multiple of that within the line.
    pub(super) draft_gap: Fixed,
}

const fn thousandths(count: i64) -> Fixed {
    Fixed::ratio(count, 1000)
}

impl Tuning {
    /// `ai:formation`: lines of four, in which three tow the last, and no more.
    pub const FORMATION: Self = Self {
        squad_size: 4,
        drafts: false,
        attacks: false,
        pace: thousandths(1000),
        behind: thousandths(2827),
        aside: thousandths(1514),
        along_gain: thousandths(603),
        across_gain: thousandths(1000),
        most_along: thousandths(3501),
        most_across: thousandths(2000),
        thrust_gain: thousandths(2000),
        wait_gain: thousandths(717),
        meet_gain: thousandths(325),
        clearance: thousandths(2384),
        foresight: thousandths(2000),
        dodge_time: thousandths(154),
        right_of_way: thousandths(304),
        ..Self::EXPERT
    };

    /// A person's team. It begins in pairs, and takes more care than the AIs.
    pub(super) const AUTOPILOT: Self = Self {
        squad_size: 2,
        most_along: thousandths(1500),
        most_across: thousandths(2000),
        ..Self::EXPERT
    };

    /// `ai:expert`: one long line that burns its saucers in stages, and makes use of its rivals.
    pub const EXPERT: Self = Self {
        squad_size: 11,
        drafts: true,
        attacks: true,
        pace: thousandths(971),
        behind: thousandths(2549),
        aside: thousandths(1614),
        along_gain: thousandths(742),
        across_gain: thousandths(1668),
        most_along: thousandths(2762),
        most_across: thousandths(4039),
        thrust_gain: thousandths(2914),
        wait_gain: thousandths(508),
        meet_gain: thousandths(540),
        clearance: thousandths(2239),
        foresight: thousandths(2115),
        dodge_time: thousandths(229),
        right_of_way: thousandths(255),
        draft_reach: thousandths(14000),
        draft_patience: thousandths(7248),
        draft_gap: thousandths(1281),
    };
}
