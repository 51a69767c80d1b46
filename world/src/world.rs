//! Creating and stepping a world.

use std::fmt;
use std::ops::DerefMut;
use std::sync::atomic::{AtomicU64, Ordering};

use bitstep_core::{Cache, ConfigError, Vec2, trace};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::body::{BodyId, BodyKind, BodyState};
use crate::bounds::Bounds;
use crate::broad_phase::{Among, BroadPhase, Scope};
use crate::constants::CONTACT_MARGIN;
use crate::contact::IS_STALE;
use crate::design::Design;
use crate::event::Event;
use crate::math::{Point, Pose, steps_of};
use crate::settings::{Settings, Solver};
use crate::simd::InstructionSet;
use crate::state::State;
use crate::step::Stepper;

/// Rigid bodies, and the joints between them. A clone is a snapshot.
///
/// Clones share their working memory behind a lock, so they cannot step in parallel. For an
/// independent copy, serialize and deserialize.
#[derive(Clone)]
pub struct World {
    pub(crate) state: State,
    /// A globally unique number for this set of bodies, poses and joints.
    revision: u64,
    cache: Cache<Workspace>,
}

#[derive(Default)]
pub(crate) struct Workspace {
    pub broad: BroadPhase,
    stepper: Stepper,
    /// The revision of the world that `broad` describes, once it has followed its stale bodies.
    revision: Option<u64>,
    is_stale: bool,
}

impl World {
    /// An empty world.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(solver: Solver, settings: Settings) -> Result<Self, ConfigError> {
        settings.check()?;
        Ok(Self::of(State::new(solver, settings)))
    }

    fn of(state: State) -> Self {
        Self { state, revision: new_revision(), cache: Cache::default() }
    }

    /// The current settings.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Changes gravity, and wakes every body.
    ///
    /// # Errors
    /// If it is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_gravity(&mut self, gravity: Vec2) -> Result<(), ConfigError> {
        trace::operation("World::set_gravity", || gravity);
        let settings = Settings { gravity, ..self.state.settings };
        settings.check()?;
        self.state.settings = settings;
        self.wake(0..self.state.bodies.len() as u16);
        Ok(())
    }

    /// Advances by one step, and appends the step's events to `events`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn step(&mut self, events: &mut Vec<Event>) {
        trace::operation("World::step", || ());
        let mut cache = follow(&self.cache, &self.state, self.revision);
        let Workspace { broad, stepper, .. } = &mut *cache;
        stepper.step(&mut self.state, broad, events);
        self.revision = new_revision();
        (cache.revision, cache.is_stale) = (Some(self.revision), true);
    }

    /// Makes this world and its clones use the best instruction set that has at most `lanes` lanes.
    /// All give the same bits.
    #[doc(hidden)]
    pub fn limit_lanes(&mut self, lanes: usize) {
        let allowed = InstructionSet::supported().filter(|set| set.lanes() <= lanes);
        self.cache.lock().broad.instructions = allowed.last().unwrap_or_default();
    }

    /// Changes the state. `change` adds to its second argument each body whose pose, sleep or
    /// stillness it changes. The broad phase finds changes of designs and joints by itself.
    pub(crate) fn edit<R>(&mut self, change: impl FnOnce(&mut State, &mut Vec<u16>) -> R) -> R {
        let mut cache = self.cache.lock();
        let before = std::mem::replace(&mut self.revision, new_revision());
        if cache.revision != Some(before) || cache.broad.stale.len() > 2 * self.state.bodies.len() {
            return change(&mut self.state, &mut Vec::new());
        }
        (cache.revision, cache.is_stale) = (Some(self.revision), true);
        change(&mut self.state, &mut cache.broad.stale)
    }

    pub(crate) fn wake(&mut self, bodies: impl IntoIterator<Item = u16>) {
        self.edit(|state, stale| state.wake(bodies, stale));
    }

    /// Locks the workspace, and brings its broad phase up to date.
    pub(crate) fn cache(&self) -> impl DerefMut<Target = Workspace> {
        follow(&self.cache, &self.state, self.revision)
    }

    /// Wakes a body and everything that it touches or is joined to, and marks its contacts stale.
    /// Call this before teleporting, changing or removing the body.
    pub(crate) fn disturb(&mut self, id: BodyId) {
        let Some(design) = self.state.design_of(id) else { return };
        if design.plan.kind != BodyKind::Dynamic {
            self.wake_within(&bounds_of(&self.state.bodies[id.index()], design));
            let joints = self.state.joints_of(id).flat_map(|(_, plan)| plan.def.bodies);
            self.wake(joints.map(|body| body.index).collect::<Vec<_>>());
        }
        self.wake([id.index]);
        self.renew_contacts(id);
    }

    pub(crate) fn renew_contacts(&mut self, id: BodyId) {
        for contact in self.state.contacts.iter_mut().filter(|contact| contact.involves(id.index)) {
            contact.flags |= IS_STALE;
        }
    }

    pub(crate) fn wake_within(&mut self, area: &Bounds) {
        // Skip the broad phase update if nothing has ever slept, as while a level is being built.
        if self.state.islands.place_count() > 0 {
            // A sleeper may have crept a little since its contacts were found.
            let found = self.cache().broad.find(Among::NotStatic, &area.grown(CONTACT_MARGIN));
            self.wake(found);
        }
    }
}

pub(crate) fn bounds_of(body: &BodyState, design: &Design) -> Bounds {
    design.bounds(&Pose::new(Point::of(body.centre), steps_of(body.angle)))
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn follow<'a>(
    cache: &'a Cache<Workspace>,
    state: &State,
    revision: u64,
) -> impl DerefMut<Target = Workspace> + use<'a> {
    let mut guard = cache.lock();
    let is_stale = std::mem::take(&mut guard.is_stale);
    if guard.revision.replace(revision) != Some(revision) {
        guard.broad.follow(state, Scope::All);
    } else if is_stale {
        guard.broad.follow(state, Scope::Stale);
    } else {
        guard.broad.tidy();
    }
    guard
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for World {}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

/// Rejects a world that could make a step panic, hang, or use unbounded memory.
impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = State::deserialize(deserializer)?;
        state.check().map_err(de::Error::custom)?;
        Ok(Self::of(state))
    }
}
