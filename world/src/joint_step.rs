//! The joints that have an awake body: from the state to the solver, and back.

use crate::broad_phase::BroadPhase;
use crate::collide::{Link, Slots};
use crate::joint_rows::{Motoring, RowPair, Rows};
use crate::math::angle_of;
use crate::proxy::Role;
use crate::settings::Solver;
use crate::simd::Quad;
use crate::solver::softness::Softness;
use crate::solver::{Pin, Pins};
use crate::state::State;
use crate::tension::Tension;

#[derive(Default)]
pub struct JointStep {
    pub tension: Tension,
    pub rows: Vec<RowPair>,
    pub row_slots: Vec<Slots>,
    pub pins: Pins,
    /// The joints that need rows.
    with_rows: Vec<(u16, Slots)>,
}

impl JointStep {
    /// Counts each joint's turns, and finds its pin and its rows. `links` and `contact_slots` are
    /// the contacts', whose agilities change with the tension.
    pub fn find(
        &mut self,
        state: &mut State,
        broad: &BroadPhase,
        velocities: &[Quad],
        (links, contact_slots): (&mut [Link], &[Slots]),
    ) {
        self.rows.clear();
        self.row_slots.clear();
        self.pins.pins.clear();
        self.pins.slots.clear();
        self.with_rows.clear();
        if state.joints.is_empty() {
            return;
        }
        self.tension.begin(broad);
        for (joint, (kept, traits)) in
            (0..=u16::MAX).zip(state.joints.iter_mut().zip(&broad.joints.traits))
        {
            let Some(traits) = traits else { continue };
            let proxies = traits.bodies.map(|body| broad.proxy(body));
            let dynamic = proxies.map(|it| if it.role == Role::Awake { it.slot } else { 0 });
            if dynamic == [0; 2] {
                continue;
            }
            let slots = Slots { moving: proxies.map(|it| it.slot), dynamic };
            let angle = proxies[1].angle().wrapping_sub(proxies[0].angle());
            kept.turn_to(angle_of(angle.wrapping_sub(traits.rest_angle)));
            self.tension.add(traits, kept, slots);
            if traits.is_pin {
                self.pins.pins.push(Pin { joint, impulse: kept.impulses[2], load: [0; 2] });
                self.pins.slots.push(slots);
            }
            if traits.has_rows {
                self.with_rows.push((joint, slots));
            }
        }
        self.tension.finish(broad, links, contact_slots);
        self.find_rows(state, broad, velocities);
    }

    fn find_rows(&mut self, state: &mut State, broad: &BroadPhase, velocities: &[Quad]) {
        let stiff = Softness::of_joint();
        for &(joint, slots) in &self.with_rows {
            let Some(rows) = Rows::of(joint, state, broad, velocities, &self.tension.agilities)
            else {
                continue;
            };
            let motoring = rows.add_to(&mut self.rows, stiff);
            self.row_slots.resize(self.rows.len(), slots);
            if motoring == Motoring::Running && state.solver() != Solver::V1 {
                for slot in slots.dynamic.into_iter().filter(|slot| *slot != 0) {
                    state.bodies[usize::from(broad.movers[usize::from(slot) - 1])].rest = 0;
                }
            }
        }
    }

    /// Puts the solved impulses back into the state.
    pub fn keep(&self, state: &mut State) {
        for pair in &self.rows {
            let (joint, number) = pair.place();
            state.joints[joint].impulses[number] = pair.in_contact_units(|row| row.impulse);
        }
        for pin in &self.pins.pins {
            state.joints[usize::from(pin.joint)].impulses[2] = pin.impulse;
        }
        let Some(additions) = state.additions_mut() else { return };
        for pair in &self.rows {
            let (joint, number) = pair.place();
            additions.joint_loads[joint][number] = pair.in_contact_units(|row| row.load);
        }
        for pin in &self.pins.pins {
            additions.joint_loads[usize::from(pin.joint)][2] = pin.load;
        }
    }
}
