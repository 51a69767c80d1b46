//! Finds the contacts of the bodies that are awake.

use crate::bounds::Bounds;
use crate::broad_phase::BroadPhase;
use crate::constants::{CONTACT_MARGIN, MOST_CONTACTS, MOST_CONTACTS_OF_A_PAIR};
use crate::contact::{Contact, ContactPoint, HAS_BEGUN, HAS_TWO_POINTS, IS_STALE, Lever};
use crate::manifold::{Manifold, Touch};
use crate::math::{ONE, Point, Pose, TO_SOLVER, round};
use crate::part::Part;
use crate::proxy::{Proxy, Role, Traits, share_of_a, solver_length};
use crate::simd::Quad;

/// A contact is not warm-started if the cosine between its old and new normals is below this.
const SIMILAR_NORMAL: i64 = ONE * 7 / 10;

/// The solver's data about a contact, valid for one step. The default fills an empty lane.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Link {
    /// In world coordinates.
    pub normal: [i32; 2],
    /// The current separation of each point, in Q26.
    pub separations: [i32; 2],
    /// The agilities of A and B, in Q27.
    pub agilities: [i32; 2],
    share_a: i32,
    point_count: i32,
    pub slots: [u16; 2],
    /// Whether A is not dynamic.
    pub is_anchored: bool,
}

impl Link {
    #[inline(always)]
    pub fn geometry(&self) -> Quad {
        [self.normal[0], self.normal[1], self.separations[0], self.separations[1]]
    }

    #[inline(always)]
    pub fn masses(&self) -> Quad {
        [self.agilities[0], self.agilities[1], self.share_a, self.point_count]
    }

    /// The slots, with 0 for a body that is not dynamic.
    #[inline]
    pub fn dynamic_slots(&self) -> [u16; 2] {
        [if self.is_anchored { 0 } else { self.slots[0] }, self.slots[1]]
    }
}

/// One of the two bodies of a pair.
#[derive(Clone, Copy)]
struct Side<'a> {
    proxy: &'a Proxy,
    traits: &'a Traits,
}

#[derive(Default)]
pub struct Collisions {
    pub contacts: Vec<Contact>,
    /// One for each contact.
    pub links: Vec<Link>,
    /// The pairs `[A, B]` whose contact had begun and is now gone.
    pub ended: Vec<[u16; 2]>,
    /// Sleeping bodies that were touched. If there are any, wake them and repeat the search.
    pub disturbed: Vec<u16>,
    /// The pairs that reached [`MOST_CONTACTS_OF_A_PAIR`].
    pub full_pairs: Vec<[u16; 2]>,
    near_pairs: Vec<u32>,
}

impl Collisions {
    /// Finds this step's contacts. `old` holds the last step's. Both lists are sorted, so one pass
    /// matches them.
    pub fn find(&mut self, broad: &BroadPhase, mut old: &[Contact]) {
        self.contacts.clear();
        self.links.clear();
        self.ended.clear();
        self.disturbed.clear();
        self.full_pairs.clear();
        let mut near_pairs = std::mem::take(&mut self.near_pairs);
        let mut movers = &broad.movers[..];
        while !movers.is_empty() && self.contacts.len() < MOST_CONTACTS {
            for &near in broad.take_near_pairs(&mut movers, &mut near_pairs) {
                while let Some(gone) = take_pair_if(&mut old, |it| it < near) {
                    self.end(gone);
                }
                let before = take_pair_if(&mut old, |it| it == near).unwrap_or_default();
                let (b, a) = ((near >> 16) as u16, near as u16);
                let count = self.contacts.len();
                self.collide(broad, a, b, before);
                if self.contacts.len() == count {
                    self.end(before);
                } else if broad.proxies[usize::from(a)].role == Role::Asleep {
                    self.disturbed.push(a);
                } else if self.contacts.len() - count == MOST_CONTACTS_OF_A_PAIR {
                    self.full_pairs.push([a, b]);
                }
            }
        }
        while let Some(gone) = take_pair_if(&mut old, |_| true) {
            self.end(gone);
        }
        self.near_pairs = near_pairs;
    }

    #[inline]
    fn end(&mut self, contacts: &[Contact]) {
        if let Some(first) = contacts.first().filter(|first| first.has(HAS_BEGUN)) {
            self.ended.push([first.body_a, first.body_b]);
        }
    }

