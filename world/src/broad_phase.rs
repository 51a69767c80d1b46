//! The broad phase: finds the bodies that are near each other. It is a cache, and not state.
//!
//! It survives a rollback, and updates itself to match any state. Its loose (enlarged) boxes depend
//! on its history, so they only select candidates, sorted by index. The outcome for each candidate
//! is decided by boxes and tests that depend only on the state.

use bitstep_core::Shared;

use crate::body::BodyKind;
use crate::bounds::{Bounds, CoarseBounds};
use crate::constants::MILLIMETRE;
use crate::contact::pair;
use crate::design::Design;
use crate::grid::Grid;
use crate::joint::JointPlan;
use crate::math::Point;
use crate::part::Part;
use crate::proxy::{Proxy, Role, Traits};
use crate::state::State;
use crate::table::Table;

/// A loose box has room for this many steps of its body's motion, plus a fraction of its size.
const STEPS_AHEAD: i64 = 3;
const LOOSE_BITS: u32 = 3;
const LEAST_SLACK: i64 = 10 * MILLIMETRE;
const MOST_SLACK: i64 = 250 * MILLIMETRE;
/// A body with more neighbours than this has no neighbour list, which bounds memory use.
const CROWD: usize = 256;
/// Near pairs are listed in batches of about this size, to bound memory use.
const PAIRS_AT_ONCE: usize = 1024;

#[derive(Default)]
pub struct BroadPhase {
    /// Indexed by body. These lists never shrink.
    pub proxies: Vec<Proxy>,
    pub traits: Vec<Traits>,
    designs: Vec<Option<Shared<Design>>>,
    /// A copy of each single-part body's part, which saves most contacts two pointer lookups.
    lone_parts: Vec<Option<Part>>,
    /// For each dynamic body, a sorted superset of the bodies whose loose boxes overlap its own.
    /// `None` if there are more than [`CROWD`].
    neighbours: Vec<Option<Vec<u16>>>,
    /// The bodies that move in the next step, sorted. A body's slot is its index here plus 1.
    pub movers: Vec<u16>,
    pub sensors: Vec<u16>,
    statics: Grid,
    others: Grid,
    /// The pairs that a joint keeps from colliding, sorted, each with its lower index first.
    joined_pairs: Vec<u32>,

    /// The tables as of the last update, for detecting changes.
    design_table: Table<Design>,
    joint_table: Table<JointPlan>,
    found: Vec<u16>,
}

impl BroadPhase {
    /// Updates the broad phase to match `state`.
    pub fn follow(&mut self, state: &State) {
        self.follow_designs(state);
        self.follow_joints(state);
        self.movers.clear();
        for (index, body) in state.bodies.iter().enumerate() {
            let proxy = &mut self.proxies[index];
            let role = match self.traits[index].kind {
                None => continue,
                Some(BodyKind::Static) => Role::Static,
                Some(BodyKind::Kinematic) => Role::Kinematic,
                Some(BodyKind::Dynamic) if body.is_asleep() => Role::Asleep,
                Some(BodyKind::Dynamic) => Role::Awake,
            };
            let is_new = std::mem::replace(&mut proxy.role, role) == Role::Absent;
            proxy.slot = 0;
            if role == Role::Awake || (role == Role::Kinematic && !body.is_still()) {
                self.movers.push(index as u16);
                proxy.slot = self.movers.len() as u16;
            }
            if is_new || !proxy.is_at(body) {
                proxy.move_to(body, &self.traits[index]);
                let steps = i64::from(state.settings.steps_per_second);
                self.keep_loose_box(index as u16, || {
                    let velocity = Point::of(body.velocity);
                    Point::new(velocity.x * STEPS_AHEAD / steps, velocity.y * STEPS_AHEAD / steps)
                });
            }
        }
    }

    /// The body's design. Panics if the body does not exist.
    #[inline]
    pub fn design(&self, body: u16) -> &Design {
        self.designs[usize::from(body)].as_ref().expect("only a body that is there has a box")
    }

    #[inline]
    pub fn lone_part(&self, body: u16) -> Option<&Part> {
        self.lone_parts[usize::from(body)].as_ref()
    }

