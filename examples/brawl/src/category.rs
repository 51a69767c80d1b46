//! The categories of shapes, for filters.

/// The default category of a shape.
pub const GROUND: u32 = 1;
/// What can be jumped and shot through: ledges, platforms and bridges.
pub const LEDGE: u32 = 2;
pub const PROP: u32 = 4;
pub const FIGHTER: u32 = 8;

/// A query that sees only these categories.
pub fn only(mask: u32) -> bitstep_world::QueryFilter {
    let mut filter = bitstep_world::QueryFilter::default();
    filter.mask = mask;
    filter
}
