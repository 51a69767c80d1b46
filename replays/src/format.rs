//! The file format's versions.

/// The version of the file format in which this crate writes a whole replay.
pub const FORMAT: u16 = 1;
/// The version for a part of a match. It differs because a reader of [`FORMAT`] would play a part
/// from frame 0.
pub const PART_FORMAT: u16 = 2;
