//! The solver: a soft step with four sub-steps and warm starts.

mod bodies;
mod colouring;
mod contacts;
mod joints;
pub mod softness;

use bitstep_core::Fixed;
use bytemuck::Zeroable;

pub use self::bodies::Bodies;
use self::colouring::{Anchored, Colouring};
use self::contacts::ContactBatch;
use self::joints::{JointBatch, Pass};
use self::softness::Softness;
use crate::collide::Link;
use crate::constants::SUB_STEPS;
use crate::contact::Contact;
use crate::joint_rows::RowPair;
use crate::math::round;
use crate::settings::Settings;
use crate::simd::{self, Eight, Job, LANES, Path, Simd};

/// The period of a contact's spring, in sub-steps: 30 Hz at 60 steps per second. Against an
/// immovable body the frequency is doubled.
const CONTACT_PERIOD: i64 = 8;
const CONTACT_DAMPING: Fixed = Fixed::int(10);
/// In m/s: the fastest that an overlap is pushed out, and the slowest impact that bounces.
const TOP_PUSH: Fixed = Fixed::int(3);
const SLOWEST_BOUNCE: Fixed = Fixed::ONE;

#[derive(Default)]
pub struct SubSteps {
    pub bodies: Bodies,
    contacts: Vec<ContactBatch>,
    contact_colouring: Colouring,
    colouring_order: Vec<u32>,
    /// For each batch of contacts.
    is_anchored: Vec<bool>,
    /// The indices of the batches that have a bounce, with each point's separation speed.
    bounces: Vec<(usize, [Eight; 2])>,
    joints: Vec<JointBatch>,
    joint_colouring: Colouring,
}

/// The SIMD part of a step.
struct Solving<'a> {
    sub_steps: &'a mut SubSteps,
    settings: &'a Settings,
    contacts: &'a [Contact],
    links: &'a [Link],
}

impl SubSteps {
    /// Solves the step for the bodies that have been loaded, and keeps the impulses for the next.
    pub fn solve(
        &mut self,
        settings: &Settings,
        (contacts, links): (&mut [Contact], &[Link]),
        joints: &mut [RowPair],
        path: Path,
    ) {
        self.colour_contacts(links);
        self.load_joints(joints);
        simd::run(Solving { sub_steps: self, settings, contacts, links }, path);

        for (batch, indices) in self.contacts.iter().zip(&self.contact_colouring.batches) {
            for (lane, &index) in indices.iter().enumerate() {
                if let Some(contact) = contacts.get_mut(index as usize) {
                    batch.store(lane, contact);
                }
            }
        }
        for (batch, indices) in self.joints.iter().zip(&self.joint_colouring.batches) {
            for (lane, &index) in indices.iter().enumerate() {
                if let Some(pair) = joints.get_mut(index as usize) {
                    batch.store(lane, pair);
                }
            }
        }
    }

    /// Colouring in pair order would bias a tall pile to one side and make it sway. So a hash
    /// assigns each contact to the front or the back of the order.
    fn colour_contacts(&mut self, links: &[Link]) {
        let order = &mut self.colouring_order;
        order.resize(links.len(), 0);
        let mut front = 0;
        for (index, link) in links.iter().enumerate() {
            // Write to both ends, as a branch on a hash would be slow.
            let back = links.len() - 1 - (index - front);
            order[front] = index as u32;
            order[back] = index as u32;
            let [a, b] = link.slots.map(u32::from);
            front += ((b << 16 | a).wrapping_mul(0x9e37_79b1) >> 31) as usize;
        }
        order[front..].reverse();

        let colouring = &mut self.contact_colouring;
        colouring.begin(self.bodies.velocities.len(), links.len());
        for &index in &*order {
            colouring.colour(index as usize, links[index as usize].dynamic_slots(), Anchored::Last);
        }
        colouring.finish();
    }

