//! The shape of the table.

use bitstep_core::physics::{Arc, Disc, Impact, Segment, Wall};
use bitstep_core::{Fixed, Vec2};

use super::Config;
use super::halves::home_sign;

#[derive(Clone, Debug)]
pub(super) struct Rink {
    /// Sides, then ends, then corners. A tie goes to the first wall, so grouping them by kind makes
    /// a mirrored tie pick the mirrored wall. The ends' inner tips are the posts.
    walls: Vec<Wall>,
    /// The centre of the corner at positive x and y.
    corner: Vec2,
    corner_radius: Fixed,
    half_size: Vec2,
    puck_radius: Fixed,
    mallet_radius: Fixed,
}

impl Rink {
    pub fn new<const N: usize>(config: &Config<N>) -> Self {
        let half_size = Vec2::new(config.table_width, config.table_length) / 2;
        let corner = half_size - Vec2::new(config.corner_radius, config.corner_radius);
        Self {
            walls: build_walls(config, half_size, corner),
            corner,
            corner_radius: config.corner_radius,
            half_size,
            puck_radius: config.puck_radius,
            mallet_radius: config.mallet_radius,
        }
    }

    /// The distance from the centre line to a goal line.
    pub fn goal_line(&self) -> Fixed {
        self.half_size.y
    }

    /// How far `point` lies outside the rectangle between the corners' centres. The table is all
    /// that is within the corner radius of that rectangle.
    fn beyond_core(&self, point: Vec2) -> Vec2 {
        let Vec2 { x, y } = self.corner;
        point - Vec2::new(point.x.clamp(-x, x), point.y.clamp(-y, y))
    }

    /// Whether a puck at `point` is more than `margin` away from the table's outline.
    fn is_clear(&self, point: Vec2, margin: Fixed) -> bool {
        self.beyond_core(point).is_within(self.corner_radius - self.puck_radius - margin)
    }

    /// Whether a puck may lie at `point`: clear of the walls, or between the posts.
    pub fn holds_puck(&self, point: Vec2) -> bool {
        let rounding = Fixed::ratio(1, 1_000_000);
        let inside = self.beyond_core(point).is_within(self.corner_radius);
        inside && self.wall_within(point, -rounding).is_none()
    }

    /// The point nearest to `target` that the centre of a seat's mallet may occupy.
    pub fn reachable(&self, seat: u8, target: Vec2) -> Vec2 {
        let depth = (target.y * home_sign(seat)).max(self.mallet_radius);
        let target = Vec2::new(target.x, depth * home_sign(seat));
        let beyond = self.beyond_core(target);
        target - beyond + beyond.limited_to(self.corner_radius - self.mallet_radius)
    }

    /// The first wall that the puck meets within `limit`.
    pub fn sweep(&self, puck: &Disc, limit: Fixed) -> Option<(Impact, Wall)> {
        // The outline is convex, so a path that starts and ends clear of it is clear throughout.
        let margin = Fixed::ratio(1, 100_000);
        if self.is_clear(puck.position, margin) && self.is_clear(puck.position_after(limit), margin)
        {
            return None;
        }
        let impacts = self.walls.iter().filter_map(|wall| Some((wall.sweep(puck, limit)?, *wall)));
        impacts.min_by_key(|(impact, _)| impact.time)
    }

    /// The nearest wall and its normal, if it is no more than `gap` from a puck at `point`.
    pub fn wall_within(&self, point: Vec2, gap: Fixed) -> Option<(Wall, Vec2)> {
        let offsets = self.walls.iter().filter_map(|wall| Some((*wall, wall.offset_of(point)?)));
        let near = offsets.filter(|(_, offset)| offset.is_within(self.puck_radius + gap));
        let (wall, offset) = near.min_by_key(|(_, offset)| offset.length())?;
        Some((wall, offset.unit().unwrap_or_default()))
    }
}

/// The signs of x and y in each quarter of the table.
const QUADRANTS: [(i32, i32); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// Each wall is described at positive x and y, and mirrored into the other quadrants.
fn build_walls<const N: usize>(config: &Config<N>, half_size: Vec2, corner: Vec2) -> Vec<Wall> {
    let mut walls = Vec::with_capacity(10);

    let side_tip = Vec2::new(half_size.x, corner.y);
    for x_sign in [1, -1] {
        let side = Segment::new(mirror(side_tip, (x_sign, -1)), mirror(side_tip, (x_sign, 1)));
        walls.push(Wall::Segment(side));
    }

    let post = Vec2::new(config.goal_width / 2, half_size.y);
    let end_tip = Vec2::new(corner.x, half_size.y);
    for signs in QUADRANTS {
        walls.push(Wall::Segment(Segment::new(mirror(post, signs), mirror(end_tip, signs))));
    }

    for signs in QUADRANTS {
        let centre = mirror(corner, signs);
        let from = mirror(Vec2::X, signs);
        let to = mirror(Vec2::Y, signs);
        walls.push(Wall::Arc(Arc::new(centre, config.corner_radius, from, to)));
    }
    walls
}

fn mirror(point: Vec2, (x_sign, y_sign): (i32, i32)) -> Vec2 {
    Vec2::new(point.x * x_sign, point.y * y_sign)
}
