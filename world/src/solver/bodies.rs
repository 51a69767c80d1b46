//! The moving bodies, in the solver's formats.

use bitstep_core::{Fixed, Vec2};

use super::contacts::MOST_WARM_SPEED;
use crate::body::{BodyKind, Push};
use crate::broad_phase::BroadPhase;
use crate::collide::Slots;
use crate::constants::WORLD_REACH;
use crate::contact::Lever;
use crate::island::RESTING_SPEED;
use crate::math::{ONE, Point, angle_of, round};
use crate::settings::within;
use crate::simd::{MOST_LANES, Quad, Simd};
use crate::state::State;

/// Each list is indexed by slot, and padded to fill the lanes. Slot 0 is stationary.
#[derive(Default)]
pub struct Bodies {
    pub velocities: Vec<Quad>,
    /// The displacements since the start of the step.
    pub motions: Vec<Quad>,
    /// The velocities as they would be if no contact or joint had acted in this sub-step.
    free_velocities: Vec<Quad>,
    pub accelerations: Vec<Quad>,
    /// The fractions of the velocity that remain after damping, in Q30.
    undamped: Vec<Quad>,
    top_speeds: Vec<Quad>,
    /// The lineup and the gravity that the last three lists hold for.
    constants_of: Option<(u64, Vec2)>,
}

impl Bodies {
    pub fn load(&mut self, state: &State, broad: &BroadPhase) {
        let count = (broad.movers.len() + 1).next_multiple_of(MOST_LANES);
        let settings = &state.settings;
        let key = (broad.lineup, settings.gravity);
        if self.constants_of.replace(key) != Some(key) {
            self.load_constants(state, broad, count);
        }
        for list in [&mut self.velocities, &mut self.motions] {
            list.clear();
            list.resize(count, Quad::default());
        }
        let to_solver = settings.to_solver_speed();
        for (velocity, &index) in self.velocities[1..].iter_mut().zip(&broad.movers) {
            let (body, traits) = (&state.bodies[usize::from(index)], broad.traits_of(index));
            let top_rim = i64::from(traits.top_rim_speed);
            let rim = traits.rim_speed(body.spin).min(top_rim).max(-top_rim) as i32;
            *velocity = [to_solver(body.velocity.x), to_solver(body.velocity.y), rim, 0];
        }
        self.free_velocities.clone_from(&self.velocities);
        for (&index, &Push { acceleration, spin_acceleration }) in &state.pushes {
            let slot = usize::from(broad.proxy(index).slot);
            let rim = broad
                .traits_of(index)
                .rim_speed(spin_acceleration / settings.sub_steps_per_second());
            if slot != 0 {
                let (total, top) = (&mut self.accelerations[slot], self.top_speeds[slot][0]);
                total[0] += settings.solver_acceleration(acceleration.x);
                total[1] += settings.solver_acceleration(acceleration.y);
                total[2] = rim.clamp((-top).into(), top.into()) as i32;
                self.constants_of = None;
            }
        }
    }

    fn load_constants(&mut self, state: &State, broad: &BroadPhase, count: usize) {
        for list in [&mut self.accelerations, &mut self.undamped, &mut self.top_speeds] {
            list.clear();
            list.resize(count, Quad::default());
        }
        let settings = &state.settings;
        let top = settings.solver_speed(settings.top_speed());
        let gravity =
            [settings.gravity.x, settings.gravity.y].map(|it| settings.solver_acceleration(it));
        for (slot, &index) in (1..).zip(&broad.movers) {
            let traits = broad.traits_of(index);
            self.top_speeds[slot] = [top, top, traits.top_rim_speed, 0];
            self.undamped[slot] = [ONE as i32; 4];
            if traits.kind == Some(BodyKind::Dynamic) {
                let [x, y] = gravity
                    .map(|it| round(i64::from(it) * i64::from(traits.gravity_scale), 16) as i32);
                self.accelerations[slot] = [x, y, 0, 0];
                let [of_velocity, of_spin] = traits.undamped;
                self.undamped[slot] = [of_velocity, of_velocity, of_spin, 0];
            }
        }
    }

    /// A body's velocity and rim speed after a number of sub-steps in free flight.
    #[inline]
    pub fn velocity_after(&self, slot: u16, sub_steps: i64) -> (Point, i64) {
        let [velocity, gain] =
            [&self.velocities, &self.accelerations].map(|it| it[usize::from(slot)]);
        let part = |part: usize| i64::from(velocity[part]) + sub_steps * i64::from(gain[part]);
        (Point::new(part(0), part(1)), part(2))
    }

    /// How fast the bodies approach at a point of a contact, with one sub-step of gravity added. The
    /// integrator has added that much by the time of the impact, so a bounce from it keeps the energy.
    #[inline]
    pub fn closing_speed(&self, slots: Slots, normal: Point, lever: Lever) -> i64 {
        let [(a, rim_a), (b, rim_b)] = slots.moving.map(|slot| self.velocity_after(slot, 1));
        let turning = i64::from(lever.arm_a) * rim_a - i64::from(lever.arm_b) * rim_b;
        round((a - b).dot(normal) + turning, 30)
    }

