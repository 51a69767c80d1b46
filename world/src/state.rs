//! A world's state, and its validation after deserializing.

use std::collections::{BTreeMap, BTreeSet};

use bitstep_core::{ConfigError, Fixed, bulk, check_range};
use serde::{Deserialize, Serialize};

use crate::body::{BodyId, BodyKind, BodyState, HARDEST_PUSH, Push};
use crate::constants::{BODY_REACH, MOST_BODIES, MOST_JOINTS, WORLD_REACH};
use crate::contact::{Contact, ContactLoad, HAS_BEGUN};
use crate::design::Design;
use crate::joint::{JointId, JointPlan, JointState};
use crate::math::ONE;
use crate::settings::{Settings, Solver, check_vector};
use crate::table::Table;

/// An upper bound on any body's spin at any step rate, in radians per second.
const FASTEST_SPIN: Fixed = Fixed::int(400);
/// Rounding can leave a normal a little longer than 1.
const LONGEST_NORMAL: i64 = ONE * 5 / 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    #[serde(rename = "solver")]
    version: Version,
    pub settings: Settings,
    /// By index, including removed bodies.
    #[serde(with = "bulk")]
    pub bodies: Vec<BodyState>,
    pub designs: Table<Design>,
    /// A stack of indices to reuse.
    #[serde(with = "bulk")]
    pub free_bodies: Vec<u16>,
    pub pushes: BTreeMap<u16, Push>,
    #[serde(with = "bulk")]
    pub joints: Vec<JointState>,
    pub joint_plans: Table<JointPlan>,
    #[serde(with = "bulk")]
    pub free_joints: Vec<u16>,
    /// The contacts of awake bodies, sorted by pair.
    #[serde(with = "bulk")]
    pub contacts: Vec<Contact>,
    /// The sleeping islands, each at the lowest index of its bodies.
    pub islands: Table<Island>,
    /// The overlapping `[sensor, visitor]` pairs, sorted.
    pub overlaps: Vec<[BodyId; 2]>,
    /// The pairs whose contact was ended by a body's removal since the last step.
    pub ended: Vec<[BodyId; 2]>,
}

/// The solver, with the state that only it has. That leaves the bytes of [`Solver::V1`] unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Version {
    V1,
    V2(Additions),
}

/// The state that [`Solver::V2`] adds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Additions {
    /// One for each contact of the last step, in the same order.
    #[serde(with = "bulk")]
    pub contact_loads: Vec<ContactLoad>,
    /// By joint: the mean of each impulse over the last step's sub-steps.
    #[serde(with = "bulk")]
    pub joint_loads: Vec<[[i32; 2]; 3]>,
    /// By joint: the angle or the length that its motor aims at.
    pub motor_targets: BTreeMap<u16, Fixed>,
    /// The bodies that drop through one-way shapes.
    pub droppers: BTreeSet<u16>,
    /// Counts the steps in which some body could have fallen asleep.
    pub drowsy_steps: u8,
}

/// Bodies that sleep together, and their contacts. Snapshots neither copy nor rehash an island.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Island {
    #[serde(with = "bulk")]
    pub bodies: Vec<u16>,
    #[serde(with = "bulk")]
    pub contacts: Vec<Contact>,
}

impl State {
    pub fn new(solver: Solver, settings: Settings) -> Self {
        Self {
            version: match solver {
                Solver::V1 => Version::V1,
                Solver::V2 => Version::V2(Additions::default()),
            },
            settings,
            bodies: Vec::new(),
            designs: Table::default(),
            free_bodies: Vec::new(),
            pushes: BTreeMap::new(),
            joints: Vec::new(),
            joint_plans: Table::default(),
            free_joints: Vec::new(),
            contacts: Vec::new(),
            islands: Table::default(),
            overlaps: Vec::new(),
            ended: Vec::new(),
        }
    }

    #[inline]
    pub fn solver(&self) -> Solver {
        match self.version {
            Version::V1 => Solver::V1,
            Version::V2(_) => Solver::V2,
        }
    }