    #[inline]
    fn collide(&mut self, broad: &BroadPhase, a: u16, b: u16, before: &[Contact]) {
        let side = |body: u16| Side {
            proxy: &broad.proxies[usize::from(body)],
            traits: &broad.traits[usize::from(body)],
        };
        let (side_a, side_b) = (side(a), side(b));
        let place = side_a.proxy.pose.undo(side_b.proxy.pose.position);
        let angle = side_b.proxy.angle.wrapping_sub(side_a.proxy.angle);
        let now = [place.x as i32, place.y as i32, angle];

        if let Some(first) = before.first().filter(|first| !first.has(IS_STALE)) {
            let change = |part: usize| now[part].wrapping_sub(first.found_at[part]);
            let moved = Point::new(change(0).into(), change(1).into());
            let turned = side_b.traits.sweep(change(2));
            let drift = side_a.traits.drift.min(side_b.traits.drift);
            if moved.x.abs() + moved.y.abs() + turned.abs() < drift {
                for contact in before.iter().take(self.room()) {
                    self.add(contact, [side_a, side_b], moved, turned);
                }
                return;
            }
        }
        let rotation = side_a.proxy.pose.rotation.sees(side_b.proxy.pose.rotation);
        let b_in_a = Pose { position: place, rotation };
        if side_a.traits.mass > 0 && side_a.traits.is_clear_of(side_b.traits, &b_in_a) {
            return;
        }
        let blank = Contact {
            body_a: a,
            body_b: b,
            flags: before.first().map_or(0, |first| first.flags & HAS_BEGUN),
            found_at: now,
            ..Contact::default()
        };
        if !broad.are_joined(a, b) {
            self.find_anew(broad, &blank, [side_a, side_b], b_in_a, before);
        }
    }

    #[inline(never)]
    fn find_anew(
        &mut self,
        broad: &BroadPhase,
        blank: &Contact,
        [a, b]: [Side; 2],
        b_in_a: Pose,
        before: &[Contact],
    ) {
        let limit = self.contacts.len() + self.room();
        for_near_parts(broad, blank.body_a, blank.body_b, &b_in_a, |part_a, part_b| {
            if self.contacts.len() == limit || !part_a.surface.collides_with(&part_b.surface) {
                return;
            }
            let pose = part_a.sees(part_b, &b_in_a);
            let placed = part_b.hull.placed(&pose);
            if let Some(manifold) = Manifold::of(part_a, &placed, pose.position, CONTACT_MARGIN) {
                let sides = [(part_a, a.traits), (part_b, b.traits)];
                let mut contact = contact_of(*blank, &manifold, sides, b_in_a.position);
                inherit_impulses(&mut contact, before);
                self.add(&contact, [a, b], Point::ZERO, 0);
            }
        });
    }

    /// How many contacts the next pair may have.
    #[inline]
    fn room(&self) -> usize {
        MOST_CONTACTS_OF_A_PAIR.min(MOST_CONTACTS - self.contacts.len())
    }

    /// Adds a contact. `moved` and `turned` are how far B and its rim have moved since the contact
    /// was found.
    #[inline(always)]
    fn add(&mut self, contact: &Contact, [a, b]: [Side; 2], moved: Point, turned: i64) {
        let normal = Point::new(contact.normal[0].into(), contact.normal[1].into());
        let separation = |point: &ContactPoint| {
            let change = moved.dot(normal) + turned * i64::from(point.lever.arm_b);
            point.separation.wrapping_add(round(change * TO_SOLVER, 30) as i32)
        };
        let Point { x, y } = a.proxy.pose.rotation.apply(normal);
        self.links.push(Link {
            normal: [x as i32, y as i32],
            separations: [separation(&contact.points[0]), separation(&contact.points[1])],
            agilities: [a.traits.agility, b.traits.agility],
            share_a: share_of_a(a.traits.mass, b.traits.mass) as i32,
            point_count: contact.point_count() as i32,
            slots: [a.proxy.slot, b.proxy.slot],
            is_anchored: a.traits.mass == 0,
        });
        self.contacts.push(*contact);
    }
}

/// Removes and returns the contacts of the first pair, if `is_wanted` accepts that pair.
#[inline]
fn take_pair_if<'a>(
    contacts: &mut &'a [Contact],
    is_wanted: impl Fn(u32) -> bool,
) -> Option<&'a [Contact]> {
    let pair = contacts.first().map(Contact::pair).filter(|pair| is_wanted(*pair))?;
    let count = 1 + contacts[1..].iter().take_while(|contact| contact.pair() == pair).count();
    contacts.split_off(..count)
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
        design_a.parts_within(&area, |part_a| visit(part_a, part_b));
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
fn inherit_impulses(contact: &mut Contact, before: &[Contact]) {
    let is_same = |old: &&Contact| (old.part_a, old.shape_b) == (contact.part_a, contact.shape_b);
    let Some(old) = before.iter().find(is_same) else { return };
    let [new_normal, old_normal] =
        [contact.normal, old.normal].map(|[x, y]| Point::new(x.into(), y.into()));
    if new_normal.along(old_normal) < SIMILAR_NORMAL {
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