    /// Damps and accelerates each body, and reapplies the velocity change that contacts and joints
    /// caused in the last sub-step. That warm-starts them without visiting any of them.
    #[inline(always)]
    pub fn begin_sub_step<S: Simd>(&mut self, simd: S) {
        let given = chunks::<S>(&self.accelerations).zip(chunks::<S>(&self.undamped));
        let velocities =
            chunks_mut::<S>(&mut self.velocities).zip(chunks_mut::<S>(&mut self.free_velocities));
        for ((velocity, free), (acceleration, undamped)) in velocities.zip(given) {
            let before = simd.load(velocity);
            let warm_start = before - simd.load(free);
            let accelerated = (before * simd.load(undamped)).round(30) + simd.load(acceleration);
            accelerated.store(free);
            (accelerated + warm_start).within(MOST_WARM_SPEED).store(velocity);
        }
    }

    /// Clamps each velocity to its limit, and integrates it into the motion.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) {
        let limits = chunks::<S>(&self.top_speeds).zip(chunks_mut::<S>(&mut self.motions));
        let velocities =
            chunks_mut::<S>(&mut self.velocities).zip(chunks_mut::<S>(&mut self.free_velocities));
        for ((velocity, free), (top, motion)) in velocities.zip(limits) {
            let before = simd.load(velocity);
            let held = before.within(simd.load(top));
            (simd.load(free) + held - before).store(free);
            held.store(velocity);
            (simd.load(motion) + held).store(motion);
        }
    }

    /// Clamps each velocity to its limit, and puts the speed of the body's fastest point in its
    /// spare field. Being pushed out of an overlap is motion too, though it leaves no velocity.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S) {
        let given = self.top_speeds.chunks_exact(S::LANES).zip(self.motions.chunks_exact(S::LANES));
        for (velocities, (tops, motions)) in self.velocities.chunks_exact_mut(S::LANES).zip(given) {
            let [top, _, top_rim, _] = simd.gather(|lane| tops[lane]);
            let [x, y, rim, _] = simd.gather(|lane| velocities[lane]);
            let [x, y, rim] = [x.within(top), y.within(top), rim.within(top_rim)];
            let [moved_x, moved_y, turned, _] = simd.gather(|lane| motions[lane]);
            let half_of_mean = (moved_x.abs().max(moved_y.abs()) + turned.abs()) >> 3;
            let pace = (x.abs().max(y.abs()) + rim.abs()).max(half_of_mean);
            simd.scatter([x, y, rim, pace], |lane, quad| velocities[lane] = quad);
        }
    }

    /// Writes the step's outcome into the state, and updates each body's rest counter. Sets `fast`
    /// to the bodies that may have moved by half their inner radius, and the bullets.
    pub fn store(&self, state: &mut State, broad: &BroadPhase, fast: &mut Vec<u16>) {
        let settings = state.settings;
        let resting = if settings.allows_sleep { settings.solver_speed(RESTING_SPEED) } else { 0 };
        let speed =
            |solver_speed: i32| Fixed::from_bits(i64::from(solver_speed) * settings.speed_unit());
        let length = |motion: i32| Fixed::from_bits(i64::from(motion) << 6);
        fast.clear();
        let solved = self.velocities.iter().zip(&self.motions).skip(1);
        for (&index, (&[x, y, rim, pace], motion)) in broad.movers.iter().zip(solved) {
            let (body, traits) = (&mut state.bodies[usize::from(index)], broad.traits_of(index));
            let [moved_x, moved_y, turned, _] = *motion;
            let centre =
                within(body.centre + Vec2::new(length(moved_x), length(moved_y)), WORLD_REACH);
            let stride = centre - std::mem::replace(&mut body.centre, centre);
            body.angle = body.angle + angle_of(traits.turn(turned));
            let arc = length(if traits.is_round { 0 } else { turned });
            let travel = stride.x.to_bits().abs() + stride.y.to_bits().abs() + arc.to_bits().abs();
            // The 16 units cover all rounding.
            if (travel >> 10) + 16 > traits.inner_radius / 2 || traits.is_bullet {
                fast.push(index);
            }
            if traits.kind != Some(BodyKind::Dynamic) {
                continue;
            }
            body.velocity = Vec2::new(speed(x), speed(y));
            body.spin = traits.spin(rim);
            body.rest = if pace < resting { body.rest.saturating_add(1) } else { 0 };
        }
    }
}

#[inline(always)]
fn chunks<S: Simd>(quads: &[Quad]) -> std::slice::ChunksExact<'_, i32> {
    quads.as_flattened().chunks_exact(S::LANES)
}

#[inline(always)]
fn chunks_mut<S: Simd>(quads: &mut [Quad]) -> std::slice::ChunksExactMut<'_, i32> {
    quads.as_flattened_mut().chunks_exact_mut(S::LANES)
}