    #[inline(always)]
    fn load_contacts<S: Simd>(
        &mut self,
        simd: S,
        settings: &Settings,
        contacts: &[Contact],
        links: &[Link],
    ) {
        let batches = &self.contact_colouring.batches;
        self.contacts.resize(batches.len(), ContactBatch::zeroed());
        self.is_anchored.clear();
        self.bounces.clear();
        let (no_contact, no_link) = (Contact::default(), Link::default());
        for (number, (batch, indices)) in self.contacts.iter_mut().zip(batches).enumerate() {
            let (mut of_lanes, mut links_of_lanes) = ([&no_contact; LANES], [&no_link; LANES]);
            let mut can_bounce = false;
            for (lane, &index) in indices.iter().enumerate() {
                of_lanes[lane] = contacts.get(index as usize).unwrap_or(&no_contact);
                links_of_lanes[lane] = links.get(index as usize).unwrap_or(&no_link);
                can_bounce |= of_lanes[lane].restitution > 0;
            }
            batch.load(simd, of_lanes, links_of_lanes);
            self.is_anchored.push(links_of_lanes[0].is_anchored);
            if can_bounce {
                let speeds = find_bounces(batch, of_lanes, links_of_lanes, &self.bodies, settings);
                self.bounces.extend(speeds.map(|speeds| (number, speeds)));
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
        self.joints.resize(colouring.batches.len(), JointBatch::zeroed());
        let no_pair = RowPair::default();
        for (batch, indices) in self.joints.iter_mut().zip(&colouring.batches) {
            for (lane, &index) in indices.iter().enumerate() {
                batch.load(lane, pairs.get(index as usize).unwrap_or(&no_pair));
            }
        }
    }
}

/// The speed at which each point of a batch must separate, or 0; `None` if no point bounces.
fn find_bounces(
    batch: &mut ContactBatch,
    contacts: [&Contact; LANES],
    links: [&Link; LANES],
    bodies: &Bodies,
    settings: &Settings,
) -> Option<[Eight; 2]> {
    let slowest = i64::from(settings.solver_speed(SLOWEST_BOUNCE));
    let mut speeds: Option<[Eight; 2]> = None;
    for (lane, (contact, link)) in contacts.into_iter().zip(links).enumerate() {
        for point in 0..contact.point_count() {
            let closing = bodies.closing_speed(contact, link, point);
            let will_touch = closing * i64::from(SUB_STEPS) >= i64::from(link.separations[point]);
            if contact.restitution > 0 && closing > slowest && will_touch {
                speeds.get_or_insert_default()[point].0[lane] =
                    round(closing * i64::from(contact.restitution), 14) as i32;
                batch.forget_overlap(lane, point);
            }
        }
    }
    speeds
}

impl Job for Solving<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.sub_steps.load_contacts(simd, self.settings, self.contacts, self.links);
        let SubSteps { bodies, contacts, is_anchored, bounces, joints, .. } = self.sub_steps;
        let top_push = self.settings.solver_speed(TOP_PUSH);
        let softness = [1, 2]
            .map(|swings| Softness::new(Fixed::ratio(swings, CONTACT_PERIOD), CONTACT_DAMPING));
        for sub_step in 1..=SUB_STEPS {
            bodies.begin_sub_step(simd);
            if sub_step == 1 {
                for batch in &*joints {
                    batch.warm_start(simd, &mut bodies.velocities);
                }
                for batch in &*contacts {
                    batch.warm_start(simd, &mut bodies.velocities);
                }
            }

            for batch in &mut *joints {
                batch.solve(simd, &mut bodies.velocities, &bodies.motions, Pass::Push, sub_step);
            }
            for (batch, &is_anchored) in contacts.iter_mut().zip(&*is_anchored) {
                let softness = softness[usize::from(is_anchored)];
                batch.push(simd, &mut bodies.velocities, softness, top_push);
            }
            bodies.advance(simd);

            for batch in &mut *joints {
                batch.solve(simd, &mut bodies.velocities, &bodies.motions, Pass::Relax, sub_step);
            }
            for batch in &mut *contacts {
                batch.relax(simd, &mut bodies.velocities, &bodies.motions);
            }
        }
        for (number, speeds) in &*bounces {
            contacts[*number].bounce(simd, &mut bodies.velocities, speeds);
        }
    }
}
