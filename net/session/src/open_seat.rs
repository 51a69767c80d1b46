//! Seats that pass between the host's AI and drop-in players.

/// The peer that admits drop-in players, and plays each open seat that has none.
pub const HOST: u8 = 0;

/// A seat that peer 0 plays while no drop-in player holds it. It always has an input: if its player
/// answers [`Reply::Gone`](bitstep_core::Reply::Gone), the neutral input is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenSeat {
    /// The seat's number. In [`SessionConfig::owners`](crate::SessionConfig::owners) it belongs to peer 0.
    pub seat: u8,
    /// The peer number that is reserved for the seat's drop-in players. Reserved peers come after
    /// regular ones.
    pub peer: u8,
    /// The number of the drop-in player that holds the seat from frame 0.
    pub first_drop_in: Option<u16>,
}

impl OpenSeat {
    /// An open seat that starts with no drop-in player.
    pub fn new(seat: u8, peer: u8) -> Self {
        Self { seat, peer, first_drop_in: None }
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
    /// The number of the drop-in player that takes it; `None` for the host's AI.
    pub drop_in: Option<u16>,
}
