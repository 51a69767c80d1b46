//! Changes of who plays a refereed match. Each belongs to a frame, and is final with that frame.

use serde::{Deserialize, Serialize};

use crate::outcome::Leaving;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    HandOver { seat: u8, drop_in: Option<u16> },
    Departure { peer: u8, cause: Leaving },
}

/// A change, with the last frame before it.
pub type DatedChange = (u32, Change);

/// A visitor that has been given an open seat; see [`Session::seat_drop_ins`](crate::Session::seat_drop_ins).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DropIn {
    /// The seat's number.
    pub seat: u8,
    /// The player's number, which is the same on every machine. Numbers count up from 1 through the match.
    pub number: u16,
    /// The peer number by which this machine knows the visitor.
    pub peer: u8,
}

impl DropIn {
    /// The drop-in player with this number.
    pub fn new(seat: u8, number: u16, peer: u8) -> Self {
        Self { seat, number, peer }
    }
}

/// An open seat changes hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HandOver {
    /// The new player's first input leads to the frame after this.
    pub frame: u32,
    /// The seat's number.
    pub seat: u8,
    /// The number of the drop-in player that takes it; `None` for the referee's AI.
    pub drop_in: Option<u16>,
}
