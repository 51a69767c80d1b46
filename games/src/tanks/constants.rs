//! Constants that no config changes.

/// The tanks in a battle of any format.
pub(super) const TANKS: usize = 6;
/// The id of the obstacle. The tanks have the lower ids.
pub const OBSTACLE_ID: u32 = TANKS as u32;
