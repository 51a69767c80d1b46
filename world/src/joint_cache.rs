//! Cached data derived from each joint and its two bodies. None of it is state.

use std::collections::BTreeMap;

use crate::constants::METRE;
use crate::contact::pair;
use crate::joint::{JointKind, JointPlan};
use crate::math::{Point, steps_of};
use crate::proxy::{Traits, share_of_a};
use crate::settings::Solver;
use crate::simd::Quad;
use crate::state::State;
use crate::table::Table;

/// A pin's anchors are within twice their bodies' reach, and within this.
const LONGEST_PIN_ARM: i64 = 100 * METRE;

#[derive(Default)]
pub struct JointCache {
    /// Indexed by joint.
    pub traits: Vec<Option<JointTraits>>,
    /// How many joints keep each pair of bodies from colliding. The lower index is first.
    joined_pairs: BTreeMap<u32, u32>,
    /// The table as of the last update, for detecting changes.
    table: Table<JointPlan>,
}

#[derive(Clone, Copy)]
pub struct JointTraits {
    /// For a pin: each anchor, and its body's inverse reach in two parts.
    pub anchors: [Quad; 2],
    /// Each anchor's rough distance from its body's centre, over the body's reach, in Q24.
    pub arms: [i32; 2],
    /// Q30.
    pub share_a: i32,
    pub rest_angle: i32,
    pub bodies: [u16; 2],
    pub kind: JointKind,
    /// Whether [`solver::pins`](crate::solver) holds the anchors together, in place of two rows.
    pub is_pin: bool,
    pub has_rows: bool,
}

impl JointCache {
    /// Updates the cache to match `state`. `redesigned` is sorted. Calls `rejoined` for each body
    /// that may now collide with others than before.
    pub fn follow(
        &mut self,
        state: &State,
        bodies: &[Traits],
        redesigned: &[u16],
        mut rejoined: impl FnMut(u16),
    ) {
        let traits_of = |plan: &JointPlan| JointTraits::of(plan, bodies, state.solver());
        self.traits.resize(self.traits.len().max(state.joints.len()), None);
        self.table.follow(&state.joint_plans, |index, before, now| {
            self.traits[index] = now.map(|plan| traits_of(plan));
            let [before, now] = [before, now].map(|plan| plan.and_then(|it| joined_pair(it)));
            if before == now {
                return;
            }
            for (key, change) in [(before, -1), (now, 1)] {
                let Some(key) = key else { continue };
                let count = self.joined_pairs.entry(key).or_default();
                *count = count.wrapping_add_signed(change);
                if *count == 0 {
                    self.joined_pairs.remove(&key);
                }
                rejoined(key as u16);
            }
        });
        if redesigned.is_empty() {
            return;
        }
        for (index, traits) in self.traits.iter_mut().enumerate() {
            let is_redesigned = |body: &u16| redesigned.binary_search(body).is_ok();
            if traits.as_ref().is_some_and(|it| it.bodies.iter().any(is_redesigned)) {
                *traits = self.table.get(index).map(|plan| traits_of(plan));
            }
        }
    }

    /// Whether a joint keeps the bodies from colliding.
    #[inline]
    pub fn are_joined(&self, a: u16, b: u16) -> bool {
        self.joined_pairs.contains_key(&pair(a.min(b), a.max(b)))
    }

    /// Each joint's bodies.
    pub fn bodies(&self) -> impl Iterator<Item = [u16; 2]> {
        self.traits.iter().flatten().map(|joint| joint.bodies)
    }
}

impl JointTraits {
    /// Fills an empty lane.
    pub const NONE: Self = Self {
        anchors: [[0; 4]; 2],
        arms: [0; 2],
        share_a: 0,
        rest_angle: 0,
        bodies: [0; 2],
        kind: JointKind::Hinge,
        is_pin: false,
        has_rows: false,
    };

    fn of(plan: &JointPlan, bodies: &[Traits], solver: Solver) -> Self {
        let def = &plan.def;
        let traits = def.bodies.map(|id| &bodies[id.index()]);
        let anchors = def.anchors.map(Point::of);
        let is_near = |side: usize| {
            let (arm, reach) = (anchors[side].length(), traits[side].reach);
            arm <= LONGEST_PIN_ARM && (reach == 0 || arm <= 2 * reach)
        };
        let is_pin = solver != Solver::V1
            && matches!(def.kind, JointKind::Hinge | JointKind::Weld)
            && is_near(0)
            && is_near(1);
        Self {
            anchors: [0, 1].map(|side| {
                let [high, low] = traits[side].inverse_reach_parts();
                [anchors[side].x as i32, anchors[side].y as i32, high, low]
            }),
            arms: [0, 1].map(|side| traits[side].long_arm(anchors[side].rough_length()) as i32),
            share_a: share_of_a(traits[0].mass, traits[1].mass) as i32,
            rest_angle: steps_of(plan.rest_angle),
            bodies: def.bodies.map(|id| id.index),
            kind: def.kind,
            is_pin,
            has_rows: !is_pin || def.kind == JointKind::Weld || def.has_freedom(),
        }
    }
}

fn joined_pair(plan: &JointPlan) -> Option<u32> {
    let [a, b] = plan.def.bodies.map(|id| id.index);
    (!plan.def.lets_bodies_collide).then_some(pair(a.min(b), a.max(b)))
}
