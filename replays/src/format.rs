//! The file format's version.

/// The version of the file format that this crate writes.
pub const FORMAT: u16 = 1;
