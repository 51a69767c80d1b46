//! The solver: a soft step with four sub-steps and warm starts.

mod bodies;
mod colouring;
mod contacts;
mod ends;
mod joints;
mod pins;
pub mod softness;

use std::any::Any;

use bitstep_core::Fixed;

pub use self::bodies::Bodies;
use self::colouring::Colouring;
pub use self::contacts::Contacts;
use self::contacts::{Bounce, ContactBatch, Work};
use self::joints::JointBatch;
use self::pins::PinBatch;
pub use self::pins::{Pin, Pins};
use self::softness::Softness;
use crate::broad_phase::BroadPhase;
use crate::constants::{SUB_STEPS, TOP_PUSH};
use crate::joint_step::JointStep;
use crate::settings::{Settings, Solver};
use crate::simd::{Quad, Simd, with_simd};

/// The slowest impact that bounces, in m/s.
const SLOWEST_BOUNCE: Fixed = Fixed::ONE;

const SETTLING_ROUNDS: usize = 3;
/// So many batches of one colour go through each stage of a pass together. One batch's long chain
/// of multiplications would leave most of the processor idle.
const TOGETHER: usize = 6;

#[derive(Default)]
pub struct SubSteps {
    pub bodies: Bodies,
    /// The [`Batches`] of the instruction set in use.
    batches: Option<Box<dyn Any + Send>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Applies the impulses that the last step ended with.
    WarmStart,
    /// Corrects position errors.
    Push,
    /// After the bodies have moved, removes the velocity that the correction added.
    Relax,
}

/// What a step solves.
pub struct Problem<'a> {
    pub solver: Solver,
    pub settings: Settings,
    pub broad: &'a BroadPhase,
    pub contacts: Contacts<'a>,
    pub joints: &'a mut JointStep,
}

impl Problem<'_> {
    fn slot_count(&self) -> usize {
        self.broad.movers.len() + 1
    }
}

struct Batches<S: Simd> {
    contacts: Vec<ContactBatch<S>>,
    work: Vec<Work<S>>,
    /// Each with the index of its batch.
    bounces: Vec<(usize, Bounce<S>)>,
    rows: Vec<JointBatch<S>>,
    pins: Vec<PinBatch<S>>,
    contact_colouring: Colouring,
    row_colouring: Colouring,
    pin_colouring: Colouring,
    /// Of contacts between dynamic bodies, of those with an immovable one, and of pins.
    softness: [Softness; 3],
}

impl SubSteps {
    /// Solves the step for the bodies that have been loaded, and keeps the impulses for the next.
    pub fn solve(&mut self, mut problem: Problem) {
        with_simd!(problem.broad.instructions, |simd| self.solve_with(simd, &mut problem));
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S, problem: &mut Problem) {
        self.batches.take_if(|batches| !batches.is::<Batches<S>>());
        let batches = self.batches.get_or_insert_with(|| Box::new(Batches::new(simd)));
        let batches: &mut Batches<S> =
            batches.downcast_mut().expect("any other type has been taken");
        simd.enter(
            #[inline(always)]
            || batches.load_contacts(simd, &self.bodies, problem),
        );
        simd.enter(
            #[inline(always)]
            || batches.load_joints(simd, &self.bodies, problem),
        );
        let top_push = problem.settings.solver_speed(TOP_PUSH);
        for sub_step in 1..=SUB_STEPS {
            batches.sub_step(simd, &mut self.bodies, sub_step, top_push, problem.solver);
        }
        batches.bounce(simd, &mut self.bodies, problem.solver);
        batches.store(problem);
        self.bodies.finish(simd);
    }
}

