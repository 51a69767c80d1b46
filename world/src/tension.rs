//! Stabilises bodies that are under high joint tension.
//!
//! A pull P at an anchor r swings a body back into line, like a pendulum of frequency Ω, where Ω² =
//! P r / I. A joint's rows keep their arms for a whole step, so that swing would diverge as Ω
//! neared 2 radians per step. Such a body gets just enough extra inertia to limit Ω. This lets a
//! light chain carry a heavy weight.

use crate::broad_phase::BroadPhase;
use crate::collide::{Link, Slots};
use crate::constants::SUB_STEPS;
use crate::joint::{JointKind, JointState};
use crate::joint_cache::JointTraits;
use crate::math::{ONE, Point, round};

/// The maximum Ω², with Ω in radians per step. Under 1.5 a whipping chain begins to gain energy
/// from the changes of its inertia, and over 3 it begins to shake.
const MOST_SWING: i64 = 2;

#[derive(Default)]
pub struct Tension {
    /// By slot: the sum of s λ r / R over its joints, in the solver's units.
    pulls: Vec<i64>,
    /// By slot: m R² / I for this step, in Q27.
    pub agilities: Vec<i32>,
}

impl Tension {
    pub fn begin(&mut self, broad: &BroadPhase) {
        self.pulls.clear();
        self.pulls.resize(broad.movers.len() + 1, 0);
    }

    /// Adds the pull with which a joint ended the last step.
    #[inline]
    pub fn add(&mut self, traits: &JointTraits, joint: &JointState, slots: Slots) {
        let impulse = pull_of(traits.kind, joint);
        let shares = [traits.share_a.into(), ONE - i64::from(traits.share_a)];
        for ((slot, share), arm) in slots.moving.into_iter().zip(shares).zip(traits.arms) {
            self.pulls[usize::from(slot)] += round(round(impulse * share, 30) * i64::from(arm), 24);
        }
    }

    /// Computes the agilities, and copies them to the contacts' `links`.
    pub fn finish(&mut self, broad: &BroadPhase, links: &mut [Link], slots: &[Slots]) {
        self.agilities.clear();
        self.agilities.push(0);
        let mut is_any_reduced = false;
        self.agilities.extend(broad.movers.iter().zip(&self.pulls[1..]).map(|(&body, &pull)| {
            let traits = broad.traits_of(body);
            // For a sub-step, Ω² = agility × pull / R. The shift is from Q22 over Q26 to Q27.
            let pull_in_a_step = (pull * i64::from(SUB_STEPS * SUB_STEPS)).max(1);
            let most = MOST_SWING * (traits.reach << 31);
            if pull_in_a_step.saturating_mul(traits.agility.into()) <= most {
                return traits.agility;
            }
            is_any_reduced = true;
            (most / pull_in_a_step) as i32
        }));
        if is_any_reduced {
            for (link, slots) in links.iter_mut().zip(slots) {
                link.agilities = slots.moving.map(|slot| self.agilities[usize::from(slot)]);
            }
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
        _ => Point::of_parts(joint.impulses[2]).rough_length(),
    };
    impulse.min(ONE)
}
