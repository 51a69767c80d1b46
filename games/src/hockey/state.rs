//! The state, inputs and events of air hockey.

use bitstep_core::{Fixed, Quantised, Vec2};
use serde::{Deserialize, Serialize};
use serde_big_array::BigArray;

/// All that changes in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State<const N: usize = 2> {
    /// The puck. During the pause after a goal it lies inside that goal, out of reach.
    pub puck: Body,
    /// The mallets by seat; a velocity is the mean over the last frame.
    #[serde(with = "BigArray")]
    pub mallets: [Body; N],
    /// Goals by side.
    pub score: [u16; 2],
    /// Frames played.
    pub frame: u32,
    /// The side whose half the puck is in, or was last in; during a pause, the next to serve.
    pub side: u8,
    /// How many frames the puck has been on `side`.
    pub side_frames: u32,
    /// Frames left of the pause after a goal.
    pub pause: u16,
    /// Why the puck came to be on `side`.
    pub call: Call,
    /// The seats that have left.
    #[serde(with = "BigArray")]
    pub gone: [bool; N],
}

impl<const N: usize> State<N> {
    /// The mallets of a side.
    pub fn mallets_of(&self, side: u8) -> impl Iterator<Item = &Body> + Clone {
        self.mallets.iter().skip(side.into()).step_by(2)
    }

    /// The mallet of a seat's partner, in doubles.
    pub fn partner_of(&self, seat: u8) -> Option<&Body> {
        self.mallets.get(usize::from(seat ^ 2))
    }

    /// Whether all the seats of a side have left.
    pub(super) fn has_side_gone(&self, side: u8) -> bool {
        self.gone.iter().skip(side.into()).step_by(2).all(|gone| *gone)
    }

    /// The state with the table turned and the seats renumbered, so that `seat` is seat 0.
    pub(super) fn as_seen_by(&self, seat: u8) -> Self {
        let turn = -super::halves::home_sign(seat);
        let turned =
            |body: Body| Body { position: body.position * turn, velocity: body.velocity * turn };
        let renumbered = |index: usize| index ^ usize::from(seat);
        Self {
            puck: turned(self.puck),
            mallets: std::array::from_fn(|index| turned(self.mallets[renumbered(index)])),
            score: [0, 1].map(|side| self.score[renumbered(side) % 2]),
            side: self.side ^ (seat % 2),
            gone: std::array::from_fn(|index| self.gone[renumbered(index)]),
            ..*self
        }
    }

    /// Whether the puck has been placed for a serve, and is not moving.
    pub(super) fn is_serve_at_rest(&self) -> bool {
        self.call != Call::Play && self.puck.velocity == Vec2::ZERO
    }
}

/// The puck or a mallet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// The centre, in metres.
    pub position: Vec2,
    /// The velocity, in metres a second.
    pub velocity: Vec2,
}

/// Why the puck is on its side of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// The first serve of the match.
    Start,
    /// The puck crossed the centre line.
    Play,
    /// This side conceded a goal.
    Goal,
    /// The other side kept the puck too long.
    Foul,
}

/// Where a player wants their mallet. The neutral input leaves it where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Table coordinates, in steps of half a millimetre.
    target: Option<[Quantised<i16, 2000>; 2]>,
}

impl Input {
    /// Sends the mallet toward a point of the table.
    pub fn toward(target: Vec2) -> Self {
        Self { target: Some([target.x, target.y].map(Quantised::<i16, _>::nearest)) }
    }

    /// The mallet's target; `None` for the neutral input.
    pub fn target(&self) -> Option<Vec2> {
        self.target.map(|[x, y]| Vec2::new(x.value(), y.value()))
    }
}

/// Something to hear or see. Speeds are closing speeds, in metres a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The puck bounced off a wall or a post.
    Wall {
        /// The closing speed.
        speed: Fixed,
    },
    /// A mallet hit the puck. A push does not count.
    Hit {
        /// The seat whose mallet hit the puck.
        seat: u8,
        /// The closing speed.
        speed: Fixed,
    },
    /// A goal.
    Goal {
        /// The side that gets the point.
        scorer: u8,
        /// How fast the puck went in.
        speed: Fixed,
    },
    /// The puck stayed in one half for too long.
    Foul {
        /// The side whose half it was.
        seat: u8,
    },
}
