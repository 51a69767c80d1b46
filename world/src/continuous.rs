//! Continuous collision detection: stops a fast body at the first thing that it would tunnel
//! through. The next step's contact resolves the impact.

use bitstep_core::Fixed;

use crate::broad_phase::{Among, BroadPhase};
use crate::constants::MILLIMETRE;
use crate::hull::Hull;
use crate::math::{ONE, Point, angle_of};
use crate::one_way::Passage;
use crate::part::Part;
use crate::proxy::Role;
use crate::settings::within;
use crate::state::State;
use crate::sweep::{Advance, Sweep, advance, for_passing_parts};

/// A body is stopped at this penetration depth, or at a quarter of its inner radius if that is
/// less. So a surface that it merely slides along does not stop it.
const DEPTH: i64 = 10 * MILLIMETRE;

/// Moves tunnelling bodies back to their first impact. `broad` holds the poses from the step's
/// start, and `fast` is sorted by body.
pub fn stop_fast_bodies(state: &mut State, broad: &BroadPhase, fast: &[Sweep]) {
    for mut sweep in fast.iter().copied().filter(|it| broad.proxy(it.body).role == Role::Awake) {
        let body = usize::from(sweep.body);
        let mut is_stopped =
            broad.traits[body].is_bullet && stop_at_movers(&mut sweep, state, broad, fast);
        let obstacles = broad.find(Among::Static, &sweep.bounds(broad));
        if let Some((time, _)) = first_impact(&sweep, obstacles, state, broad) {
            sweep = sweep.until(time);
            is_stopped = true;
            // The body fell for only part of the step. Remove the excess speed, or it would add
            // to a bounce.
            let lost_time =
                Fixed::from_bits((ONE - time) << 2) / i32::from(state.settings.steps_per_second);
            let unearned =
                state.settings.gravity * broad.design(sweep.body).plan.gravity_scale * lost_time;
            let velocity = &mut state.bodies[body].velocity;
            *velocity = within(*velocity - unearned, state.settings.top_speed());
        }
        if is_stopped {
            state.bodies[body].centre = (sweep.from + sweep.motion).in_metres();
            state.bodies[body].angle = angle_of(sweep.angle.wrapping_add(sweep.turn));
        }
    }
}

/// Stops a bullet at the first non-static body that it hits, and returns whether it hit one. After
/// the impact, the bullet moves along with that body.
fn stop_at_movers(bullet: &mut Sweep, state: &State, broad: &BroadPhase, fast: &[Sweep]) -> bool {
    let area = bullet.bounds(broad);
    let is_slow = |body: &u16| fast.binary_search_by_key(body, |it| it.body).is_err();
    let slow = broad.find(Among::NotStatic, &area).into_iter().filter(is_slow);
    let fast = fast
        .iter()
        .filter(|other| other.body != bullet.body && other.bounds(broad).overlaps(&area));
    let others = slow.chain(fast.map(|other| other.body));
    let Some((time, other)) = first_impact(bullet, others, state, broad) else { return false };
    let at_impact = other.pose_at(time).undo(bullet.pose_at(time).position);
    let end = other.pose_at(ONE).apply(at_impact);
    *bullet = Sweep { motion: end - bullet.from, ..bullet.until(time) };
    true
}

/// Returns the fraction of the step at which B first hits one of `others`, and the sweep that it
/// hits. A bullet that has already been stopped is tested with its shortened path.
fn first_impact(
    b: &Sweep,
    others: impl IntoIterator<Item = u16>,
    state: &State,
    broad: &BroadPhase,
) -> Option<(i64, Sweep)> {
    let mut first = None;
    for other in others.into_iter().filter(|other| !broad.joints.are_joined(*other, b.body)) {
        let mut a = Sweep::of(state, broad, other);
        if a.arc == 0 {
            a.turn = 0;
        }
        for_passing_parts(broad, &a, b, |part_a, part_b| {
            if !part_a.surface.collides_with(&part_b.surface) {
                return;
            }
            let limit = first.map_or(ONE, |(time, _)| time);
            let passage = Passage::of(state, broad, [(a.body, part_a), (b.body, part_b)]);
            if let Some(time) = time_of_impact([(&a, part_a), (b, part_b)], passage, limit) {
                first = Some((time, a));
            }
        });
    }
    first
}

/// Sweeps B's hull. If that is inconclusive, sweeps a small core circle, so that at least the
/// middle doesn't tunnel.
fn time_of_impact(
    sides: [(&Sweep, &Part); 2],
    passage: Option<Passage>,
    limit: i64,
) -> Option<i64> {
    let (sweep, Part { hull, offset, .. }) = sides[1];
    let depth = (hull.inner_radius() / 4).min(DEPTH);
    match advance(sides, hull, sweep.arc, depth, limit) {
        Advance::Hit(time, normal) => passage.is_none_or(|it| it.holds(normal, 0)).then_some(time),
        Advance::Sunk { .. } | Advance::Unknown if passage.is_none() => {
            let core = Hull::circle(hull.inner_radius() / 2);
            // The core of a part at its body's centre moves in a straight line.
            let core_arc = if *offset == Point::ZERO { 0 } else { sweep.arc };
            match advance(sides, &core, core_arc, depth / 4, limit) {
                Advance::Hit(time, _) => Some(time),
                // Hold the body in place while its contact slows it.
                Advance::Sunk { closing } if closing > core.radius / 2 => Some(0),
                _ => None,
            }
        }
        _ => None,
    }
}
