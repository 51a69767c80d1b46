//! Finds the contacts of the bodies that are awake.

use crate::bounds::Bounds;
use crate::broad_phase::BroadPhase;
use crate::constants::{CONTACT_MARGIN, MOST_CONTACTS, MOST_CONTACTS_OF_A_PAIR};
use crate::contact::{Contact, ContactPoint, HAS_BEGUN, HAS_TWO_POINTS, IS_STALE, Lever, pair};
use crate::manifold::{Manifold, Touch};
use crate::math::{ONE, Point, Pose, TO_SOLVER, round};
use crate::part::Part;
use crate::proxy::{Role, Traits, solver_length};

/// A contact whose normal has turned past this cosine starts with no impulse.
const SIMILAR_NORMAL: i64 = ONE * 7 / 10;

/// What the solver needs of a contact for this step alone.
#[derive(Clone, Copy)]
pub struct Link {
    /// In the world's frame.
    pub normal: [i32; 2],
    /// Of each point now, in Q26.
    pub separations: [i32; 2],
}

#[derive(Default)]
pub struct Collisions {
    pub contacts: Vec<Contact>,
    /// One for each contact.
    pub links: Vec<Link>,
    /// The pairs, as A and B, that had begun and have no contact now.
    pub ended: Vec<[u16; 2]>,
    /// Sleepers that have been touched. If there are any, the rest must be found again.
    pub disturbed: Vec<u16>,
    spare: Vec<u16>,
}

impl Collisions {
    /// `old` are the last step's contacts. Both lists are in order, so they are read side by side.
    pub fn find(&mut self, broad: &BroadPhase, mut old: &[Contact]) {
        self.contacts.clear();
        self.links.clear();
        self.ended.clear();
        self.disturbed.clear();
        let mut spare = std::mem::take(&mut self.spare);
        for &b in &broad.movers {
            let own = &broad.proxies[usize::from(b)];
            if own.role != Role::Awake {
                continue;
            }
            for &a in broad.neighbours_of(b, &mut spare) {
                let other = &broad.proxies[usize::from(a)];
                let is_theirs = (other.role == Role::Awake) & (a < b);
                if is_theirs | !other.bounds.overlaps(&own.bounds) {
                    continue;
                }
                while let Some(gone) = take_pair_if(&mut old, |it| it < pair(b, a)) {
                    self.end(gone);
                }
                let before = take_pair_if(&mut old, |it| it == pair(b, a)).unwrap_or_default();
                let count = self.contacts.len();
                self.collide(broad, a, b, before);
                if self.contacts.len() == count {
                    self.end(before);
                } else if other.role == Role::Asleep {
                    self.disturbed.push(a);
                }
            }
        }
        while let Some(gone) = take_pair_if(&mut old, |_| true) {
            self.end(gone);
        }
        self.spare = spare;
    }

    #[inline]
    fn end(&mut self, contacts: &[Contact]) {
        if let Some(first) = contacts.first().filter(|first| first.has(HAS_BEGUN)) {
            self.ended.push([first.body_a, first.body_b]);
        }
    }

    #[inline]
    fn collide(&mut self, broad: &BroadPhase, a: u16, b: u16, before: &[Contact]) {
        let [proxy_a, proxy_b] = [a, b].map(|body| &broad.proxies[usize::from(body)]);
        let [traits_a, traits_b] = [a, b].map(|body| &broad.traits[usize::from(body)]);
        let place = proxy_a.pose.undo(proxy_b.pose.position);
        let now = [place.x as i32, place.y as i32, proxy_b.angle.wrapping_sub(proxy_a.angle)];
        let room = MOST_CONTACTS_OF_A_PAIR.min(MOST_CONTACTS - self.contacts.len());

        if let Some(first) = before.first().filter(|first| !first.has(IS_STALE)) {
            let change = |part: usize| now[part].wrapping_sub(first.found_at[part]);
            let moved = Point::new(change(0).into(), change(1).into());
            let turned = traits_b.sweep(change(2));
            if moved.x.abs() + moved.y.abs() + turned.abs() < traits_a.drift.min(traits_b.drift) {
                for contact in before.iter().take(room) {
                    self.add(contact, &proxy_a.pose, moved, turned);
                }
                return;
            }
        }
        if broad.are_joined(a, b) {
            return;
        }

        let blank = Contact {
            body_a: a,
            body_b: b,
            flags: before.first().map_or(0, |first| first.flags & HAS_BEGUN),
            found_at: now,
            ..Contact::default()
        };
        let limit = self.contacts.len() + room;
        let b_in_a = proxy_a.pose.sees(&proxy_b.pose);
        for_near_parts(broad, a, b, &b_in_a, |part_a, part_b| {
            if self.contacts.len() == limit || !part_a.surface.collides_with(&part_b.surface) {
                return;
            }
            let pose = part_a.sees(part_b, &b_in_a);
            let placed = part_b.hull.placed(&pose);
            if let Some(manifold) = Manifold::of(part_a, &placed, pose.position, CONTACT_MARGIN) {
                let sides = [(part_a, traits_a), (part_b, traits_b)];
                let mut contact = contact_of(blank, &manifold, sides, place);
                inherit_impulses(&mut contact, before);
                self.add(&contact, &proxy_a.pose, Point::ZERO, 0);
            }
        });
    }

    /// B has moved, and its rim has turned, by so much since the contact was found.
    #[inline]
    fn add(&mut self, contact: &Contact, pose_a: &Pose, moved: Point, turned: i64) {
        let normal = Point::new(contact.normal[0].into(), contact.normal[1].into());
        let separation = |point: &ContactPoint| {
            let change = moved.dot(normal) + turned * i64::from(point.lever.arm_b);
            point.separation.wrapping_add(round(change * TO_SOLVER, 30) as i32)
        };
        let Point { x, y } = pose_a.rotation.apply(normal);
        let separations = [separation(&contact.points[0]), separation(&contact.points[1])];
        self.links.push(Link { normal: [x as i32, y as i32], separations });
        self.contacts.push(*contact);
    }
}

/// Takes off the contacts of the first pair, if that is wanted.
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
    let (design_a, design_b) = (broad.design(a), broad.design(b));
    if let (Some(part_a), Some(part_b)) = (design_a.lone_part(), design_b.lone_part()) {
        return visit(part_a, part_b);
    }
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

/// Points are in the same order from step to step. If one comes or goes, the nearer is the same.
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
