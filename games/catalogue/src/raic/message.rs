//! The bytes that mark the protocol's messages.

/// Comes before each object that is not null.
pub const PRESENT: u8 = 1;

// The first byte of each message.
pub const GAME_OVER: u8 = 1;
pub const TOKEN: u8 = 2;
pub const TEAM_SIZE: u8 = 3;
pub const TANK_TYPES: u8 = 4;
pub const PLAYER_CONTEXT: u8 = 5;
pub const MOVES: u8 = 6;
