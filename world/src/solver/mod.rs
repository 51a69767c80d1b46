//! The solver: a soft step with four sub-steps and warm starts.

mod bodies;
mod colouring;
mod contacts;
mod joints;
pub mod softness;

use bitstep_core::Fixed;
use bytemuck::Zeroable;

pub use self::bodies::Bodies;
use self::colouring::{Anchored, Colouring, batch_and_lane};
use self::contacts::{ContactBatch, ContactExtras};
use self::joints::{JointBatch, Pass};
use self::softness::Softness;
use crate::broad_phase::BroadPhase;
use crate::collide::Link;
use crate::constants::SUB_STEPS;
use crate::contact::Contact;
use crate::joint_rows::RowPair;
use crate::math::round;
use crate::proxy::{Role, share_of_a};
use crate::settings::Settings;
use crate::simd::{self, Job, Path, Simd};

/// A contact's spring swings once in so many sub-steps: 30 times a second at 60 steps. Against what
/// cannot move it is twice as stiff.
const CONTACT_PERIOD: i64 = 8;
const CONTACT_DAMPING: Fixed = Fixed::int(10);
/// In m/s: the fastest that an overlap is pushed out, and the slowest impact that bounces.
const TOP_PUSH: Fixed = Fixed::int(3);
const SLOWEST_BOUNCE: Fixed = Fixed::ONE;

#[derive(Default)]
pub struct SubSteps {
    pub bodies: Bodies,
    contacts: Vec<ContactBatch>,
    /// One of each for each batch of contacts.
    extras: Vec<ContactExtras>,
    is_anchored: Vec<bool>,
    contact_colouring: Colouring,
    joints: Vec<JointBatch>,
    joint_colouring: Colouring,
    has_bounces: bool,
    top_push: i32,
}

impl SubSteps {
    /// Solves the step for the bodies that have been loaded, and keeps the impulses for the next.
    pub fn solve(
        &mut self,
        broad: &BroadPhase,
        settings: &Settings,
        (contacts, links): (&mut [Contact], &[Link]),
        joints: &mut [RowPair],
        path: Path,
    ) {
        self.top_push = settings.solver_speed(TOP_PUSH);
        self.colour_contacts(broad, contacts);
        self.load_contacts(broad, settings, contacts, links);
        self.load_joints(joints);
        simd::run(&mut *self, path);

        for (contact, &place) in contacts.iter_mut().zip(&self.contact_colouring.places) {
            let (batch, lane) = batch_and_lane(place);
            let [first, second, friction] = &self.contacts[batch].rows;
            contact.points[0].lever.impulse = first.impulse.0[lane];
            contact.points[1].lever.impulse = second.impulse.0[lane];
            contact.tangent.impulse = friction.impulse.0[lane];
        }
        for (pair, &place) in joints.iter_mut().zip(&self.joint_colouring.places) {
            let (batch, lane) = batch_and_lane(place);
            for (row, solved) in pair.rows.iter_mut().zip(&self.joints[batch].rows) {
                row.impulse = solved.impulse.0[lane];
            }
        }
    }

    /// In the order of their pairs, a tall pile's colours would all lean one way, and it would sway.
    /// So half of the contacts, chosen by a hash, go first.
    fn colour_contacts(&mut self, broad: &BroadPhase, contacts: &[Contact]) {
        let colouring = &mut self.contact_colouring;
        colouring.begin(self.bodies.velocities.len(), contacts.len());
        let dynamic_slot = |body: u16| {
            let proxy = &broad.proxies[usize::from(body)];
            if proxy.role == Role::Awake { proxy.slot } else { 0 }
        };
        for half in [0, 1] {
            for (index, contact) in contacts.iter().enumerate() {
                if contact.pair().wrapping_mul(0x9e37_79b1) >> 31 == half {
                    colouring.colour(
                        index,
                        [contact.body_a, contact.body_b].map(dynamic_slot),
                        Anchored::Last,
                    );
                }
            }
        }
        colouring.finish();
    }

