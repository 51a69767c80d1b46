//! One step, from finding the contacts to putting bodies to sleep.

use crate::broad_phase::{BroadPhase, Scope};
use crate::collide::Collisions;
use crate::constants::MOST_CONTACTS;
use crate::contact::ContactLoad;
use crate::event::Event;
use crate::island::Islands;
use crate::joint_step::JointStep;
use crate::sensor::Sensors;
use crate::settings::Solver;
use crate::solver::{Contacts, Problem, SubSteps};
use crate::state::State;
use crate::sweep::Sweep;
use crate::{continuous, first_touch, guard};

/// A step's scratch memory. Nothing in it affects the next step.
#[derive(Default)]
pub struct Stepper {
    collisions: Collisions,
    joints: JointStep,
    sub_steps: SubSteps,
    /// The bodies that may be fast, and the sweeps of those that are. Both are sorted.
    maybe_fast: Vec<u16>,
    fast: Vec<Sweep>,
    islands: Islands,
    sensors: Sensors,
}

impl Stepper {
    /// Runs one step. `broad` must be up to date, and has its stale bodies listed afterwards.
    pub fn step(&mut self, state: &mut State, broad: &mut BroadPhase, events: &mut Vec<Event>) {
        events.extend(state.ended.drain(..).map(|bodies| Event::ContactEnded { bodies }));
        self.sensors.update(state, broad, events);
        self.find_contacts(state, broad);
        self.report_contacts(state, events);

        let Self { collisions, joints, sub_steps: SubSteps { bodies, .. }, .. } = self;
        bodies.load(state, broad);
        state.pushes.clear();
        first_touch::foresee(state, broad, collisions, bodies, events);
        joints.find(state, broad, &bodies.velocities, (&mut collisions.links, &collisions.slots));
        self.solve(state, broad);
        self.joints.keep(state);
        self.sub_steps.bodies.store(state, broad, &mut self.maybe_fast);

        let sweeps = self.maybe_fast.iter().map(|body| Sweep::of(state, broad, *body));
        self.fast.clear();
        self.fast.extend(sweeps.filter(|sweep| sweep.is_fast(broad)));
        continuous::stop_fast_bodies(state, broad, &self.fast);
        if state.solver() != Solver::V1 {
            self.guard(state, broad);
            self.sensors.add_crossings(state, broad, &self.fast, events);
        }
        self.islands.put_to_sleep(state, broad);
        broad.stale.extend_from_slice(&broad.movers);
    }

    /// Sleepers that are touched wake at once, and may touch others in turn.
    fn find_contacts(&mut self, state: &mut State, broad: &mut BroadPhase) {
        self.collisions.disturbed.clear();
        self.islands.find_disturbed(state, broad, &mut self.collisions.disturbed);
        loop {
            if !self.collisions.disturbed.is_empty() {
                state.wake(self.collisions.disturbed.iter().copied(), &mut broad.stale);
                broad.follow(state, Scope::Stale);
            }
            self.collisions.find(state, broad);
            if self.collisions.disturbed.is_empty() {
                return std::mem::swap(&mut state.contacts, &mut self.collisions.contacts);
            }
        }
    }

    fn report_contacts(&self, state: &State, events: &mut Vec<Event>) {
        let Collisions { ended, full_pairs, .. } = &self.collisions;
        let ids = |pair: &[u16; 2]| pair.map(|body| state.id_of(body));
        events.extend(ended.iter().map(|pair| Event::ContactEnded { bodies: ids(pair) }));
        let limit_reached = |pair| Event::ContactLimitReached { bodies: Some(ids(pair)) };
        events.extend(full_pairs.iter().map(limit_reached));
        if state.contacts.len() == MOST_CONTACTS || state.overlaps.len() == MOST_CONTACTS {
            events.push(Event::ContactLimitReached { bodies: None });
        }
    }

    fn solve(&mut self, state: &mut State, broad: &BroadPhase) {
        let (solver, settings) = (state.solver(), state.settings);
        let mut contacts = std::mem::take(&mut state.contacts);
        let loads = state.additions_mut().map_or(&mut [][..], |additions| {
            additions.contact_loads.resize(contacts.len(), ContactLoad::default());
            &mut additions.contact_loads
        });
        let Collisions { links, slots, .. } = &self.collisions;
        self.sub_steps.solve(Problem {
            solver,
            settings,
            broad,
            contacts: Contacts { contacts: &mut contacts, links, slots, loads },
            joints: &mut self.joints,
        });
        state.contacts = contacts;
    }

    /// A slow body that is at most a little inside a static one gets its core no deeper than that.
    fn guard(&mut self, state: &mut State, broad: &BroadPhase) {
        let at_risk = &mut self.collisions.near_statics;
        if state.contacts.len() == MOST_CONTACTS {
            at_risk.clone_from(&broad.movers);
        }
        let count = at_risk.len();
        for sweep in &self.fast {
            if at_risk[..count].binary_search(&sweep.body).is_err() {
                at_risk.push(sweep.body);
            }
        }
        for &body in &*at_risk {
            guard::keep_out_of_statics(state, broad, body);
        }
    }
}
