//! Rectangles at any angle: their overlaps, contacts and sweeps.

use serde::{Deserialize, Serialize};

use crate::{Fixed, Vec2, trace};

/// A rectangle at any angle.
///
/// Uses the separating axis test: two blocks are disjoint exactly when their projections are
/// disjoint on one of their four axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// The position of the centre.
    pub centre: Vec2,
    /// The unit vector along the block's own x axis.
    pub heading: Vec2,
    /// The half extents: x along the heading, and y across it.
    pub half: Vec2,
}

/// Where two blocks overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// The axis of least overlap, pointing from the second block to the first.
    pub normal: Vec2,
    /// The deepest corner or, if two faces lie flat on each other, the middle of their shared
    /// segment.
    pub point: Vec2,
    /// Half the length of the shared segment; 0 for a corner.
    pub stretch: Fixed,
    /// The overlap along the normal.
    pub depth: Fixed,
}

/// Where a moving block first hits a stationary one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strike {
    /// The fraction of the move completed at impact, from 0 to 1.
    pub time: Fixed,
    /// The outward normal of the stationary block's face. Of that block's two axes, this is on the
    /// one that began to overlap later or, on a tie, overlaps less.
    pub normal: Vec2,
    /// The point of that face that is nearest to the moving block's centre.
    pub point: Vec2,
}

/// How far the projections of two blocks overlap on one axis.
#[derive(Clone, Copy)]
struct Overlap {
    axis: Vec2,
    /// Negative where there is a gap.
    depth: Fixed,
}

/// The projection of a moving block on one axis, relative to that of a stationary block.
///
/// At time t they overlap if `-span < start + travel t < span`.
#[derive(Clone, Copy, Default)]
struct Shadow {
    start: Fixed,
    travel: Fixed,
    span: Fixed,
}

impl Shadow {
    fn stays_apart(self) -> bool {
        let end = self.start + self.travel;
        self.start.min(end) >= self.span || self.start.max(end) <= -self.span
    }

    /// Mirrors the projection if needed, so that `travel` is not negative.
    fn moving_forward(self) -> Self {
        if self.travel < Fixed::ZERO {
            Self { start: -self.start, travel: -self.travel, span: self.span }
        } else {
            self
        }
    }

    /// The time at which a forward-moving projection begins to overlap. Division by 0 saturates.
    fn entry_time(self) -> Fixed {
        ((-self.span - self.start) / self.travel).max(Fixed::ZERO)
    }

    fn offset_at(self, time: Fixed) -> Fixed {
        self.start + self.travel * time
    }
}

impl Block {
    /// Creates an axis-aligned block.
    pub fn level(centre: Vec2, size: Vec2) -> Self {
        Self { centre, heading: Vec2::X, half: size / 2 }
    }

    /// The corners, in order around the block.
    pub fn corners(&self) -> [Vec2; 4] {
        let [along, across] = self.half_edges();
        let offsets = [along + across, across - along, -along - across, along - across];
        offsets.map(|offset| self.centre + offset)
    }

    /// How far the block extends from its centre along the unit vector `axis`.
    #[inline]
    pub fn reach(&self, axis: Vec2) -> Fixed {
        self.half.x * self.heading.dot(axis).abs() + self.half.y * self.heading.cross(axis).abs()
    }

