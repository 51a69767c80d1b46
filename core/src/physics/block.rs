use crate::{Fixed, Vec2};

/// A rectangle at any angle.
///
/// Two are apart exactly when their shadows are apart on one of their four axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its middle.
    pub centre: Vec2,
    /// The unit vector along it.
    pub heading: Vec2,
    /// Half of its size: x along the heading, and y across.
    pub half: Vec2,
}

/// Where two blocks overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// The axis of least overlap, pointing from the second block to the first.
    pub normal: Vec2,
    /// The deepest corner, or the middle of the shared stretch of two faces that lie flat.
    pub point: Vec2,
    /// How far that stretch reaches to either side of the point; 0 for a corner.
    pub stretch: Fixed,
    /// The overlap along the normal.
    pub depth: Fixed,
}

/// Where a moving block first meets a still one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strike {
    /// The share of the move that had been made, from 0 to 1.
    pub time: Fixed,
    /// The outward normal of the still block's face: that on whichever of its axes began to overlap
    /// later, or on a tie overlaps less.
    pub normal: Vec2,
    /// The point of that face that is nearest to the moving block's centre.
    pub point: Vec2,
}

impl Block {
    /// One that lies along x.
    pub fn level(centre: Vec2, size: Vec2) -> Self {
        Self { centre, heading: Vec2::X, half: size / 2 }
    }

    /// Its corners, in order round it.
    pub fn corners(&self) -> [Vec2; 4] {
        let [along, across] = self.half_edges();
        [along + across, across - along, -along - across, along - across].map(|it| self.centre + it)
    }

    /// How far it reaches from its centre along a unit vector.
    #[inline]
    pub fn reach(&self, axis: Vec2) -> Fixed {
        self.half.x * self.heading.dot(axis).abs() + self.half.y * self.heading.cross(axis).abs()
    }

    /// Whether they overlap. A bare touch is no overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.depths(other).all(|(depth, _)| depth > Fixed::ZERO)
    }

    /// `None` unless they overlap. A face lies flat on another if its ends differ in depth by at
    /// most `flatness`.
    pub fn contact(&self, other: &Self, flatness: Fixed) -> Option<Contact> {
        let mut least = (Fixed::MAX, Vec2::ZERO, true);
        for (index, (depth, axis)) in self.depths(other).enumerate() {
            if depth <= Fixed::ZERO {
                return None;
            }
            if depth < least.0 {
                least = (depth, axis, index < 2);
            }
        }
        let (depth, axis, is_others_face) = least;
        let normal = toward(axis, self.centre - other.centre);
        let (point, stretch) = match is_others_face {
            true => self.deepest_point(other, -normal, flatness),
            false => other.deepest_point(self, normal, flatness),
        };
        Some(Contact { normal, point, stretch, depth })
    }

    /// The first overlap with `still` as this block moves by `shift`, without turning.
    pub fn sweep(&self, shift: Vec2, still: &Self) -> Option<Strike> {
        let (offset, mut shadows) =
            (self.centre - still.centre, [(Fixed::ZERO, Fixed::ZERO, Fixed::ZERO); 4]);
        for (shadow, axis) in shadows.iter_mut().zip(self.axes_with(still)) {
            let (from, by, span) =
                (offset.dot(axis), shift.dot(axis), self.reach(axis) + still.reach(axis));
            if from.min(from + by) >= span || from.max(from + by) <= -span {
                return None;
            }
            *shadow = if by < Fixed::ZERO { (-from, -by, span) } else { (from, by, span) };
        }
        // Shadows overlap while -span < from + by t < span. Dividing by 0 gives the farthest time.
        let entries = shadows.map(|(from, by, span)| ((-span - from) / by).max(Fixed::ZERO));
        let time = entries.into_iter().max()?;
        if shadows.iter().any(|&(from, by, span)| from + by * time >= span) {
            return None;
        }

        let merit = |index: usize| {
            let (from, by, span) = shadows[index];
            (entries[index], (from + by * time).abs() - span)
        };
        let [along, across] = [still.heading, still.heading.perpendicular()];
        let (axis, side, half) = match merit(0) >= merit(1) {
            true => (along, across, still.half),
            false => (across, along, Vec2::new(still.half.y, still.half.x)),
        };
        let offset = offset + shift * time;
        let normal = toward(axis, offset);
        let point =
            still.centre + normal * half.x + side * offset.dot(side).min(half.y).max(-half.y);
        Some(Strike { time, normal, point })
    }

    fn half_edges(&self) -> [Vec2; 2] {
        [self.heading * self.half.x, self.heading.perpendicular() * self.half.y]
    }

    /// The other's two come first.
    #[inline]
    fn axes_with(&self, other: &Self) -> [Vec2; 4] {
        [other.heading, other.heading.perpendicular(), self.heading, self.heading.perpendicular()]
    }

    /// How far the shadows overlap on each axis.
    fn depths(&self, other: &Self) -> impl Iterator<Item = (Fixed, Vec2)> {
        let offset = self.centre - other.centre;
        let depth = move |axis| self.reach(axis) + other.reach(axis) - offset.dot(axis).abs();
        self.axes_with(other).into_iter().map(move |axis| (depth(axis), axis))
    }

    /// This block's farthest point along `inward`, which is into a face of `other`; and its stretch.
    fn deepest_point(&self, other: &Self, inward: Vec2, flatness: Fixed) -> (Vec2, Fixed) {
        let [mut out, mut along] = self.half_edges().map(|edge| toward(edge, inward));
        if self.heading.dot(inward).abs() < self.heading.cross(inward).abs() {
            std::mem::swap(&mut out, &mut along);
        }
        if along.dot(inward) * 2 > flatness {
            return (self.centre + out + along, Fixed::ZERO);
        }
        // The face is taken as quite flat. With its tilt, a block that is pushed on would rock for ever.
        let (middle, side) = (self.centre + inward * out.dot(inward), inward.perpendicular());
        let (own, theirs, at) =
            (along.dot(side).abs(), other.reach(side), (other.centre - middle).dot(side));
        let (from, to) = ((at - theirs).max(-own), (at + theirs).min(own));
        (middle + side * ((from + to) / 2), (to - from).abs() / 2)
    }
}

/// The vector or its opposite, whichever does not point away from `way`.
fn toward(vector: Vec2, way: Vec2) -> Vec2 {
    if vector.dot(way) < Fixed::ZERO { -vector } else { vector }
}
