//! The AIs' tuning parameters.

use bitstep_core::Fixed;
use serde::{Deserialize, Serialize};

/// How a [`Pilot`](super::Pilot) flies. The numbers are the result of the search in
/// `games/examples/tune_saucers.rs`, which reads and writes them through serde.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The most saucers in one line.
    pub(super) squad_size: u8,
    /// Whether the pilot rides the other team's wakes.
    pub(super) drafts: bool,
    /// Whether the pilot rams and blocks.
    pub(super) attacks: bool,

    /// A line's speed, as a share of the best speed of a saucer alone.
    pub(super) pace: Fixed,
    /// How far a place in the line is behind the one ahead, in metres, for a wake that reaches 7.
    pub(super) behind: Fixed,
    /// How far a place is to the side of the one ahead, likewise.
    pub(super) aside: Fixed,
    /// The correcting speed per metre out of place, along the track.
    pub(super) along_gain: Fixed,
    /// The correcting speed per metre out of place, across the track.
    pub(super) across_gain: Fixed,
    /// The top correcting speed along the track.
    pub(super) most_along: Fixed,
    /// The top correcting speed across the track.
    pub(super) most_across: Fixed,
    /// The acceleration per m/s below the wanted speed.
    pub(super) thrust_gain: Fixed,
    /// How much a line's head slows for each metre that its followers lag.
    pub(super) wait_gain: Fixed,
    /// How far the head moves toward its followers for each metre that they are to one side.
    pub(super) meet_gain: Fixed,

    /// The least distance between centres at which another saucer may pass.
    pub(super) clearance: Fixed,
    /// How many seconds ahead to look for a pass within `clearance`.
    pub(super) foresight: Fixed,
    /// The shortest time over which a dodge is spread, in seconds.
    pub(super) dodge_time: Fixed,
    /// The share of a dodge that a saucer with fuel makes for a teammate with none.
    pub(super) right_of_way: Fixed,

    /// How far a saucer alone goes out of its way to get behind a rival, in metres.
    pub(super) draft_reach: Fixed,
    /// The total seconds to spend on chasing wakes. A rival may be trying the same.
    pub(super) draft_patience: Fixed,
    /// The distance behind a towing rival, as a multiple of the spacing within a line.
    pub(super) draft_gap: Fixed,
}

const fn thousandths(count: i64) -> Fixed {
    Fixed::ratio(count, 1000)
}

impl Tuning {
    /// `ai:formation`: lines of four, in which three tow the last. It neither drafts nor attacks.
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

    /// How all the pilots of a crew fly. An AI's own tuning adds only its drafting and attacks.
    pub(super) const CREW: Self = Self { drafts: false, attacks: false, ..Self::EXPERT };

    /// A crew's pilot who tows nobody, and rides and attacks the rivals. It is there to measure crews against.
    pub const SOLO: Self = Self { squad_size: 1, ..Self::EXPERT };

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