impl<S: Simd> Batches<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self {
            contacts: Vec::new(),
            work: vec![Work::blank(simd); TOGETHER],
            bounces: Vec::new(),
            rows: Vec::new(),
            pins: Vec::new(),
            contact_colouring: Colouring::default(),
            row_colouring: Colouring::default(),
            pin_colouring: Colouring::default(),
            softness: [Softness::of_contact(1), Softness::of_contact(2), Softness::of_joint()],
        }
    }

    #[inline(always)]
    fn load_contacts(&mut self, simd: S, bodies: &Bodies, problem: &Problem) {
        let colouring = &mut self.contact_colouring;
        colouring.colour_contacts(problem.contacts.slots, problem.slot_count(), S::LANES);
        self.contacts.resize(colouring.places.len() / S::LANES, ContactBatch::blank(simd));
        self.bounces.clear();
        let slowest = problem.settings.solver_speed(SLOWEST_BOUNCE);
        for (group, places) in colouring.places.chunks(TOGETHER * S::LANES).enumerate() {
            let first = group * TOGETHER;
            let batches = &mut self.contacts[first..][..places.len() / S::LANES];
            for (batch, indices) in batches.iter_mut().zip(places.chunks_exact(S::LANES)) {
                batch.load(simd, &problem.contacts, indices);
            }
            for (number, batch) in (first..).zip(batches) {
                batch.find_masses();
                if let Some(bounce) = batch.find_bounce(bodies, slowest) {
                    self.bounces.push((number, bounce));
                }
            }
        }
    }

    #[inline(always)]
    fn load_joints(&mut self, simd: S, bodies: &Bodies, problem: &Problem) {
        let JointStep { rows, row_slots, pins, tension, .. } = &*problem.joints;
        let velocities = &bodies.velocities;
        self.row_colouring.colour_joints(row_slots, problem.slot_count(), S::LANES);
        self.rows.clear();
        for indices in self.row_colouring.places.chunks_exact(S::LANES) {
            self.rows.push(JointBatch::of(simd, rows, row_slots, indices));
        }
        self.pin_colouring.colour_joints(&pins.slots, problem.slot_count(), S::LANES);
        self.pins.clear();
        for indices in self.pin_colouring.places.chunks_exact(S::LANES) {
            self.pins.push(PinBatch::of(
                simd,
                pins,
                indices,
                problem.broad,
                velocities,
                &tension.agilities,
            ));
        }
    }

    /// What is solved later takes priority.
    #[inline(always)]
    fn sub_step(
        &mut self,
        simd: S,
        bodies: &mut Bodies,
        sub_step: i32,
        top_push: i32,
        solver: Solver,
    ) {
        bodies.begin_sub_step(simd);
        if sub_step == 1 {
            for batch in &self.rows {
                batch.warm_start(simd, &mut bodies.velocities);
            }
            for batch in &self.pins {
                batch.warm_start(simd, &mut bodies.velocities);
            }
            self.solve_contacts(&mut bodies.velocities, Pass::WarmStart, top_push);
        }
        self.solve_joints(simd, bodies, Pass::Push, sub_step);
        self.settle(simd, &mut bodies.velocities, solver);
        self.solve_contacts(&mut bodies.velocities, Pass::Push, top_push);
        bodies.advance(simd);

        self.solve_joints(simd, bodies, Pass::Relax, sub_step);
        let motions = &bodies.motions[..];
        for batch in &mut self.contacts {
            batch.follow(motions);
        }
        self.settle(simd, &mut bodies.velocities, solver);
        self.solve_contacts(&mut bodies.velocities, Pass::Relax, top_push);
    }

    /// A body that bounces flies off with any error that the solver has left it, so it gets more passes.
    #[inline(always)]
    fn settle(&mut self, simd: S, velocities: &mut [Quad], solver: Solver) {
        if solver != Solver::V1 && !self.bounces.is_empty() {
            simd.enter(
                #[inline(always)]
                || {
                    for (number, bounce) in
                        self.bounces.iter().cycle().take(SETTLING_ROUNDS * self.bounces.len())
                    {
                        self.contacts[*number].settle(velocities, bounce, &mut self.work[0]);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn solve_contacts(&mut self, velocities: &mut [Quad], pass: Pass, top_push: i32) {
        for colour in &self.contact_colouring.runs {
            for batches in self.contacts[colour.clone()].chunks_mut(TOGETHER) {
                for (batch, work) in batches.iter().zip(&mut self.work) {
                    batch.begin(velocities, pass, work);
                }
                for (batch, work) in batches.iter_mut().zip(&mut self.work) {
                    match pass {
                        Pass::WarmStart => batch.warm_start(work),
                        Pass::Push => batch.push(
                            work,
                            self.softness[usize::from(batch.is_anchored)],
                            top_push,
                        ),
                        Pass::Relax => batch.relax(work),
                    }
                }
                for (batch, work) in batches.iter().zip(&self.work) {
                    batch.finish(velocities, pass, work);
                }
            }
        }
    }

    #[inline(always)]
    fn solve_joints(&mut self, simd: S, bodies: &mut Bodies, pass: Pass, sub_step: i32) {
        let velocities = &mut bodies.velocities[..];
        let motions = &mut bodies.motions[..velocities.len()];
        for batch in &mut self.rows {
            batch.solve(simd, velocities, motions, pass, sub_step);
        }
        for batch in &mut self.pins {
            batch.solve(simd, [velocities, motions], pass, sub_step, self.softness[2]);
        }
    }

    /// The points of a flat landing affect each other, so it takes several rounds. They may belong to
    /// several contacts, which `Solver::V1` visits only once.
    #[inline(always)]
    fn bounce(&mut self, simd: S, bodies: &mut Bodies, solver: Solver) {
        let (visits, rounds) = if solver == Solver::V1 { (1, 6) } else { (12, 1) };
        for _ in 0..visits {
            for (number, bounce) in &mut self.bounces {
                self.contacts[*number].bounce(simd, &mut bodies.velocities, bounce, rounds);
            }
        }
    }

    #[inline(always)]
    fn store(&self, problem: &mut Problem) {
        for (batch, indices) in
            self.contacts.iter().zip(self.contact_colouring.places.chunks_exact(S::LANES))
        {
            batch.store(&mut problem.contacts, indices);
        }
        for (batch, indices) in
            self.rows.iter().zip(self.row_colouring.places.chunks_exact(S::LANES))
        {
            batch.store(&mut problem.joints.rows, indices);
        }
        for (batch, indices) in
            self.pins.iter().zip(self.pin_colouring.places.chunks_exact(S::LANES))
        {
            batch.store(&mut problem.joints.pins.pins, indices);
        }
    }
}
