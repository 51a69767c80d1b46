//! The state, inputs and events of air hockey.

use bitstep_core::{Fixed, Quantised, Vec2};
use serde::{Deserialize, Serialize};

/// All that changes in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// The puck. During the pause after a goal it lies inside that goal, out of reach.
    pub puck: Body,
    /// The mallets by seat; a velocity is the mean over the last frame.
    pub mallets: [Body; 2],
    /// Goals by seat.
    pub score: [u16; 2],
    /// Frames played.
    pub frame: u32,
    /// The seat whose half the puck is in, or was last in; during a pause, the next to serve.
    pub side: u8,
    /// How many frames the puck has been on `side`.
    pub side_frames: u32,
    /// Frames left of the pause after a goal.
    pub pause: u16,
    /// Why the puck came to be on `side`.
    pub call: Call,
    /// The seats that have left.
    pub gone: [bool; 2],
}

impl State {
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
        /// The seat that gets the point.
        scorer: u8,
        /// How fast the puck went in.
        speed: Fixed,
    },
    /// The puck stayed in one half for too long.
    Foul {
        /// The seat whose half it was.
        seat: u8,
    },
}
