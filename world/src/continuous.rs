//! Continuous collision detection: stops a fast body at the first thing that it would tunnel
//! through. The next step's contact resolves the impact.

use bitstep_core::Fixed;

use crate::bounds::Bounds;
use crate::broad_phase::BroadPhase;
use crate::constants::{CONTACT_MARGIN, MILLIMETRE};
use crate::gap::{ANY_WIDTH, gap};
use crate::hull::Hull;
use crate::math::{ONE, Point, Pose, angle_of, round, steps_of};
use crate::part::Part;
use crate::proxy::Role;
use crate::settings::within;
use crate::state::State;

/// A body is stopped at this penetration depth, or at a quarter of its inner radius if that is
/// less. So a surface that it merely slides along does not stop it.
const DEPTH: i64 = 10 * MILLIMETRE;
const MOST_ADVANCES: usize = 24;

/// A body's path through a step.
#[derive(Clone, Copy)]
struct Sweep {
    body: u16,
    from: Point,
    motion: Point,
    angle: i32,
    turn: i32,
    /// The most that the rotation moves any point of the body's surface.
    arc: i64,
}

#[derive(Default)]
pub struct Continuous {
    fast: Vec<Sweep>,
    found: Vec<u16>,
}

impl Continuous {
    /// Moves tunnelling bodies back to their first impact. `broad` holds the poses from the step's
    /// start.
    pub fn stop_fast_bodies(&mut self, state: &mut State, broad: &BroadPhase) {
        self.fast.clear();
        for &body in &broad.movers {
            let sweep = Sweep::of(state, broad, body);
            let traits = &broad.traits[usize::from(body)];
            let travel = sweep.motion.x.abs() + sweep.motion.y.abs() + sweep.arc;
            if travel > traits.inner_radius / 2 || traits.is_bullet {
                self.fast.push(sweep);
            }
        }
        for index in 0..self.fast.len() {
            let mut sweep = self.fast[index];
            let body = usize::from(sweep.body);
            if broad.proxies[body].role != Role::Awake {
                continue;
            }
            let mut is_stopped =
                broad.traits[body].is_bullet && self.stop_at_movers(&mut sweep, state, broad);
            broad.find_static(&sweep.bounds(broad), &mut self.found);
            let obstacles = self.found.iter().map(|&other| Sweep::of(state, broad, other));
            if let Some((time, _)) = first_impact(&sweep, obstacles, broad) {
                sweep = sweep.until(time);
                is_stopped = true;
                // The body fell for only part of the step. Remove the excess speed, or it would add
                // to a bounce.
                let lost_time = Fixed::from_bits((ONE - time) << 2)
                    / i32::from(state.settings.steps_per_second);
                let unearned = state.settings.gravity
                    * broad.design(sweep.body).plan.gravity_scale
                    * lost_time;
                let velocity = &mut state.bodies[body].velocity;
                *velocity = within(*velocity - unearned, state.settings.top_speed());
            }
            if is_stopped {
                state.bodies[body].centre = (sweep.from + sweep.motion).in_metres();
                state.bodies[body].angle = angle_of(sweep.angle.wrapping_add(sweep.turn));
            }
        }
    }

    /// Stops a bullet at the first non-static body that it hits, and returns whether it hit one.
    /// After the impact, the bullet moves along with that body.
    fn stop_at_movers(&mut self, bullet: &mut Sweep, state: &State, broad: &BroadPhase) -> bool {
        let area = bullet.bounds(broad);
        broad.find_unless_static(&area, &mut self.found);
        let fast_sweep = |body: u16| self.fast.binary_search_by_key(&body, |it| it.body).ok();
        let slow = self.found.iter().filter(|other| fast_sweep(**other).is_none());
        let fast = self
            .fast
            .iter()
            .filter(|other| other.body != bullet.body && other.bounds(broad).overlaps(&area));
        // A bullet that has already been stopped is tested with its shortened path.
        let others = slow.copied().chain(fast.map(|other| other.body));
        let sweeps = others.map(|other| Sweep::of(state, broad, other));
        let Some((time, other)) = first_impact(bullet, sweeps, broad) else { return false };
        let at_impact = other.pose_at(time).undo(bullet.pose_at(time).position);
        let end = other.pose_at(ONE).apply(at_impact);
        *bullet = Sweep { motion: end - bullet.from, ..bullet.until(time) };
        true
    }
}

