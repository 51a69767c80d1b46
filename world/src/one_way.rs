//! When a one-way shape holds a body: only from above.

use crate::broad_phase::BroadPhase;
use crate::constants::MILLIMETRE;
use crate::math::{ONE, Point};
use crate::part::Part;
use crate::settings::Solver;
use crate::state::State;

/// A one-way shape holds a body on slopes of up to 60°.
const LEAST_UPWARD: i64 = ONE / 2;
/// A body that was no deeper than this a step ago has come from above.
const DEEPEST_ARRIVAL: i64 = 10 * MILLIMETRE;

/// Two parts, of which one may pass through the other.
pub struct Passage {
    /// Whether A can hold B on its top, and the reverse.
    can_hold: [bool; 2],
    /// B's motion in a step, relative to A.
    stride: Point,
}

impl Passage {
    /// `None` if the parts are solid to each other from all sides. B's body is dynamic.
    #[inline]
    pub fn of(state: &State, broad: &BroadPhase, sides: [(u16, &Part); 2]) -> Option<Self> {
        let [(a, part_a), (b, part_b)] = sides;
        // A dynamic one-way body must still rest on the ground.
        let is_one_way =
            [part_a.surface.is_one_way, part_b.surface.is_one_way && broad.proxy(a).mass > 0];
        if is_one_way == [false; 2] || state.solver() == Solver::V1 {
            return None;
        }
        let velocity = |body: u16| state.bodies[usize::from(body)].velocity;
        Some(Self {
            can_hold: [(0, b), (1, a)]
                .map(|(side, other)| is_one_way[side] && !state.drops_through(other)),
            stride: Point::of(
                (velocity(b) - velocity(a)) / i32::from(state.settings.steps_per_second),
            ),
        })
    }

    /// Whether the parts collide. `normal` is from A toward B, in world coordinates.
    pub fn holds(&self, normal: Point, separation: i64) -> bool {
        let is_on_top = (self.can_hold[0] && normal.y >= LEAST_UPWARD)
            || (self.can_hold[1] && -normal.y >= LEAST_UPWARD);
        is_on_top && separation - self.stride.along(normal).min(0) >= -DEEPEST_ARRIVAL
    }
}
