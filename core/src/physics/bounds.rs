//! Axis-aligned bounding boxes, which rule out collisions cheaply.

use crate::{Fixed, Vec2};

/// A box between two corners, edges included.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub least: Vec2,
    pub most: Vec2,
}

impl Bounds {
    /// The box grown by `margin` on every side.
    #[inline]
    pub fn widened(self, margin: Fixed) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { least: self.least - margin, most: self.most + margin }
    }

    #[inline]
    pub fn contains(&self, Vec2 { x, y }: Vec2) -> bool {
        // `&` and not `&&`, which would make four branches that are hard to predict.
        (self.least.x <= x) & (x <= self.most.x) & (self.least.y <= y) & (y <= self.most.y)
    }
}
