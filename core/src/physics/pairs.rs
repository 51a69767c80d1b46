//! The broad phase: which of many bodies are near each other.

use crate::{Fixed, Vec2};

/// Every pair of indices `(a, b)`, with `a < b`, whose points are at most `reach` apart.
///
/// The list is exact and sorted, so it says nothing of how it was found. The work grows with the
/// points and the pairs, not with the square of the points or with the area that they cover.
pub fn near_pairs(points: &[Vec2], reach: Fixed) -> Vec<(u32, u32)> {
    // Cut the plane into columns as wide as the reach. A point's partners are then in its own column
    // or the next, and within a short stretch of y.
    let width = reach.to_bits().max(1);
    let place = |(index, point): (u32, &Vec2)| Place {
        column: point.x.to_bits().div_euclid(width),
        point: *point,
        index,
    };
    let mut places: Vec<Place> = (0..).zip(points).map(place).collect();
    places.sort_unstable_by_key(|place| (place.column, place.point.y));

    let (mut pairs, mut beside) = (Vec::new(), 0);
    for (at, place) in places.iter().enumerate() {
        let (next_column, y) = (place.column.saturating_add(1), place.point.y);
        let is_passed = |other: &Place| (other.column, other.point.y) < (next_column, y - reach);
        beside += places[beside..].iter().take_while(|other| is_passed(other)).count();

        for (from, column) in [(at + 1, place.column), (beside.max(at + 1), next_column)] {
            let is_close = |other: &&Place| other.column == column && other.point.y <= y + reach;
            for other in places[from..].iter().take_while(is_close) {
                if (other.point - place.point).is_within(reach) {
                    pairs.push((place.index.min(other.index), place.index.max(other.index)));
                }
            }
        }
    }
    pairs.sort_unstable_by_key(|&(a, b)| u64::from(a) << 32 | u64::from(b));
    pairs
}

struct Place {
    column: i64,
    point: Vec2,
    index: u32,
}
