//! Sleep. Bodies that touch or are joined form an island, which sleeps and wakes as one.

use std::collections::BTreeMap;

use bitstep_core::{Fixed, Shared, Vec2};

use crate::body::NO_ISLAND;
use crate::broad_phase::{Among, BroadPhase};
use crate::constants::CONTACT_MARGIN;
use crate::contact::Contact;
use crate::proxy::Role;
use crate::settings::Solver;
use crate::state::{Island, State};

/// A body whose every point is slower than this, in m/s, is at rest.
pub const RESTING_SPEED: Fixed = Fixed::ratio(5, 100);

/// Since `Solver::V2`, islands are looked for only in one of so many steps.
const SEARCH_PERIOD: u8 = 4;

impl State {
    /// Wakes these bodies and their islands, and resets their rest counters. Adds those that slept
    /// to `woken`.
    pub fn wake(&mut self, bodies: impl IntoIterator<Item = u16>, woken: &mut Vec<u16>) {
        let count = self.contacts.len();
        for body in bodies {
            let body = &mut self.bodies[usize::from(body)];
            body.rest = 0;
            if !body.is_asleep() {
                continue;
            }
            let Some(island) = self.islands.replace(body.island.into(), None) else { continue };
            for &member in &island.bodies {
                let member = &mut self.bodies[usize::from(member)];
                member.island = NO_ISLAND;
                member.rest = 0;
            }
            woken.extend(&island.bodies);
            self.contacts.extend(&island.contacts);
        }
        if self.contacts.len() > count {
            self.contacts.sort_by_key(Contact::pair);
        }
    }
}

#[derive(Default)]
pub struct Islands {
    /// A union-find forest by slot: a lower slot in the same island, or the slot itself for a root.
    parents: Vec<u16>,
    /// By root slot: whether some body of the island has not rested long enough.
    is_restless: Vec<bool>,
    /// By slot, and then by root slot: whether it touches or hangs from something that stands still.
    is_held: Vec<bool>,
}

impl Islands {
    /// Adds the sleepers that a moving kinematic body is about to push or pull.
    pub fn find_disturbed(&self, state: &State, broad: &BroadPhase, disturbed: &mut Vec<u16>) {
        let proxy = |body: u16| &broad.proxies[usize::from(body)];
        let is_asleep = |body: &u16| proxy(*body).role == Role::Asleep;
        let is_driver = |body: u16| proxy(body).role == Role::Kinematic && proxy(body).slot != 0;
        if !state.settings.allows_sleep || !broad.movers.iter().any(|body| is_driver(*body)) {
            return;
        }
        for &driver in broad.movers.iter().filter(|body| is_driver(**body)) {
            let area = proxy(driver).bounds.to_fine().grown(CONTACT_MARGIN);
            disturbed.extend(broad.find(Among::NotStatic, &area).into_iter().filter(is_asleep));
        }
        for bodies in broad.joints.bodies().filter(|bodies| bodies.iter().any(|it| is_driver(*it)))
        {
            disturbed.extend(bodies.into_iter().filter(is_asleep));
        }
    }

    /// Puts each island to sleep whose bodies have all rested for half a second. `broad` must be
    /// from the start of this step.
    pub fn put_to_sleep(&mut self, state: &mut State, broad: &BroadPhase) {
        let patience = u16::from(state.settings.steps_per_second) / 2;
        if broad.movers.iter().all(|body| state.bodies[usize::from(*body)].rest < patience) {
            return;
        }
        if let Some(additions) = state.additions_mut() {
            additions.drowsy_steps = additions.drowsy_steps.wrapping_add(1);
            if additions.drowsy_steps % SEARCH_PERIOD != 1 {
                return;
            }
        }
        let has_rested = |body: &u16| state.bodies[usize::from(*body)].rest >= patience;
        // A moving kinematic body never rests, and so keeps all that it touches awake.
        self.parents.clear();
        self.parents.extend(0..=broad.movers.len() as u16);
        self.is_held.clear();
        self.is_held.resize(self.parents.len(), false);
        let touching = state.contacts.iter().map(|contact| [contact.body_a, contact.body_b]);
        for bodies in touching.chain(broad.joints.bodies()) {
            let [a, b] = bodies.map(|body| broad.proxy(body).slot);
            if a != 0 && b != 0 {
                let (a, b) = (self.first_of(a), self.first_of(b));
                self.parents[usize::from(a.max(b))] = a.min(b);
            } else {
                self.is_held[usize::from(a.max(b))] = true;
            }
        }
        self.is_restless.clear();
        self.is_restless.resize(self.parents.len(), false);
        for (slot, body) in (1..=u16::MAX).zip(&broad.movers) {
            let first = usize::from(self.first_of(slot));
            self.is_restless[first] |= !has_rested(body);
            self.is_held[first] |= self.is_held[usize::from(slot)];
        }
        for (slot, &body) in (1..=u16::MAX).zip(&broad.movers) {
            let first = usize::from(self.first_of(slot));
            self.is_restless[first] |= !self.is_held[first] && would_fly_on(state, broad, body);
        }

        let mut islands: BTreeMap<u16, Island> = BTreeMap::new();
        for (slot, &index) in (1..=u16::MAX).zip(&broad.movers) {
            let first = usize::from(self.first_of(slot));
            if !self.is_restless[first] {
                let body = &mut state.bodies[usize::from(index)];
                body.island = broad.movers[first - 1];
                body.velocity = Vec2::ZERO;
                body.spin = Fixed::ZERO;
                islands.entry(body.island).or_default().bodies.push(index);
            }
        }
        if islands.is_empty() {
            return;
        }
        state.contacts.retain(|contact| {
            let island = islands.get_mut(&state.bodies[usize::from(contact.body_b)].island);
            island.map(|island| island.contacts.push(*contact)).is_none()
        });
        for (label, island) in islands {
            state.islands.replace(label.into(), Some(Shared::new(island)));
        }
    }

    /// Finds the root of a slot's island, with path compression.
    #[inline]
    fn first_of(&mut self, mut slot: u16) -> u16 {
        loop {
            let parent = self.parents[usize::from(slot)];
            if parent == slot {
                return slot;
            }
            self.parents[usize::from(slot)] = self.parents[usize::from(parent)];
            slot = parent;
        }
    }
}

/// Whether a slow body that nothing holds would go on moving, as in space.
fn would_fly_on(state: &State, broad: &BroadPhase, body: u16) -> bool {
    let (now, plan) = (&state.bodies[usize::from(body)], &broad.design(body).plan);
    let falls = state.settings.gravity != Vec2::ZERO && plan.gravity_scale != Fixed::ZERO;
    let coasts = plan.damping == Fixed::ZERO && now.velocity != Vec2::ZERO;
    let turns =
        plan.damping == Fixed::ZERO && plan.spin_damping == Fixed::ZERO && now.spin != Fixed::ZERO;
    state.solver() != Solver::V1 && (falls || coasts || turns)
}
