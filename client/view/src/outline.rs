//! The shapes that a painter draws.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::math::{Rect, Vec2, vec2};

/// How far a drawn curve may stray from the true one, in pixels.
const FLATNESS: f32 = 0.1;
/// Keeps any shape within one of macroquad's draw calls.
const MOST_STEPS_A_TURN: f32 = 160.0;

/// A line or the edge of a shape, for a [`Painter`](super::Painter). Angles are radians, clockwise
/// on the screen from the right.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Each point, with its displacement when the shape grows by one pixel.
    pub(crate) points: Vec<(Vec2, Vec2)>,
    pub(crate) is_closed: bool,
}

impl Outline {
    /// A straight line.
    pub fn line(from: Vec2, to: Vec2) -> Self {
        let side = (to - from).perp().normalize_or_zero();
        Self { points: vec![(from, side), (to, side)], is_closed: false }
    }

    /// A part of a circle.
    pub fn arc(centre: Vec2, radius: f32, from: f32, to: f32) -> Self {
        // The angle of the longest chord that stays within `FLATNESS` of the arc.
        let stride = (8.0 * FLATNESS / radius.max(1.0)).sqrt().max(TAU / MOST_STEPS_A_TURN);
        let steps = ((to - from).abs().min(TAU) / stride).ceil().max(1.0);
        let outward = |step| Vec2::from_angle(from + (to - from) * step as f32 / steps);
        let points = (0..=steps as u32).map(outward).map(|out| (centre + out * radius, out));
        Self { points: points.collect(), is_closed: false }
    }

    /// A circle.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::arc(centre, radius, 0.0, TAU)
    }

    /// A rectangle with round corners.
    pub fn rounded(rect: Rect, radius: f32) -> Self {
        let radius = radius.min(rect.size().min_element() / 2.0);
        let core = rect.size() / 2.0 - radius;
        let quarters = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
        let mut points = Vec::new();
        for (index, quarter) in quarters.into_iter().enumerate() {
            let from = FRAC_PI_2 * index as f32;
            let corner = Self::arc(rect.center() + core * quarter, radius, from, from + FRAC_PI_2);
            points.extend(corner.points);
        }
        Self { points, is_closed: true }
    }

    /// A convex polygon, with its corners in either order.
    pub fn polygon(corners: &[Vec2]) -> Self {
        let count = corners.len();
        let middle = corners.iter().sum::<Vec2>() / count as f32;
        let outward_normal = |from: Vec2, to: Vec2| {
            let side = (to - from).perp().normalize_or_zero();
            side * side.dot(from - middle).signum()
        };
        let point = |index: usize| {
            let before = corners[(index + count - 1) % count];
            let at = corners[index];
            let after = corners[(index + 1) % count];
            let incoming = outward_normal(before, at);
            let outgoing = outward_normal(at, after);
            // A mitre, cut short at sharp tips.
            (at, (incoming + outgoing) / (1.0 + incoming.dot(outgoing)).max(0.5))
        };
        Self { points: (0..count).map(point).collect(), is_closed: true }
    }
}
