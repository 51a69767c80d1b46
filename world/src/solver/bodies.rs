//! The moving bodies, in the solver's formats.

use bitstep_core::{Fixed, Vec2};

use super::contacts::MOST_WARM_SPEED;
use crate::body::{BodyKind, Push};
use crate::broad_phase::BroadPhase;
use crate::collide::Link;
use crate::constants::{SUB_STEPS, WORLD_REACH};
use crate::contact::Contact;
use crate::island::RESTING_SPEED;
use crate::math::{ONE, angle_of, round};
use crate::settings::within;
use crate::simd::{Eight, Quad, Simd};
use crate::state::State;

/// Each list is indexed by slot and has an even length, because two bodies fill the eight lanes.
/// Slot 0 is stationary.
#[derive(Default)]
pub struct Bodies {
    pub velocities: Vec<Quad>,
    /// The displacements since the start of the step.
    pub motions: Vec<Quad>,
    /// The velocities as they would be if no contact or joint had acted in this sub-step.
    free_velocities: Vec<Quad>,
    accelerations: Vec<Quad>,
    /// The fractions of the velocity that remain after damping, in Q30.
    undamped: Vec<Quad>,
    top_speeds: Vec<Quad>,
}

impl Bodies {
    pub fn load(&mut self, state: &State, broad: &BroadPhase) {
        let count = (broad.movers.len() + 1).next_multiple_of(2);
        let Self { velocities, motions, free_velocities, accelerations, undamped, top_speeds } =
            self;
        for list in [&mut *velocities, motions, accelerations, undamped, top_speeds] {
            list.clear();
            list.resize(count, Quad::default());
        }
        let settings = &state.settings;
        let to_solver = settings.to_solver_speed();
        let top = to_solver(settings.top_speed());
        let gravity =
            [settings.gravity.x, settings.gravity.y].map(|it| settings.solver_acceleration(it));
        for (slot, &index) in (1..).zip(&broad.movers) {
            let (body, traits) =
                (&state.bodies[usize::from(index)], &broad.traits[usize::from(index)]);
            let top_rim = i64::from(traits.top_rim_speed);
            let rim = traits.rim_speed(body.spin).clamp(-top_rim, top_rim) as i32;
            velocities[slot] = [to_solver(body.velocity.x), to_solver(body.velocity.y), rim, 0];
            top_speeds[slot] = [top, top, traits.top_rim_speed, 0];
            undamped[slot] = [ONE as i32; 4];
            if traits.kind == Some(BodyKind::Dynamic) {
                let [x, y] = gravity
                    .map(|it| round(i64::from(it) * i64::from(traits.gravity_scale), 16) as i32);
                accelerations[slot] = [x, y, 0, 0];
                let [of_velocity, of_spin] = traits.undamped;
                undamped[slot] = [of_velocity, of_velocity, of_spin, 0];
            }
        }
        free_velocities.clone_from(velocities);
        for (&index, &Push { acceleration, spin_acceleration }) in &state.pushes {
            let slot = broad.proxies[usize::from(index)].slot;
            let traits = &broad.traits[usize::from(index)];
            let rim = traits.rim_speed(spin_acceleration / settings.sub_steps_per_second());
            if slot != 0 {
                let total = &mut accelerations[usize::from(slot)];
                total[0] += settings.solver_acceleration(acceleration.x);
                total[1] += settings.solver_acceleration(acceleration.y);
                total[2] = rim.clamp((-top).into(), top.into()) as i32;
            }
        }
    }

    /// How fast the bodies approach at a point of a contact, with one sub-step of gravity added. The
    /// integrator has added that much by the time of the impact, so a bounce from it keeps the energy.
    pub fn closing_speed(&self, contact: &Contact, link: &Link, point: usize) -> i64 {
        let lever = contact.points[point].lever;
        let along_normal = |slot: u16, arm: i32| -> i64 {
            let (velocity, acceleration) =
                (self.velocities[usize::from(slot)], self.accelerations[usize::from(slot)]);
            let factors = [link.normal[0], link.normal[1], arm].into_iter().enumerate();
            factors
                .map(|(part, factor)| {
                    i64::from(factor) * (i64::from(velocity[part]) + i64::from(acceleration[part]))
                })
                .sum()
        };
        let [a, b] = link.slots;
        round(along_normal(a, lever.arm_a) - along_normal(b, lever.arm_b), 30)
    }