    #[inline]
    pub fn additions(&self) -> Option<&Additions> {
        if let Version::V2(additions) = &self.version { Some(additions) } else { None }
    }

    #[inline]
    pub fn additions_mut(&mut self) -> Option<&mut Additions> {
        if let Version::V2(additions) = &mut self.version { Some(additions) } else { None }
    }

    /// # Errors
    /// With [`Solver::V1`], whose state has no room for `what`.
    pub fn require_additions(&self, what: &str) -> Result<&Additions, ConfigError> {
        self.additions()
            .ok_or_else(|| ConfigError::new("solver", format!("{what} needs `Solver::V2`")))
    }

    pub fn drops_through(&self, body: u16) -> bool {
        self.additions().is_some_and(|it| it.droppers.contains(&body))
    }

    #[inline]
    pub fn id_of(&self, index: u16) -> BodyId {
        BodyId { index, generation: self.bodies[usize::from(index)].generation }
    }

    /// `None` once the body has been removed.
    pub fn design_of(&self, id: BodyId) -> Option<&Design> {
        let design = self.designs.get(id.index())?;
        (self.bodies.get(id.index())?.generation == id.generation).then_some(design)
    }

    pub fn plan_of(&self, id: JointId) -> Option<&JointPlan> {
        let plan = self.joint_plans.get(id.index.into())?;
        (self.joints.get(usize::from(id.index))?.generation == id.generation).then_some(plan)
    }

    /// The joints of a body.
    pub fn joints_of(&self, body: BodyId) -> impl Iterator<Item = (JointId, &JointPlan)> {
        let joints =
            self.joint_plans.iter().filter(move |(_, plan)| plan.def.bodies.contains(&body));
        joints.map(|(index, plan)| {
            (JointId { index: index as u16, generation: self.joints[index].generation }, plan)
        })
    }

    /// Removes a body's contacts. The next step reports their ends.
    pub fn end_contacts(&mut self, body: BodyId) {
        let mut gone: Vec<_> = self.contacts.extract_if(.., |it| it.involves(body.index)).collect();
        gone.dedup_by_key(|contact| contact.pair());
        for contact in gone.iter().filter(|contact| contact.has(HAS_BEGUN)) {
            self.ended.push([contact.body_a, contact.body_b].map(|body| self.id_of(body)));
        }
    }

    pub fn check_joint(&self, plan: &JointPlan) -> Result<(), ConfigError> {
        let [Some(a), Some(b)] = plan.def.bodies.map(|id| self.design_of(id)) else {
            return Err(ConfigError::new("bodies", "one of them has been removed"));
        };
        plan.check([a, b])
    }

    /// Checks that every index is in range, and every number within the limits of the arithmetic.
    pub fn check(&self) -> Result<(), ConfigError> {
        self.settings.check()?;
        check_table("bodies", self.bodies.len(), MOST_BODIES, &self.designs, &self.free_bodies)?;
        check_table(
            "joints",
            self.joints.len(),
            MOST_JOINTS,
            &self.joint_plans,
            &self.free_joints,
        )?;
        for (index, design) in self.designs.iter() {
            self.check_body(&self.bodies[index], design)?;
        }
        for (index, push) in &self.pushes {
            require(self.is_dynamic(*index), "pushes", "one is on no dynamic body")?;
            check_vector("pushes", push.acceleration, HARDEST_PUSH)?;
            check_range("pushes", push.spin_acceleration, -HARDEST_PUSH..=HARDEST_PUSH)?;
        }
        for (_, plan) in self.joint_plans.iter() {
            self.check_joint(plan)?;
            let [a, b] = plan.def.bodies.map(|id| id.index);
            let is_split = self.is_dynamic(a)
                && self.is_dynamic(b)
                && self.bodies[usize::from(a)].is_asleep()
                    != self.bodies[usize::from(b)].is_asleep();
            require(!is_split || self.solver() == Solver::V1, "joints", "one is half asleep")?;
        }
        if let Some(additions) = self.additions() {
            check_range(
                "joint_loads",
                additions.joint_loads.len(),
                self.joints.len()..=self.joints.len(),
            )?;
            for target in additions.motor_targets.values() {
                check_range("motor_targets", *target, -BODY_REACH..=BODY_REACH)?;
            }
        }
        self.check_contacts(&self.contacts)?;
        self.check_islands()?;
        require(self.overlaps.is_sorted_by(|a, b| a < b), "overlaps", "they are out of order")
    }

