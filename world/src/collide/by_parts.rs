//! Finds the contacts between any two bodies, one pair of parts at a time.

use super::seams;
use crate::bounds::Bounds;
use crate::broad_phase::BroadPhase;
use crate::constants::{CONTACT_MARGIN, MOST_CONTACTS_OF_A_PAIR};
use crate::contact::{Contact, ContactPoint, HAS_BEGUN, HAS_TWO_POINTS, Lever};
use crate::manifold::{Manifold, Touch};
use crate::math::{ONE, Point, Pose, round};
use crate::one_way;
use crate::part::Part;
use crate::proxy::{Traits, solver_length};
use crate::settings::Solver;
use crate::state::State;
use crate::tile_edges::Tiles;

/// A contact is not warm-started if the cosine between its old and new normals is below this.
pub const SIMILAR_NORMAL: i64 = ONE * 7 / 10;

/// Appends the contacts of A and B to `found`. `before` has those of the last step.
pub fn collide(
    state: &State,
    broad: &BroadPhase,
    [a, b]: [u16; 2],
    before: &[Contact],
    found: &mut Vec<Contact>,
) {
    let (proxy_a, proxy_b) = (broad.proxy(a), broad.proxy(b));
    let (traits_a, traits_b) = (broad.traits_of(a), broad.traits_of(b));
    let b_in_a = proxy_a.pose().sees(&proxy_b.pose());
    if traits_a.mass > 0 && traits_a.is_clear_of(traits_b, &b_in_a) {
        return;
    }
    let place = b_in_a.position;
    let blank = Contact {
        body_a: a,
        body_b: b,
        flags: before.first().map_or(0, |first| first.flags & HAS_BEGUN),
        found_at: [place.x as i32, place.y as i32, proxy_b.angle().wrapping_sub(proxy_a.angle())],
        ..Contact::default()
    };
    let limit = found.len() + MOST_CONTACTS_OF_A_PAIR;
    let is_v1 = state.solver() == Solver::V1;
    for_near_parts(broad, a, b, &b_in_a, |part_a, part_b| {
        if found.len() == limit || !part_a.surface.collides_with(&part_b.surface) {
            return;
        }
        let pose = part_a.sees(part_b, &b_in_a);
        let placed = part_b.hull.placed(&pose);
        let mut manifold = Manifold::of(part_a, &placed, pose.position, CONTACT_MARGIN);
        if !is_v1 && traits_a.mass == 0 {
            let meeting = seams::Meeting { bodies: [a, b], parts: [part_a, part_b], pose };
            manifold = manifold.and_then(|it| meeting.without_seam(broad, it, &placed));
        }
        let Some(manifold) = manifold else { return };
        let mut contact =
            contact_of(blank, &manifold, [(part_a, traits_a), (part_b, traits_b)], place);
        let is_same =
            |old: &&Contact| (old.part_a, old.shape_b) == (contact.part_a, contact.shape_b);
        let old = before.iter().find(is_same);
        if let Some(passage) = one_way::Passage::of(state, broad, [(a, part_a), (b, part_b)]) {
            let normal = proxy_a.pose().rotation.apply(manifold.normal);
            let separation = if old.is_some() { 0 } else { manifold.deepest().separation };
            if !passage.holds(normal, separation) {
                return;
            }
        }
        old.inspect(|old| inherit_impulses(&mut contact, old));
        found.push(contact);
    });
}

/// Visits each part of A with each part of B that may be near it. B has no tile map.
#[inline]
pub fn for_near_parts(
    broad: &BroadPhase,
    a: u16,
    b: u16,
    b_in_a: &Pose,
    mut visit: impl FnMut(&Part, &Part),
) {
    if let (Some(part_a), Some(part_b)) = (broad.lone_part(a), broad.lone_part(b)) {
        return visit(part_a, part_b);
    }
    let (design_a, design_b) = (broad.design(a), broad.design(b));
    for part_b in &design_b.parts {
        let area: Bounds = part_b.bounds().placed(b_in_a).grown(CONTACT_MARGIN);
        design_a.parts_within(&area, Tiles::Edges, |part_a| visit(part_a, part_b));
    }
}

/// `place` is B's centre in A's frame.
#[inline]
fn contact_of(
    blank: Contact,
    manifold: &Manifold,
    sides: [(&Part, &Traits); 2],
    place: Point,
) -> Contact {
    let [(part_a, traits_a), (part_b, traits_b)] = sides;
    let lever = |touch: Touch, direction: Point| {
        let point = part_a.offset + touch.point;
        Lever {
            arm_a: traits_a.arm(point, direction),
            arm_b: traits_b.arm(point - place, direction),
            impulse: 0,
        }
    };
    let point = |touch: Touch| ContactPoint {
        separation: solver_length(touch.separation),
        lever: lever(touch, manifold.normal),
    };
    let [surface_a, surface_b] = [part_a.surface, part_b.surface];
    let friction = i64::from(surface_a.root_of_friction) * i64::from(surface_b.root_of_friction);
    Contact {
        part_a: part_a.id.0,
        shape_b: part_b.id.shape() as u16,
        flags: blank.flags | if manifold.second.is_some() { HAS_TWO_POINTS } else { 0 },
        normal: [manifold.normal.x as i32, manifold.normal.y as i32],
        points: [point(manifold.first), manifold.second.map(point).unwrap_or_default()],
        tangent: lever(manifold.deepest(), manifold.normal.left()),
        friction: round(friction, 30) as u16,
        restitution: surface_a.restitution.max(surface_b.restitution),
        ..blank
    }
}

/// Copies the last step's impulses for warm starting. Points keep their order from step to step; if
/// their count changes, the nearest points are matched.
#[inline]
fn inherit_impulses(contact: &mut Contact, old: &Contact) {
    if Point::of_parts(contact.normal).along(Point::of_parts(old.normal)) < SIMILAR_NORMAL {
        return;
    }
    contact.tangent.impulse = old.tangent.impulse;
    let nearer_of_two = |two: &Contact, one: &Contact| {
        let distance =
            |point: usize| two.points[point].lever.arm_b.abs_diff(one.points[0].lever.arm_b);
        usize::from(distance(1) < distance(0))
    };
    let impulse = |point: usize| old.points[point].lever.impulse;
    match (old.point_count(), contact.point_count()) {
        (1, 2) => contact.points[nearer_of_two(contact, old)].lever.impulse = impulse(0),
        (2, 1) => contact.points[0].lever.impulse = impulse(nearer_of_two(old, contact)),
        _ => {
            contact.points[0].lever.impulse = impulse(0);
            contact.points[1].lever.impulse = impulse(1);
        }
    }
}
