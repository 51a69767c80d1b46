//! Constants that no config changes.

/// Frames a second.
pub const FRAME_RATE: i32 = 60;
