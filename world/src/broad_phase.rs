//! The broad phase: where every body is, and which are near a place. It is a cache, and not state.
//!
//! It survives a rollback, and updates itself to match any state. Its loose (enlarged) boxes depend
//! on its history, so they only select candidates. The outcome for each candidate is decided by
//! boxes and tests that depend only on the state.

use std::borrow::Cow;

use bitstep_core::Shared;

use crate::body::BodyKind;
use crate::bounds::{Bounds, CoarseBounds};
use crate::constants::MILLIMETRE;
use crate::design::Design;
use crate::joint_cache::JointCache;
use crate::math::Point;
use crate::part::{Part, PartId};
use crate::proxy::{Outline, Plain, Proxy, Role, Traits};
use crate::simd::{InstructionSet, with_simd};
use crate::state::State;
use crate::table::Table;
use crate::tree::{Corridor, Found, FoundAlong, Tree};

/// A loose box has room for this many steps of its body's motion, plus a fraction of its size.
const STEPS_AHEAD: i64 = 3;
const LOOSE_BITS: u32 = 3;
const LEAST_SLACK: i64 = 10 * MILLIMETRE;
const MOST_SLACK: i64 = 250 * MILLIMETRE;

#[derive(Default)]
pub struct BroadPhase {
    pub instructions: InstructionSet,
    /// Indexed by body. These lists never shrink.
    pub proxies: Vec<Proxy>,
    pub traits: Vec<Traits>,
    pub outlines: Vec<Outline>,
    pub plains: Vec<Plain>,
    pub loose_boxes: Vec<CoarseBounds>,
    designs: Vec<Option<Shared<Design>>>,
    /// A copy of each single-part body's part, which saves most contacts two pointer lookups.
    lone_parts: Vec<Option<Part>>,

    /// The bodies that move in the next step, sorted. A body's slot is its index here plus 1.
    pub movers: Vec<u16>,
    /// Counts the changes to `movers`, or to their designs.
    pub lineup: u64,
    /// The bodies that have a sensor, and those that can move and have a one-way shape. Both sorted.
    pub sensors: Vec<u16>,
    pub lifts: Vec<u16>,
    pub joints: JointCache,
    statics: Tree,
    others: Tree,

    /// The bodies whose state has changed since the last update, with duplicates.
    pub stale: Vec<u16>,
    /// What the list of near pairs has yet to follow.
    pub changes: Changes,
    /// The table as of the last update, for detecting changes.
    design_table: Table<Design>,
}

/// Which bodies an update looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    Stale,
}

/// Which bodies a search looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    All,
    Static,
    NotStatic,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Change {
    #[default]
    None,
    /// The body has a new loose box.
    Moved,
    /// Its role, its design or its joints have changed.
    Renewed,
}

#[derive(Default)]
pub struct Changes {
    /// Each changed body, once.
    pub bodies: Vec<u16>,
    /// Indexed by body.
    pub kinds: Vec<Change>,
}

impl Changes {
    #[inline]
    pub fn note(&mut self, body: u16, change: Change) {
        let kind = &mut self.kinds[usize::from(body)];
        if *kind == Change::None {
            self.bodies.push(body);
        }
        if change > *kind {
            *kind = change;
        }
    }
}

impl BroadPhase {
    /// Updates the broad phase to match `state`.
    pub fn follow(&mut self, state: &State, scope: Scope) {
        let lineup = self.lineup;
        let redesigned = self.follow_designs(state);
        self.joints.follow(state, &self.traits, &redesigned, |body| {
            self.changes.note(body, Change::Renewed);
        });
        let mut stale = std::mem::take(&mut self.stale);
        if scope == Scope::All {
            stale.clear();
            stale.extend(0..state.bodies.len() as u16);
        } else {
            stale.extend(redesigned);
        }
        // In passes, as one would be a long chain of multiplications for each body.
        let mut count = 0;
        for place in 0..stale.len() {
            let body = stale[place];
            stale[count] = body;
            count += usize::from(self.follow_role(state, body));
        }
        let proxies = &mut self.proxies[..];
        with_simd!(self.instructions, |simd| Proxy::move_all(
            simd,
            proxies,
            &state.bodies,
            &stale[..count]
        ));
        for index in stale[..count].iter().map(|body| usize::from(*body)) {
            proxies[index].fit_bounds(&self.traits[index]);
        }
        for &body in &stale[..count] {
            if !self.loose_boxes[usize::from(body)].contains(&self.proxy(body).bounds) {
                self.loosen(state, body);
            }
        }
        stale.clear();
        self.stale = stale;
        if self.lineup != lineup {
            self.assign_slots();
        }
        self.tidy();
    }

    /// Sorts the trees if searches have made that worth while.
    #[inline]
    pub fn tidy(&mut self) {
        self.statics.tidy();
        self.others.tidy();
    }

    #[inline]
    pub fn proxy(&self, body: u16) -> &Proxy {
        &self.proxies[usize::from(body)]
    }

    #[inline]
    pub fn traits_of(&self, body: u16) -> &Traits {
        &self.traits[usize::from(body)]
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

    /// `None` if the body has changed, and has no such part.
    #[inline]
    pub fn part(&self, body: u16, id: PartId) -> Option<Cow<'_, Part>> {
        self.lone_part(body).map(Cow::Borrowed).or_else(|| self.design(body).part(id))
    }

    /// The bodies whose tight boxes overlap `area`, sorted.
    #[inline]
    pub fn find(&self, among: Among, area: &Bounds) -> Found {
        let (area, mut found) = (CoarseBounds::around(area), Found::new());
        self.find_loosely(among, &area, &mut found);
        let (bodies, mut count) = (found.as_mut_slice(), 0);
        for place in 0..bodies.len() {
            bodies[count] = bodies[place];
            count += usize::from(self.proxy(bodies[place]).bounds.overlaps(&area));
        }
        bodies[..count].sort_unstable();
        found.truncate(count);
        found
    }

