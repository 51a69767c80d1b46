//! Decides for each contact that has a gap whether its shapes will touch in this step.

use bitstep_core::Fixed;

use crate::broad_phase::BroadPhase;
use crate::collide::Collisions;
use crate::constants::{METRE, SUB_STEPS, TOUCHING};
use crate::contact::{Contact, HAS_BEGUN};
use crate::event::Event;
use crate::math::{Point, TO_SOLVER, round};
use crate::part::PartId;
use crate::settings::Solver;
use crate::solver::Bodies;
use crate::state::State;

/// A gap that no body closes in a step, and that the solver can still hold.
const OUT_OF_REACH: i64 = 15 * METRE / 2;
const STEP: i64 = SUB_STEPS as i64;
/// In sub-steps. The solver leaves no velocity that would close a gap in the next one.
const LOOK_AHEAD: i64 = STEP + 2;

/// Reports the pairs that touch for the first time, or will within this step. Turns off the
/// contacts whose shapes will pass each other.
pub fn foresee(
    state: &mut State,
    broad: &BroadPhase,
    collisions: &mut Collisions,
    bodies: &Bodies,
    events: &mut Vec<Event>,
) {
    for index in collisions.open.iter().map(|index| *index as usize) {
        let (contact, slots) = (&state.contacts[index], collisions.slots[index]);
        let (normal, gaps) = collisions.links[index].present(contact);
        let points = 0..contact.point_count();
        let closing =
            contact.points.map(|point| bodies.closing_speed(slots, normal, point.lever).max(0));
        let comes_within =
            |point: &usize, reach: i64| gaps[*point] - closing[*point] * STEP <= reach;
        if state.solver() != Solver::V1
            && points.clone().all(|point| gaps[point] > 0)
            && points.clone().any(|point| gaps[point] <= closing[point] * LOOK_AHEAD)
            && will_pass(
                contact,
                broad,
                slots.moving.map(|slot| bodies.velocity_after(slot, STEP / 2)),
            )
        {
            // The solver ignores a contact whose bodies seem to have moved far apart.
            let Point { x, y } = Point::of_parts(contact.normal).times(OUT_OF_REACH);
            collisions.links[index].moved = [x as i32, y as i32];
            continue;
        }
        let touching = points.into_iter().find(|point| comes_within(point, TOUCHING * TO_SOLVER));
        let Some(point) = touching.filter(|_| !contact.has(HAS_BEGUN)) else { continue };
        let (centre, reach) =
            (broad.proxy(contact.body_b).position(), broad.traits_of(contact.body_b).reach);
        events.push(Event::ContactBegan {
            bodies: [contact.body_a, contact.body_b].map(|body| state.id_of(body)),
            shapes: [PartId(contact.part_a).shape(), contact.shape_b.into()],
            point: (centre + contact.offset_of(point, normal, reach)).in_metres(),
            normal: normal.as_direction(),
            speed: Fixed::from_bits(closing[point] * state.settings.speed_unit()),
        });

        let pair = contact.pair();
        let others_before = state.contacts[..index].iter().rev().take_while(|it| it.pair() == pair);
        let first = index - others_before.count();
        for other in state.contacts[first..].iter_mut().take_while(|other| other.pair() == pair) {
            other.flags |= HAS_BEGUN;
        }
    }
}

/// Whether the two parts' shadows across their relative motion are apart. A contact is a whole
/// line, and would turn a body that only passes near a corner.
fn will_pass(contact: &Contact, broad: &BroadPhase, velocities: [(Point, i64); 2]) -> bool {
    let sides = [
        (contact.body_a, PartId(contact.part_a)),
        (contact.body_b, PartId::new(contact.shape_b.into(), 0)),
    ];
    let [Some(a), Some(b)] = sides.map(|(body, id)| broad.part(body, id)) else { return false };
    let [pose_a, pose_b] = sides.map(|(body, _)| broad.proxy(body).pose());
    let motion = pose_a.rotation.undo(velocities[1].0 - velocities[0].0);
    // It may pass this edge only to land on the next.
    let is_over_ground =
        Point::of_parts(contact.normal) == a.hull.normal(0) && a.goes_on_toward(motion);
    if motion == Point::ZERO || is_over_ground {
        return false;
    }
    let pose = a.sees(&b, &pose_a.sees(&pose_b));
    let across = motion.length_and_direction().1.left();
    let offset = pose.position.within(1 << 31).along(across);
    let across = if offset < 0 { -across } else { across };
    let arc = |side: usize| match broad.traits_of(sides[side].0).is_round {
        true => 0,
        false => round(velocities[side].1.abs() * STEP, 4),
    };
    offset.abs()
        > a.hull.extent(across) + b.hull.extent(pose.rotation.undo(-across)) + arc(0) + arc(1)
}