    fn is_dynamic(&self, index: u16) -> bool {
        self.designs.get(index.into()).is_some_and(|design| design.plan.kind == BodyKind::Dynamic)
    }

    fn check_body(&self, body: &BodyState, design: &Design) -> Result<(), ConfigError> {
        check_vector("centre", body.centre, WORLD_REACH + BODY_REACH * 2)?;
        check_vector("velocity", body.velocity, self.settings.top_speed() + Fixed::ONE)?;
        check_range("spin", body.spin, -FASTEST_SPIN..=FASTEST_SPIN)?;
        let is_dynamic = design.plan.kind == BodyKind::Dynamic;
        require(is_dynamic || body.rest == 0, "rest", "only a dynamic body has any")?;
        require(
            design.plan.kind != BodyKind::Static || body.is_still(),
            "velocity",
            "a static body has none",
        )
    }

    fn check_contacts(&self, contacts: &[Contact]) -> Result<(), ConfigError> {
        require(contacts.is_sorted_by_key(Contact::pair), "contacts", "they are out of order")?;
        let is_sound = |contact: &Contact| {
            let [x, y] = contact.normal.map(|part| i64::from(part).abs());
            let has_bodies =
                self.is_dynamic(contact.body_b) && usize::from(contact.body_a) < self.bodies.len();
            let levers = [contact.points[0].lever, contact.points[1].lever, contact.tangent];
            let arms = levers.into_iter().flat_map(|lever| [lever.arm_a, lever.arm_b]);
            has_bodies
                && x.max(y) < LONGEST_NORMAL
                && arms.into_iter().all(|arm| i64::from(arm).abs() <= ONE)
        };
        require(contacts.iter().all(is_sound), "contacts", "one has no such body, normal or arm")
    }

    fn check_islands(&self) -> Result<(), ConfigError> {
        let mut members = BTreeSet::new();
        for (label, island) in self.islands.iter() {
            self.check_contacts(&island.contacts)?;
            let first = island.bodies.first().map(|index| usize::from(*index));
            require(first == Some(label), "islands", "one is not named for its first body")?;
            for &index in &island.bodies {
                let is_member = self.is_dynamic(index)
                    && usize::from(self.bodies[usize::from(index)].island) == label
                    && self.bodies[usize::from(index)].is_asleep();
                require(
                    is_member && members.insert(index),
                    "islands",
                    "one lists a body of another",
                )?;
            }
        }
        let sleepers = self.bodies.iter().filter(|body| body.is_asleep()).count();
        require(sleepers == members.len(), "islands", "a sleeping body is in none")
    }
}

/// Checks that each of the `count` indices either has an item or is in `free` exactly once.
fn check_table<T>(
    key: &str,
    count: usize,
    most: usize,
    table: &Table<T>,
    free: &[u16],
) -> Result<(), ConfigError> {
    check_range(key, count, 0..=most)?;
    let empty = (0..count).filter(|index| table.get(*index).is_none());
    let mut free: Vec<_> = free.iter().map(|index| usize::from(*index)).collect();
    free.sort_unstable();
    require(table.place_count() == count && empty.eq(free), key, "their lists do not agree")
}

fn require(condition: bool, key: &str, problem: &str) -> Result<(), ConfigError> {
    if condition { Ok(()) } else { Err(ConfigError::new(key, problem)) }
}
