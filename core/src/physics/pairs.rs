//! The broad phase: which of many bodies are near each other.

use crate::{Fixed, Vec2};

/// Finds points that are near each other, reusing its buffers between searches.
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
    /// The list is exact and sorted, so it does not depend on the search algorithm. The cost grows
    /// with the number of points and pairs, not with the square of the points or with the area that
    /// they cover.
    pub fn find(
        &mut self,
        points: impl IntoIterator<Item = (u32, Vec2)>,
        reach: Fixed,
    ) -> &[(u32, u32)] {
        // Cut the plane into columns as wide as the reach. A point's partners are then in its own
        // column or the next, and within a short stretch of y.
        let Self { places, pairs } = self;
        let width = reach.to_bits().max(1);
        let place = |(id, point): (u32, Vec2)| Place {
            column: point.x.to_bits().div_euclid(width),
            point,
            id,
        };
        places.clear();
        places.extend(points.into_iter().map(place));
        places.sort_unstable_by_key(|place| (place.column, place.point.y));

        pairs.clear();
        // The first place in the next column whose y is not below the reach. This index only
        // increases.
        let mut beside = 0;
        for (at, place) in places.iter().enumerate() {
            let next_column = place.column.saturating_add(1);
            let lowest = (next_column, place.point.y - reach);
            while places.get(beside).is_some_and(|other| (other.column, other.point.y) < lowest) {
                beside += 1;
            }
            place.pair_with(&places[at + 1..], place.column, reach, pairs);
            place.pair_with(&places[beside.max(at + 1)..], next_column, reach, pairs);
        }
        // One 64-bit key compares faster than a tuple.
        pairs.sort_unstable_by_key(|&(a, b)| u64::from(a) << 32 | u64::from(b));
        pairs
    }
}

impl Place {
    /// Adds a pair for each of the sorted `others` within reach, until they leave `column` or are too high.
    #[inline]
    fn pair_with(&self, others: &[Self], column: i64, reach: Fixed, pairs: &mut Vec<(u32, u32)>) {
        let highest = self.point.y + reach;
        for other in others {
            if other.column != column || other.point.y > highest {
                break;
            }
            if (other.point - self.point).is_within(reach) {
                pairs.push((self.id.min(other.id), self.id.max(other.id)));
            }
        }
    }
}
