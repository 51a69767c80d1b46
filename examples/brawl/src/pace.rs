//! The frame rate, which converts seconds to frames.

pub const FRAME_RATE: i32 = 60;
