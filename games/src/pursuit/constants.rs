//! The numbers of the two seats.

/// The seat of the police, who move first.
pub const POLICE: u8 = 0;
/// The seat of the evader.
pub const EVADER: u8 = 1;