    /// Damps and accelerates each body, and reapplies the velocity change that contacts and joints
    /// caused in the last sub-step. That warm-starts them without visiting any of them.
    #[inline(always)]
    pub fn begin_sub_step<S: Simd>(&mut self, simd: S) {
        let given = pairs(&self.accelerations).iter().zip(pairs(&self.undamped));
        let velocities =
            pairs_mut(&mut self.velocities).iter_mut().zip(pairs_mut(&mut self.free_velocities));
        for ((velocity, free), (acceleration, undamped)) in velocities.zip(given) {
            let before = simd.load(&Eight(*velocity));
            let warm_start = before - simd.load(&Eight(*free));
            let damped = (before * simd.load(&Eight(*undamped))).round(30);
            let accelerated = damped + simd.load(&Eight(*acceleration));
            *free = accelerated.store().0;
            *velocity = (accelerated + warm_start).within(simd.splat(MOST_WARM_SPEED)).store().0;
        }
    }

    /// Clamps each velocity to its limit, and integrates it into the motion.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) {
        let limits = pairs(&self.top_speeds).iter().zip(pairs_mut(&mut self.motions));
        let velocities =
            pairs_mut(&mut self.velocities).iter_mut().zip(pairs_mut(&mut self.free_velocities));
        for ((velocity, free), (top, motion)) in velocities.zip(limits) {
            let before = simd.load(&Eight(*velocity));
            let held = before.within(simd.load(&Eight(*top)));
            *free = (simd.load(&Eight(*free)) + held - before).store().0;
            *velocity = held.store().0;
            *motion = (simd.load(&Eight(*motion)) + held).store().0;
        }
    }

    /// Writes the step's outcome into the state, and updates each body's rest counter.
    pub fn store(&self, state: &mut State, broad: &BroadPhase) {
        let settings = state.settings;
        let resting = settings.solver_speed(RESTING_SPEED).unsigned_abs();
        let speed =
            |solver_speed: i32| Fixed::from_bits(i64::from(solver_speed) * settings.speed_unit());
        let length = |motion: i32| Fixed::from_bits(i64::from(motion) << 6);
        for (slot, &index) in (1..).zip(&broad.movers) {
            let (body, traits) =
                (&mut state.bodies[usize::from(index)], &broad.traits[usize::from(index)]);
            let top = self.top_speeds[slot];
            let [x, y, rim] =
                [0, 1, 2].map(|part| self.velocities[slot][part].clamp(-top[part], top[part]));
            let [moved_x, moved_y, turned, _] = self.motions[slot];
            body.centre =
                within(body.centre + Vec2::new(length(moved_x), length(moved_y)), WORLD_REACH);
            body.angle = body.angle + angle_of(traits.turn(turned));
            if traits.kind != Some(BodyKind::Dynamic) {
                continue;
            }
            body.velocity = Vec2::new(speed(x), speed(y));
            body.spin = traits.spin(rim);

            // Being pushed out of an overlap is motion too, though it leaves no velocity.
            let of_rim = |parts: [i32; 3]| {
                parts[0].unsigned_abs().max(parts[1].unsigned_abs()) + parts[2].unsigned_abs()
            };
            let pace = of_rim([x, y, rim])
                .max(of_rim([moved_x, moved_y, turned]) / (2 * SUB_STEPS as u32));
            body.rest = if pace < resting && settings.allows_sleep {
                body.rest.saturating_add(1)
            } else {
                0
            };
        }
    }
}

#[inline(always)]
fn pairs(quads: &[Quad]) -> &[[i32; 8]] {
    quads.as_flattened().as_chunks().0
}

#[inline(always)]
fn pairs_mut(quads: &mut [Quad]) -> &mut [[i32; 8]] {
    quads.as_flattened_mut().as_chunks_mut().0
}