    /// Takes a batch off the front of `movers`, and returns the sorted pairs that those bodies own
    /// and whose boxes overlap. `pairs` is the buffer for the result.
    pub fn take_near_pairs<'a>(&self, movers: &mut &[u16], pairs: &'a mut Vec<u32>) -> &'a [u32] {
        let (mut count, mut crowd) = (0, Vec::new());
        while count < PAIRS_AT_ONCE
            && let Some(&b) = movers.split_off_first()
        {
            let own = &self.proxies[usize::from(b)];
            if own.role != Role::Awake {
                continue;
            }
            let neighbours = match &self.neighbours[usize::from(b)] {
                Some(neighbours) => neighbours,
                None => {
                    self.find(&own.bounds.to_fine(), &mut crowd);
                    &crowd
                }
            };
            if pairs.len() < count + neighbours.len() {
                pairs.resize(count + neighbours.len(), 0);
            }
            // Write every pair, but count it only if near: a branch would be slow.
            for &a in neighbours {
                let other = &self.proxies[usize::from(a)];
                let is_own = (other.role != Role::Awake) | (a > b);
                pairs[count] = pair(b, a);
                count += usize::from(is_own & other.bounds.overlaps(&own.bounds));
            }
        }
        &pairs[..count]
    }

    /// Sets `found` to the bodies whose tight boxes overlap `area`, sorted.
    pub fn find(&self, area: &Bounds, found: &mut Vec<u16>) {
        self.find_in(&[&self.statics, &self.others], area, found);
    }

    pub fn find_static(&self, area: &Bounds, found: &mut Vec<u16>) {
        self.find_in(&[&self.statics], area, found);
    }

    pub fn find_unless_static(&self, area: &Bounds, found: &mut Vec<u16>) {
        self.find_in(&[&self.others], area, found);
    }

    #[inline]
    pub fn are_joined(&self, a: u16, b: u16) -> bool {
        self.joined_pairs.binary_search(&pair(a.min(b), a.max(b))).is_ok()
    }

    fn find_in(&self, grids: &[&Grid], area: &Bounds, found: &mut Vec<u16>) {
        let area = &CoarseBounds::around(area);
        found.clear();
        for grid in grids {
            grid.find(area, found);
        }
        found.retain(|body| self.proxies[usize::from(*body)].bounds.overlaps(area));
        found.sort_unstable();
        found.dedup();
    }

    fn follow_designs(&mut self, state: &State) {
        let count = state.bodies.len().max(self.proxies.len());
        self.proxies.resize(count, Proxy::ABSENT);
        self.traits.resize(count, Traits::default());
        self.designs.resize(count, None);
        self.lone_parts.resize(count, None);
        self.neighbours.resize(count, None);
        self.design_table.follow(&state.designs, |index, _, design| {
            let body = index as u16;
            self.statics.remove(body);
            self.others.remove(body);
            self.proxies[index] = Proxy::ABSENT;
            self.traits[index] =
                design.map(|it| Traits::of(it, &state.settings)).unwrap_or_default();
            self.designs[index] = design.cloned();
            self.lone_parts[index] = design.and_then(|it| it.lone_part()).cloned();
            match (self.sensors.binary_search(&body), design.is_some_and(|it| it.has_sensor)) {
                (Ok(_), false) => self.sensors.retain(|other| *other != body),
                (Err(place), true) => self.sensors.insert(place, body),
                _ => {}
            }
        });
    }

    fn follow_joints(&mut self, state: &State) {
        let joined = |plan: &JointPlan| {
            let [a, b] = plan.def.bodies.map(|id| id.index);
            (!plan.def.lets_bodies_collide).then_some(pair(a.min(b), a.max(b)))
        };
        let mut have_pairs_changed = false;
        self.joint_table.follow(&state.joint_plans, |_, before, now| {
            have_pairs_changed |= before.and_then(|it| joined(it)) != now.and_then(|it| joined(it));
        });
        if have_pairs_changed {
            self.joined_pairs =
                state.joint_plans.iter().filter_map(|(_, plan)| joined(plan)).collect();
            self.joined_pairs.sort_unstable();
        }
    }

    /// If a body has left its loose box, gives it a new one, and finds its neighbours.
    #[inline]
    fn keep_loose_box(&mut self, body: u16, motion_ahead: impl FnOnce() -> Point) {
        let index = usize::from(body);
        let Proxy { bounds, role, .. } = &self.proxies[index];
        let grid = if *role == Role::Static { &mut self.statics } else { &mut self.others };
        if grid.bounds_of(body).is_some_and(|loose| loose.contains(bounds)) {
            return;
        }
        let slack = (self.traits[index].reach >> LOOSE_BITS).clamp(LEAST_SLACK, MOST_SLACK);
        let bounds = bounds.to_fine();
        let loose = CoarseBounds::around(&bounds.union(&bounds.moved(motion_ahead())).grown(slack));
        grid.insert(body, loose);
        self.meet_neighbours(body, &loose);
    }

    fn meet_neighbours(&mut self, body: u16, loose: &CoarseBounds) {
        let Self { found, statics, others, neighbours, traits, .. } = self;
        let is_dynamic = |body: u16| traits[usize::from(body)].kind == Some(BodyKind::Dynamic);
        found.clear();
        others.find(loose, found);
        if is_dynamic(body) {
            statics.find(loose, found);
        }
        found.sort_unstable();
        found.dedup();
        found.retain(|other| *other != body);

        for &other in found.iter().filter(|other| is_dynamic(**other)) {
            let place = &mut neighbours[usize::from(other)];
            let Some(list) = place.as_mut().filter(|list| !list.contains(&body)) else { continue };
            // Prune stale neighbours only when the list is at capacity.
            if list.len() == list.capacity()
                && let Some(own) = others.bounds_of(other)
            {
                let loose_box = |it: u16| others.bounds_of(it).or(statics.bounds_of(it));
                list.retain(|it| loose_box(*it).is_some_and(|theirs| theirs.overlaps(own)));
            }
            list.insert(list.partition_point(|it| *it < body), body);
            if list.len() > CROWD {
                *place = None;
            }
        }
        let own = &mut neighbours[usize::from(body)];
        if is_dynamic(body) && found.len() <= CROWD {
            own.get_or_insert_default().clone_from(found);
        } else {
            *own = None;
        }
    }
}