    fn load_contacts(
        &mut self,
        broad: &BroadPhase,
        settings: &Settings,
        contacts: &[Contact],
        links: &[Link],
    ) {
        let count = self.contact_colouring.batch_count;
        refill(&mut self.contacts, count);
        refill(&mut self.extras, count);
        refill(&mut self.is_anchored, count);
        self.has_bounces = false;
        let slowest_bounce = i64::from(settings.solver_speed(SLOWEST_BOUNCE));

        for ((contact, link), &place) in
            contacts.iter().zip(links).zip(&self.contact_colouring.places)
        {
            let (index, lane) = batch_and_lane(place);
            let (batch, extras) = (&mut self.contacts[index], &mut self.extras[index]);
            let bodies = [contact.body_a, contact.body_b].map(usize::from);
            let [traits_a, traits_b] = bodies.map(|body| &broad.traits[body]);
            let slots = bodies.map(|body| broad.proxies[body].slot);
            for (side, slot) in slots.into_iter().enumerate() {
                batch.slots[side][lane] = slot;
                batch.normal[side].0[lane] = link.normal[side];
                batch.separations[side].0[lane] = link.separations[side];
            }
            batch.share_a.0[lane] = share_of_a(traits_a.mass, traits_b.mass) as i32;
            batch.friction.0[lane] = i32::from(contact.friction) << 14;
            let levers = [contact.points[0].lever, contact.points[1].lever, contact.tangent];
            for (row, lever) in batch.rows.iter_mut().zip(levers) {
                row.arms[0].0[lane] = lever.arm_a;
                row.arms[1].0[lane] = lever.arm_b;
                row.impulse.0[lane] = lever.impulse;
            }
            extras.agilities[0].0[lane] = traits_a.agility;
            extras.agilities[1].0[lane] = traits_b.agility;
            extras.point_count.0[lane] = contact.point_count() as i32;
            self.is_anchored[index] = traits_a.mass == 0;

            if contact.restitution == 0 {
                continue;
            }
            for point in 0..contact.point_count() {
                let closing = self.bodies.closing_speed(slots, contact, link, point);
                let separation = link.separations[point];
                if closing > slowest_bounce
                    && closing * i64::from(SUB_STEPS) >= i64::from(separation)
                {
                    extras.bounces[point].0[lane] =
                        round(closing * i64::from(contact.restitution), 14) as i32;
                    // Being pushed out of the overlap as well would add energy at each bounce.
                    batch.separations[point].0[lane] = separation.max(0);
                    self.has_bounces = true;
                }
            }
        }
    }

    fn load_joints(&mut self, pairs: &[RowPair]) {
        let colouring = &mut self.joint_colouring;
        colouring.begin(self.bodies.velocities.len(), pairs.len());
        for (index, pair) in pairs.iter().enumerate() {
            colouring.colour(index, pair.dynamic_slots, Anchored::Anywhere);
        }
        colouring.finish();
        refill(&mut self.joints, colouring.batch_count);
        for (pair, &place) in pairs.iter().zip(&colouring.places) {
            let (batch, lane) = batch_and_lane(place);
            let batch = &mut self.joints[batch];
            for side in 0..2 {
                batch.slots[side][lane] = pair.slots[side];
                batch.rows[side].set(lane, &pair.rows[side]);
            }
        }
    }
}

impl Job for &mut SubSteps {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let SubSteps { bodies, contacts, extras, joints, .. } = self;
        let softness = [1, 2]
            .map(|swings| Softness::new(Fixed::ratio(swings, CONTACT_PERIOD), CONTACT_DAMPING));
        for (batch, extras) in contacts.iter_mut().zip(&*extras) {
            batch.prepare(simd, extras);
        }
        for sub_step in 1..=SUB_STEPS {
            bodies.accelerate(simd);
            for batch in &*joints {
                batch.warm_start(simd, &mut bodies.velocities);
            }
            for batch in &*contacts {
                batch.warm_start(simd, &mut bodies.velocities);
            }

            for batch in &mut *joints {
                batch.solve(simd, &mut bodies.velocities, &bodies.motions, Pass::Push, sub_step);
            }
            for (batch, &is_anchored) in contacts.iter_mut().zip(&self.is_anchored) {
                batch.push(
                    simd,
                    &mut bodies.velocities,
                    softness[usize::from(is_anchored)],
                    self.top_push,
                );
            }
            bodies.advance(simd);

            for batch in &mut *joints {
                batch.solve(simd, &mut bodies.velocities, &bodies.motions, Pass::Relax, sub_step);
            }
            for batch in &mut *contacts {
                batch.relax(simd, &mut bodies.velocities, &bodies.motions);
            }
        }
        if self.has_bounces {
            for (batch, extras) in contacts.iter().zip(&*extras) {
                batch.bounce(simd, &mut bodies.velocities, extras);
            }
        }
    }
}

/// Lanes that stay empty must do nothing, so all start at zero.
fn refill<T: Zeroable + Clone>(list: &mut Vec<T>, count: usize) {
    list.clear();
    list.resize(count, T::zeroed());
}