    /// Whether the blocks overlap. Merely touching does not count.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn overlaps(&self, other: &Self) -> bool {
        trace::operation("Block::overlaps", || (*self, *other));
        self.depths(other).all(|overlap| overlap.depth > Fixed::ZERO)
    }

    /// Returns the contact, or `None` if the blocks don't overlap. A face counts as lying flat on
    /// another if its ends differ in depth by at most `flatness`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn contact(&self, other: &Self, flatness: Fixed) -> Option<Contact> {
        trace::operation("Block::contact", || (*self, *other, flatness));
        let mut least = Overlap { axis: Vec2::ZERO, depth: Fixed::MAX };
        let mut is_others_face = true;
        for (index, overlap) in self.depths(other).enumerate() {
            if overlap.depth <= Fixed::ZERO {
                return None;
            }
            if overlap.depth < least.depth {
                least = overlap;
                is_others_face = index < 2;
            }
        }
        let normal = toward(least.axis, self.centre - other.centre);
        let (point, stretch) = if is_others_face {
            self.deepest_point(other, -normal, flatness)
        } else {
            other.deepest_point(self, normal, flatness)
        };
        Some(Contact { normal, point, stretch, depth: least.depth })
    }

    /// The first overlap with `still` as this block moves by `shift`, without turning.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn sweep(&self, shift: Vec2, still: &Self) -> Option<Strike> {
        trace::operation("Block::sweep", || (*self, shift, *still));
        let offset = self.centre - still.centre;
        let mut shadows = [Shadow::default(); 4];
        for (slot, axis) in shadows.iter_mut().zip(self.axes_with(still)) {
            let shadow = Shadow {
                start: offset.dot(axis),
                travel: shift.dot(axis),
                span: self.reach(axis) + still.reach(axis),
            };
            if shadow.stays_apart() {
                return None;
            }
            *slot = shadow.moving_forward();
        }

        // The blocks meet when the last axis begins to overlap, unless another has separated by
        // then.
        let entry_times = shadows.map(Shadow::entry_time);
        let time = entry_times.into_iter().max()?;
        if shadows.iter().any(|shadow| shadow.offset_at(time) >= shadow.span) {
            return None;
        }

        // Of the stationary block's axes, pick the one entered later or, on a tie, overlapping
        // less.
        let rank = |index: usize| {
            let gap = shadows[index].offset_at(time).abs() - shadows[index].span;
            (entry_times[index], gap)
        };
        let along = still.heading;
        let across = still.heading.perpendicular();
        let (axis, side, half) = if rank(0) >= rank(1) {
            (along, across, still.half)
        } else {
            (across, along, Vec2::new(still.half.y, still.half.x))
        };
        let offset = offset + shift * time;
        let normal = toward(axis, offset);
        let along_face = offset.dot(side).min(half.y).max(-half.y);
        let point = still.centre + normal * half.x + side * along_face;
        Some(Strike { time, normal, point })
    }

    fn half_edges(&self) -> [Vec2; 2] {
        [self.heading * self.half.x, self.heading.perpendicular() * self.half.y]
    }

    /// The four candidate separating axes, with the two of `other` first.
    #[inline]
    fn axes_with(&self, other: &Self) -> [Vec2; 4] {
        [other.heading, other.heading.perpendicular(), self.heading, self.heading.perpendicular()]
    }

    /// How far the projections overlap on each axis.
    fn depths(&self, other: &Self) -> impl Iterator<Item = Overlap> {
        let offset = self.centre - other.centre;
        let depth = move |axis| self.reach(axis) + other.reach(axis) - offset.dot(axis).abs();
        self.axes_with(other).into_iter().map(move |axis| Overlap { axis, depth: depth(axis) })
    }

    /// Returns this block's farthest point along `inward`, which points into a face of `other`, and
    /// the contact's stretch.
    fn deepest_point(&self, other: &Self, inward: Vec2, flatness: Fixed) -> (Vec2, Fixed) {
        let [mut out, mut along] = self.half_edges().map(|edge| toward(edge, inward));
        if self.heading.dot(inward).abs() < self.heading.cross(inward).abs() {
            std::mem::swap(&mut out, &mut along);
        }
        if along.dot(inward) * 2 > flatness {
            return (self.centre + out + along, Fixed::ZERO);
        }
        // Ignore the face's tilt, or a block that is being pushed would rock for ever.
        let middle = self.centre + inward * out.dot(inward);
        let side = inward.perpendicular();
        // The segment that both faces share, measured along `side` from the middle of this face.
        let own_reach = along.dot(side).abs();
        let others_reach = other.reach(side);
        let others_middle = (other.centre - middle).dot(side);
        let from = (others_middle - others_reach).max(-own_reach);
        let to = (others_middle + others_reach).min(own_reach);
        (middle + side * ((from + to) / 2), (to - from).abs() / 2)
    }
}

/// The vector or its opposite, whichever does not point away from `way`.
fn toward(vector: Vec2, way: Vec2) -> Vec2 {
    if vector.dot(way) < Fixed::ZERO { -vector } else { vector }
}
