//! The broad phase: which of many bodies are near each other.

use crate::{Fixed, Vec2};

/// Finds points that are near each other. It keeps its memory from one search to the next.
///
/// ```
/// use bitstep_core::physics::NearPairs;
/// use bitstep_core::{Fixed, Vec2};
///
/// let points = [0, 9, 1].map(|x| Vec2::X * x);
/// assert_eq!(NearPairs::default().find((0..).zip(points), Fixed::int(2)), [(0, 2)]);
/// ```
#[derive(Debug, Default)]
pub struct NearPairs {
    places: Vec<Place>,
    pairs: Vec<(u32, u32)>,
}

#[derive(Debug)]
struct Place {
    column: i64,
    point: Vec2,
    id: u32,
}

impl NearPairs {
    /// Every pair of ids `(a, b)`, with `a < b`, whose points are at most `reach` apart.
    ///
    /// The list is exact and sorted, so it says nothing of how it was found. The work grows with the
    /// points and the pairs, not with the square of the points or with the area that they cover.
    pub fn find(
        &mut self,
        points: impl IntoIterator<Item = (u32, Vec2)>,
        reach: Fixed,
    ) -> &[(u32, u32)] {
        // Cut the plane into columns as wide as the reach. A point's partners are then in its own
        // column or the next, and within a short stretch of y.
        let (Self { places, pairs }, width) = (self, reach.to_bits().max(1));
        let place = |(id, point): (u32, Vec2)| Place {
            column: point.x.to_bits().div_euclid(width),
            point,
            id,
        };
        places.clear();
        places.extend(points.into_iter().map(place));
        places.sort_unstable_by_key(|place| (place.column, place.point.y));

        pairs.clear();
        let mut beside = 0;
        for (at, place) in places.iter().enumerate() {
            let (next_column, y) = (place.column.saturating_add(1), place.point.y);
            let is_passed =
                |other: &Place| (other.column, other.point.y) < (next_column, y - reach);
            beside += places[beside..].iter().take_while(|other| is_passed(other)).count();

            for (from, column) in [(at + 1, place.column), (beside.max(at + 1), next_column)] {
                let is_close =
                    |other: &&Place| other.column == column && other.point.y <= y + reach;
                for other in places[from..].iter().take_while(is_close) {
                    if (other.point - place.point).is_within(reach) {
                        pairs.push((place.id.min(other.id), place.id.max(other.id)));
                    }
                }
            }
        }
        pairs.sort_unstable_by_key(|&(a, b)| u64::from(a) << 32 | u64::from(b));
        pairs
    }
}
