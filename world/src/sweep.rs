//! The paths of bodies through a step, and the moment at which two of them meet.

use crate::bounds::Bounds;
use crate::broad_phase::BroadPhase;
use crate::constants::CONTACT_MARGIN;
use crate::gap::{ANY_WIDTH, gap};
use crate::hull::Hull;
use crate::math::{ONE, Point, Pose, round, steps_of};
use crate::part::Part;
use crate::state::State;
use crate::tile_edges::Tiles;

/// An advance assumes the speed of a body's rim, so it is short near the hub. A solid pair that runs
/// out of advances is stopped anyway, whereas a sensor would miss its visitor.
const MOST_ADVANCES: usize = 24;
const MOST_ADVANCES_TO_A_SENSOR: usize = 1024;

/// A body's path through a step. Times are Q30 fractions of the step.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub body: u16,
    pub from: Point,
    pub motion: Point,
    pub angle: i32,
    pub turn: i32,
    /// The most that the rotation moves any point of the body's surface.
    pub arc: i64,
}

pub enum Advance {
    /// The time, and the normal from A in world coordinates.
    Hit(i64, Point),
    Miss,
    /// The shapes overlap deeply from the start, and would sink deeper by `closing`.
    Sunk {
        closing: i64,
    },
    /// The iteration limit was reached.
    Unknown,
}

impl Sweep {
    /// From the pose in `broad` to that in `state`.
    #[inline]
    pub fn of(state: &State, broad: &BroadPhase, body: u16) -> Self {
        let (start, end) = (broad.proxy(body), &state.bodies[usize::from(body)]);
        let (from, angle) = (start.position(), start.angle());
        let turn = steps_of(end.angle).wrapping_sub(angle);
        let arc = broad.traits_of(body).sweep(turn).abs();
        Self { body, from, motion: Point::of(end.centre) - from, angle, turn, arc }
    }

    /// Whether contacts alone may not stop the body.
    pub fn is_fast(&self, broad: &BroadPhase) -> bool {
        let traits = broad.traits_of(self.body);
        self.motion.x.abs() + self.motion.y.abs() + self.arc > traits.inner_radius / 2
            || traits.is_bullet
    }

    pub fn until(&self, time: i64) -> Self {
        Self {
            motion: self.motion.within(1 << 31).times(time),
            turn: round(i64::from(self.turn) * time, 30) as i32,
            ..*self
        }
    }

    pub fn pose_at(&self, time: i64) -> Pose {
        let so_far = self.until(time);
        Pose::new(self.from + so_far.motion, self.angle.wrapping_add(so_far.turn))
    }

    #[inline]
    pub fn bounds(&self, broad: &BroadPhase) -> Bounds {
        broad.proxy(self.body).bounds.to_fine().swept(self.motion).grown(self.arc)
    }
}

/// Visits each part of A with each part of B that may meet it, unless that starts behind an edge. B
/// has no tile map.
#[inline]
pub fn for_passing_parts(
    broad: &BroadPhase,
    a: &Sweep,
    b: &Sweep,
    mut visit: impl FnMut(&Part, &Part),
) {
    let [start, end] = [0, ONE].map(|time| a.pose_at(time).sees(&b.pose_at(time)));
    for part_b in &broad.design(b.body).parts {
        let area = part_b.bounds().placed(&start).union(&part_b.bounds().placed(&end));
        let area = area.grown(a.arc + b.arc + CONTACT_MARGIN);
        broad.design(a.body).parts_within(&area, Tiles::Edges, |part_a| {
            if !part_a.is_behind(part_a.sees(part_b, &start).position) {
                visit(part_a, part_b);
            }
        });
    }
}

/// Finds when `hull`, in the place of B's part, is `depth` inside A's part, if before `limit`.
///
/// Conservative advancement: no point closes the gap faster than the motion along the normal plus
/// both bodies' arcs, so advancing by the gap divided by that speed is always safe.
pub fn advance(
    sides: [(&Sweep, &Part); 2],
    hull: &Hull,
    arc: i64,
    depth: i64,
    limit: i64,
) -> Advance {
    let [(a, part_a), (b, part_b)] = sides;
    let mut time = 0;
    for _ in 0..if part_b.surface.is_sensor { MOST_ADVANCES_TO_A_SENSOR } else { MOST_ADVANCES } {
        let pose_a = a.pose_at(time);
        let placed = hull.placed(&part_a.sees(part_b, &pose_a.sees(&b.pose_at(time))));
        let Some(gap) = gap(&part_a.hull, &placed, ANY_WIDTH) else { return Advance::Miss };
        let room = gap.separation + depth;
        let normal = pose_a.rotation.apply(gap.normal);
        let straight = (a.motion - b.motion).within(1 << 31).along(normal);
        if room <= depth / 4 {
            return if time == 0 {
                Advance::Sunk { closing: straight }
            } else {
                Advance::Hit(time, normal)
            };
        }
        let closing = straight + a.arc + arc;
        if closing <= room {
            return Advance::Miss;
        }
        time += (room << 30) / closing;
        if time >= limit {
            return Advance::Miss;
        }
    }
    Advance::Unknown
}