impl Sweep {
    #[inline]
    fn of(state: &State, broad: &BroadPhase, body: u16) -> Self {
        let index = usize::from(body);
        let (start, end) = (&broad.proxies[index], &state.bodies[index]);
        let traits = &broad.traits[index];
        let turn = steps_of(end.angle).wrapping_sub(start.angle);
        let from = start.pose.position;
        Self {
            body,
            from,
            motion: Point::of(end.centre) - from,
            angle: start.angle,
            turn,
            arc: traits.sweep(turn).abs(),
        }
    }

    /// The sweep up to `time`, a Q30 fraction of the step.
    fn until(&self, time: i64) -> Self {
        Self {
            motion: self.motion.within(1 << 31).times(time),
            turn: round(i64::from(self.turn) * time, 30) as i32,
            ..*self
        }
    }

    fn pose_at(&self, time: i64) -> Pose {
        let so_far = self.until(time);
        Pose::new(self.from + so_far.motion, self.angle.wrapping_add(so_far.turn))
    }

    fn bounds(&self, broad: &BroadPhase) -> Bounds {
        let start = broad.proxies[usize::from(self.body)].bounds.to_fine();
        start.union(&start.moved(self.motion)).grown(self.arc)
    }
}

/// Returns the fraction of the step at which B first hits one of `others`, and the sweep that it
/// hits.
fn first_impact(
    b: &Sweep,
    others: impl Iterator<Item = Sweep>,
    broad: &BroadPhase,
) -> Option<(i64, Sweep)> {
    let mut first = None;
    for mut a in others.filter(|a| !broad.are_joined(a.body, b.body)) {
        if a.arc == 0 {
            a.turn = 0;
        }
        let [start, end] = [0, ONE].map(|time| a.pose_at(time).sees(&b.pose_at(time)));
        for part_b in &broad.design(b.body).parts {
            let area = part_b.bounds().placed(&start).union(&part_b.bounds().placed(&end));
            broad.design(a.body).parts_within(
                &area.grown(a.arc + b.arc + CONTACT_MARGIN),
                |part_a| {
                    let limit = first.map_or(ONE, |(time, _)| time);
                    if part_a.surface.collides_with(&part_b.surface)
                        && !part_a.is_behind(part_a.sees(part_b, &start).position)
                        && let Some(time) = time_of_impact([(&a, part_a), (b, part_b)], limit)
                    {
                        first = Some((time, a));
                    }
                },
            );
        }
    }
    first
}

enum Advance {
    Hit(i64),
    Miss,
    /// The shapes overlap deeply from the start, and would sink deeper by `closing`.
    Sunk {
        closing: i64,
    },
    /// The iteration limit was reached.
    Unknown,
}

/// Sweeps B's hull. If that is inconclusive, sweeps a small core circle, so that at least the
/// middle doesn't tunnel.
fn time_of_impact(sides: [(&Sweep, &Part); 2], limit: i64) -> Option<i64> {
    let hull = &sides[1].1.hull;
    let depth = (hull.inner_radius() / 4).min(DEPTH);
    let core = Hull::circle(hull.inner_radius() / 2);
    // The core of a part at its body's centre moves in a straight line.
    let core_arc = if sides[1].1.offset == Point::ZERO { 0 } else { sides[1].0.arc };
    match advance(sides, hull, sides[1].0.arc, depth, limit) {
        Advance::Hit(time) => Some(time),
        Advance::Miss => None,
        Advance::Sunk { .. } | Advance::Unknown => {
            match advance(sides, &core, core_arc, depth / 4, limit) {
                Advance::Hit(time) => Some(time),
                // Hold the body in place while its contact slows it.
                Advance::Sunk { closing } if closing > core.radius / 2 => Some(0),
                _ => None,
            }
        }
    }
}

/// Conservative advancement: no point closes the gap faster than the motion along the normal plus
/// both bodies' arcs, so advancing by the gap divided by that speed is always safe.
fn advance(sides: [(&Sweep, &Part); 2], hull: &Hull, arc: i64, depth: i64, limit: i64) -> Advance {
    let [(a, part_a), (b, part_b)] = sides;
    let mut time = 0;
    for _ in 0..MOST_ADVANCES {
        let pose_a = a.pose_at(time);
        let placed = hull.placed(&part_a.sees(part_b, &pose_a.sees(&b.pose_at(time))));
        let Some(gap) = gap(&part_a.hull, &placed, ANY_WIDTH) else { return Advance::Miss };
        let room = gap.separation + depth;
        let relative_motion = (a.motion - b.motion).within(1 << 31);
        let straight = relative_motion.along(pose_a.rotation.apply(gap.normal));
        if room <= depth / 4 {
            return if time == 0 {
                Advance::Sunk { closing: straight }
            } else {
                Advance::Hit(time)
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
