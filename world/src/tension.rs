//! Stabilises bodies that are under high joint tension.
//!
//! A pull P at an anchor r swings a body back into line, like a pendulum of frequency Ω, where Ω² =
//! P r / I. A joint's rows keep their arms for a whole step, so that swing would diverge as Ω
//! neared 2 radians per step. Such a body gets just enough extra inertia to limit Ω. This lets a
//! light chain carry a heavy weight.

use crate::broad_phase::BroadPhase;
use crate::collide::Link;
use crate::constants::SUB_STEPS;
use crate::joint::{JointKind, JointState};
use crate::math::{ONE, Point, round};
use crate::proxy::share_of_a;
use crate::state::State;

/// The maximum Ω², with Ω in radians per step. Under 1.5 a whipping chain begins to gain energy
/// from the changes of its inertia, and over 3 it begins to shake.
const MOST_SWING: i64 = 2;

#[derive(Default)]
pub struct Tension {
    /// By slot: the sum of s λ r / R over its joints, in the solver's units.
    pulls: Vec<i64>,
    /// By slot: m R² / I for this step, in Q27. It is empty in a world with no joints.
    pub agilities: Vec<i32>,
}

impl Tension {
    /// Computes the agilities from the last step's final impulses, and copies them to the contacts'
    /// `links`.
    pub fn find(&mut self, state: &State, broad: &BroadPhase, links: &mut [Link]) {
        self.agilities.clear();
        if state.joints.is_empty() {
            return;
        }
        self.add_up_pulls(state, broad);
        self.agilities.push(0);
        for (&body, &pull) in broad.movers.iter().zip(&self.pulls[1..]) {
            let traits = &broad.traits[usize::from(body)];
            // For a sub-step, Ω² = agility × pull / R. The shift is from Q22 over Q26 to Q27.
            let pull_in_a_step = (pull * i64::from(SUB_STEPS * SUB_STEPS)).max(1);
            let most = MOST_SWING * (traits.reach << 31) / pull_in_a_step;
            self.agilities.push(most.min(traits.agility.into()) as i32);
        }
        for link in links {
            link.agilities = link.slots.map(|slot| self.agilities[usize::from(slot)]);
        }
    }

    fn add_up_pulls(&mut self, state: &State, broad: &BroadPhase) {
        self.pulls.clear();
        self.pulls.resize(broad.movers.len() + 1, 0);
        for (index, plan) in state.joint_plans.iter() {
            let impulse = pull_of(plan.def.kind, &state.joints[index]);
            let [a, b] = plan.def.bodies.map(|id| id.index());
            let share_a = share_of_a(broad.traits[a].mass, broad.traits[b].mass);
            let mut add = |body: usize, share: i64, anchor| {
                let arm = broad.traits[body].long_arm(rough_length(Point::of(anchor)));
                self.pulls[usize::from(broad.proxies[body].slot)] +=
                    round(round(impulse * share, 30) * arm, 24);
            };
            add(a, share_a, plan.def.anchors[0]);
            add(b, ONE - share_a, plan.def.anchors[1]);
        }
    }
}

/// The size of a joint's impulse at its anchors.
#[inline]
fn pull_of(kind: JointKind, joint: &JointState) -> i64 {
    let impulse = match kind {
        JointKind::Distance => {
            joint.impulses.as_flattened().iter().map(|it| i64::from(*it).abs()).sum()
        }
        _ => {
            let [_, _, [first, second]] = joint.impulses;
            rough_length(Point::new(first.into(), second.into()))
        }
    };
    impulse.min(ONE)
}

/// An approximate length, up to 12% too long.
#[inline]
fn rough_length(vector: Point) -> i64 {
    let (x, y) = (vector.x.abs(), vector.y.abs());
    x.max(y) + x.min(y) / 2
}