    /// Appends the bodies whose loose boxes overlap `area`, in no order.
    #[inline]
    pub fn find_loosely(&self, among: Among, area: &CoarseBounds, found: &mut Found) {
        for tree in self.trees(among) {
            tree.find(self.instructions, area, found);
        }
    }

    /// Appends the bodies that a box may meet as it moves, each after the least distance to it.
    #[inline]
    pub fn find_along(
        &self,
        start: &Bounds,
        direction: Point,
        length: i64,
        found: &mut FoundAlong,
    ) {
        if length <= start.size().reach() {
            let (area, mut near) = (start.swept(direction.times(length)), Found::new());
            self.find_loosely(Among::All, &CoarseBounds::around(&area), &mut near);
            return near.iter().for_each(|body| found.push((0, *body)));
        }
        let corridor = Corridor::new(start, direction, length);
        for tree in self.trees(Among::All) {
            tree.find_along(self.instructions, &corridor, found);
        }
    }

    #[inline]
    fn trees(&self, among: Among) -> impl Iterator<Item = &Tree> {
        let statics = (among != Among::NotStatic).then_some(&self.statics);
        statics.into_iter().chain((among != Among::Static).then_some(&self.others))
    }

    /// Returns the bodies whose designs have changed, sorted.
    fn follow_designs(&mut self, state: &State) -> Vec<u16> {
        let count = state.bodies.len();
        if count > self.proxies.len() {
            self.proxies.resize(count, Proxy::ABSENT);
            self.traits.resize(count, Traits::default());
            self.outlines.resize(count, Outline::default());
            self.plains.resize(count, Plain::default());
            self.loose_boxes.resize(count, CoarseBounds::EMPTY);
            self.designs.resize(count, None);
            self.lone_parts.resize(count, None);
            self.changes.kinds.resize(count, Change::None);
        }
        let mut redesigned = Vec::new();
        self.design_table.follow(&state.designs, |index, _, design| {
            let body = index as u16;
            redesigned.push(body);
            self.changes.note(body, Change::Renewed);
            self.lineup += 1;
            self.statics.remove(body);
            self.others.remove(body);
            let traits = design.map(|it| Traits::of(it, state)).unwrap_or_default();
            self.proxies[index] = Proxy { kind: traits.kind, mass: traits.mass, ..Proxy::ABSENT };
            self.traits[index] = traits;
            self.outlines[index] = design.map(|it| Outline::of(it, state)).unwrap_or_default();
            self.loose_boxes[index] = CoarseBounds::EMPTY;
            self.designs[index] = design.cloned();
            self.lone_parts[index] = design.and_then(|it| it.lone_part()).cloned();
            if let Some(part) = &self.lone_parts[index] {
                self.plains[index] = Plain::of(part, &traits);
            }
            let is_lift = |it: &Design| it.has_one_way && it.plan.kind != BodyKind::Static;
            enlist(&mut self.sensors, body, design.is_some_and(|it| it.has_sensor));
            enlist(&mut self.lifts, body, design.is_some_and(|it| is_lift(it)));
        });
        redesigned
    }

    /// Returns whether the body may have moved.
    #[inline]
    fn follow_role(&mut self, state: &State, body: u16) -> bool {
        let index = usize::from(body);
        let proxy = &mut self.proxies[index];
        let Some(kind) = proxy.kind else { return false };
        let now = &state.bodies[index];
        let (role, moves) = match kind {
            BodyKind::Static => (Role::Static, false),
            BodyKind::Kinematic => (Role::Kinematic, !now.is_still()),
            BodyKind::Dynamic if now.is_asleep() => (Role::Asleep, false),
            BodyKind::Dynamic => (Role::Awake, true),
        };
        let is_new = proxy.role == Role::Absent;
        if proxy.role != role {
            proxy.role = role;
            self.changes.note(body, Change::Renewed);
        }
        if moves != (proxy.slot != 0) {
            // `assign_slots` replaces this slot.
            proxy.slot = moves.into();
            self.movers.extend(moves.then_some(body));
            self.lineup += 1;
        }
        is_new || moves || !proxy.is_at(now)
    }

    /// Gives a body a new loose box.
    #[inline(never)]
    fn loosen(&mut self, state: &State, body: u16) {
        let index = usize::from(body);
        let Proxy { bounds, role, .. } = &self.proxies[index];
        let ahead = (STEPS_AHEAD << 30) / i64::from(state.settings.steps_per_second);
        let motion = Point::of(state.bodies[index].velocity).times(ahead);
        let slack = (self.traits[index].reach >> LOOSE_BITS).clamp(LEAST_SLACK, MOST_SLACK);
        let loose = CoarseBounds::around(&bounds.to_fine().swept(motion).grown(slack));
        let tree = if *role == Role::Static { &mut self.statics } else { &mut self.others };
        tree.insert(body, loose);
        self.loose_boxes[index] = loose;
        self.changes.note(body, Change::Moved);
    }

    fn assign_slots(&mut self) {
        self.movers.retain(|body| self.proxies[usize::from(*body)].slot != 0);
        self.movers.sort();
        self.movers.dedup();
        for (slot, &body) in (1..=u16::MAX).zip(&self.movers) {
            self.proxies[usize::from(body)].slot = slot;
        }
    }
}

/// Adds a body to a sorted list, or takes it out.
fn enlist(list: &mut Vec<u16>, body: u16, is_member: bool) {
    match (list.binary_search(&body), is_member) {
        (Ok(place), false) => _ = list.remove(place),
        (Err(place), true) => list.insert(place, body),
        _ => {}
    }
}
