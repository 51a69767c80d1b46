//! One step, from finding the contacts to putting bodies to sleep.

use bitstep_core::Fixed;

use crate::broad_phase::BroadPhase;
use crate::collide::{Collisions, Link};
use crate::constants::MOST_CONTACTS;
use crate::constants::{SUB_STEPS, TOUCHING};
use crate::contact::{Contact, HAS_BEGUN};
use crate::continuous::Continuous;
use crate::event::Event;
use crate::island::Islands;
use crate::joint_rows::{RowPair, find_rows, keep_impulses};
use crate::math::{Point, TO_SOLVER, round};
use crate::part::PartId;
use crate::sensor::Sensors;
use crate::simd::Path;
use crate::solver::{Bodies, SubSteps};
use crate::state::State;
use crate::tension::Tension;

/// A step's scratch memory. Nothing in it affects the next step.
#[derive(Default)]
pub struct Stepper {
    collisions: Collisions,
    tension: Tension,
    joint_rows: Vec<RowPair>,
    sub_steps: SubSteps,
    continuous: Continuous,
    islands: Islands,
    sensors: Sensors,
}

impl Stepper {
    /// Runs one step. `broad` must be up to date, and is stale afterwards.
    pub fn step(
        &mut self,
        state: &mut State,
        broad: &mut BroadPhase,
        events: &mut Vec<Event>,
        path: Path,
    ) {
        events.extend(state.ended.drain(..).map(|bodies| Event::ContactEnded { bodies }));
        self.sensors.update(state, broad, events);
        self.find_contacts(state, broad);
        let Collisions { contacts, links, ended, full_pairs, .. } = &mut self.collisions;
        std::mem::swap(&mut state.contacts, contacts);
        let ids = |pair: &[u16; 2]| pair.map(|body| state.id_of(body));
        events.extend(ended.iter().map(|pair| Event::ContactEnded { bodies: ids(pair) }));
        let limit_reached = |pair| Event::ContactLimitReached { bodies: Some(ids(pair)) };
        events.extend(full_pairs.iter().map(limit_reached));
        if state.contacts.len() == MOST_CONTACTS || state.overlaps.len() == MOST_CONTACTS {
            events.push(Event::ContactLimitReached { bodies: None });
        }

        self.sub_steps.bodies.load(state, broad);
        state.pushes.clear();
        begin_contacts(state, links, broad, &self.sub_steps.bodies, events);
        self.tension.find(state, broad, links);
        let agilities = &self.tension.agilities;
        find_rows(state, broad, &self.sub_steps.bodies.velocities, agilities, &mut self.joint_rows);
        self.sub_steps.solve(
            &state.settings,
            (&mut state.contacts, links),
            &mut self.joint_rows,
            path,
        );
        keep_impulses(state, &self.joint_rows);
        self.sub_steps.bodies.store(state, broad);

        self.continuous.stop_fast_bodies(state, broad);
        self.islands.put_to_sleep(state, broad);
    }

    /// Sleepers that are touched wake at once, and may touch others in turn.
    fn find_contacts(&mut self, state: &mut State, broad: &mut BroadPhase) {
        self.collisions.disturbed.clear();
        self.islands.find_disturbed(state, broad, &mut self.collisions.disturbed);
        loop {
            if !self.collisions.disturbed.is_empty() {
                state.wake(self.collisions.disturbed.iter().copied());
                broad.follow(state);
            }
            self.collisions.find(broad, &state.contacts);
            if self.collisions.disturbed.is_empty() {
                return;
            }
        }
    }
}

/// Reports the pairs that touch for the first time, or will within this step.
fn begin_contacts(
    state: &mut State,
    links: &[Link],
    broad: &BroadPhase,
    bodies: &Bodies,
    events: &mut Vec<Event>,
) {
    for (index, link) in links.iter().enumerate() {
        let contact = &state.contacts[index];
        if contact.has(HAS_BEGUN) {
            continue;
        }
        let points = (0..contact.point_count())
            .map(|point| (point, bodies.closing_speed(contact, link, point)));
        let mut touching = points.filter(|&(point, closing)| {
            i64::from(link.separations[point]) - closing.max(0) * i64::from(SUB_STEPS)
                <= TOUCHING * TO_SOLVER
        });
        let Some((point, closing)) = touching.next() else { continue };
        events.push(Event::ContactBegan {
            bodies: [contact.body_a, contact.body_b].map(|body| state.id_of(body)),
            shapes: [PartId(contact.part_a).shape(), contact.shape_b.into()],
            point: place_of(contact, link, point, broad).in_metres(),
            normal: normal_of(link).as_direction(),
            speed: Fixed::from_bits(closing.max(0) * state.settings.speed_unit()),
        });

        let pair = contact.pair();
        let first = state.contacts.partition_point(|other| other.pair() < pair);
        for other in state.contacts[first..].iter_mut().take_while(|other| other.pair() == pair) {
            other.flags |= HAS_BEGUN;
        }
    }
}

fn normal_of(link: &Link) -> Point {
    Point::new(link.normal[0].into(), link.normal[1].into())
}

/// The contact point. B's arms are (r × n) / R and (r × t) / R, so r = R (a_t n - a_n t).
fn place_of(contact: &Contact, link: &Link, point: usize, broad: &BroadPhase) -> Point {
    let body = usize::from(contact.body_b);
    let length = |arm: i32| round(i64::from(arm) * broad.traits[body].reach, 30);
    let normal = normal_of(link);
    broad.proxies[body].pose.position + normal.times(length(contact.tangent.arm_b))
        - normal.left().times(length(contact.points[point].lever.arm_b))
}
