//! Solves a contact in each lane.
//!
//! Masses and sizes are normalised away. An impulse P is measured by the change of relative
//! velocity that it causes, λ = P (1/m_A + 1/m_B), and a spin by the speed of the rim, w = ω R. For
//! a row with the direction n, each body has
//!
//! ```text
//! arm   a = (r × n) / R           Q30, within ±1
//! share s = m_other / (m_A + m_B)  Q30
//! gain  g = s (m R² / I) a         Q27
//! ```
//!
//! The row's velocity is v = n · (v_B - v_A) + a_B w_B - a_A w_A. An impulse adds λ to the first term,
//! g_B λ to w_B and -g_A λ to w_A, and so (1 + g_A a_A + g_B a_B) λ to v. The inverse of that factor is
//! the row's effective mass.
//!
//! The impulse also adds k λ to the velocity of each other row of the contact, where k is the dot
//! product of the two directions plus g_A a_A + g_B a_B, using one row's gains and the other's
//! arms. With these couplings, all three rows are solved in turn before either body is updated,
//! which halves the dependency chain of multiplications.

use super::Pass;
use super::bodies::Bodies;
use super::ends::{Ends, Motion, in_lanes};
use super::softness::Softness;
use crate::collide::{Link, Present, Slots};
use crate::contact::{Contact, ContactLoad, HAS_TWO_POINTS, halves};
use crate::math::ONE;
use crate::simd::{Lanes, Mask, Products, Quad, Simd, Vector};

/// This limit, with the limit on velocities, keeps every sum in a row from wrapping.
pub const MOST_IMPULSE: i32 = 1 << 29;
/// The limit on a velocity after warm starts from many contacts, in the solver's units.
pub const MOST_WARM_SPEED: i32 = 1 << 29;
/// The fraction bits of effective masses and couplings. A coupling can be up to 4.
const MASS_BITS: i32 = 28;

/// A step's contacts.
pub struct Contacts<'a> {
    pub contacts: &'a mut [Contact],
    pub links: &'a [Link],
    pub slots: &'a [Slots],
    /// One for each contact, or none.
    pub loads: &'a mut [ContactLoad],
}

#[derive(Clone, Copy)]
pub struct ContactBatch<S: Simd> {
    ends: Ends,
    /// Whether A is not dynamic. It is the same in all lanes.
    pub is_anchored: bool,
    normal: Vector<S>,
    share_a: Lanes<S>,
    /// Q28.
    friction: Lanes<S>,
    /// Each point's separation, at the start of the step and at the current poses.
    separations: [Lanes<S>; 2],
    present_separations: [Lanes<S>; 2],
    /// The two points, and then the friction.
    rows: [Row<S>; 3],
    /// The couplings. Each is k times the effective mass of the affected row.
    first_on_second: Lanes<S>,
    points_on_friction: [Lanes<S>; 2],
    /// As [`ContactLoad::impulse`], so far.
    load: Lanes<S>,
    /// As in [`Contact`].
    flags: Lanes<S>,
    restitution: Lanes<S>,
}

#[derive(Clone, Copy)]
struct Row<S: Simd> {
    arms: [Lanes<S>; 2],
    gains: [Lanes<S>; 2],
    mass: Lanes<S>,
    impulse: Lanes<S>,
}

/// What one stage of a pass hands to the next.
#[derive(Clone, Copy)]
pub struct Work<S: Simd> {
    pair: [Motion<S>; 2],
    /// Each row's velocity, and later the change in its impulse.
    rows: [Lanes<S>; 3],
}

impl<S: Simd> Work<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = simd.splat(0);
        Self { pair: [Motion { linear: Vector::new(zero, zero), rim: zero }; 2], rows: [zero; 3] }
    }
}

/// Restitution at the end of the step. Its impulses must not warm-start the next one.
pub struct Bounce<S: Simd> {
    /// The speed at which each point must separate, or 0.
    speeds: [Lanes<S>; 2],
    impulses: [Lanes<S>; 2],
}

impl<S: Simd> ContactBatch<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = simd.splat(0);
        Self {
            ends: Ends::default(),
            is_anchored: false,
            normal: Vector::new(zero, zero),
            share_a: zero,
            friction: zero,
            separations: [zero; 2],
            present_separations: [zero; 2],
            rows: [Row { arms: [zero; 2], gains: [zero; 2], mass: zero, impulse: zero }; 3],
            first_on_second: zero,
            points_on_friction: [zero; 2],
            load: zero,
            flags: zero,
            restitution: zero,
        }
    }

    /// Loads the contacts with these indices. An empty lane has no
    /// normal and no arms, and so no effect.
    #[inline(always)]
    pub fn load(&mut self, simd: S, all: &Contacts, indices: &[u32]) {
        let (no_contact, no_link) = (Contact::default(), Link::default());
        let contacts = in_lanes(all.contacts, indices, &no_contact);
        let links = in_lanes(all.links, indices, &no_link);
        self.ends = Ends::of(all.slots, indices);
        self.is_anchored = all.slots[indices[0] as usize].dynamic[0] == 0;
        let present = Present::of(simd, |lane| contacts[lane], |lane| links[lane]);
        self.normal = present.normal;
        self.separations = present.separations;
        self.present_separations = present.separations;
        self.load = simd.splat(0);

        let [.., share_a] = simd.gather(|lane| links[lane].quads()[0]);
        let [.., agility_a, agility_b] = simd.gather(|lane| links[lane].quads()[1]);
        self.share_a = share_a;
        let share_b = -share_a + ONE as i32;
        let turns = [(share_a * agility_a).round(30), (share_b * agility_b).round(30)];
        let [_, arm_a, arm_b, impulse] = simd.gather(|lane| contacts[lane].quads()[2]);
        self.rows[0].load([arm_a, arm_b], turns, impulse);
        let [_, arm_a, arm_b, impulse] = simd.gather(|lane| contacts[lane].quads()[3]);
        self.rows[1].load([arm_a, arm_b], turns, impulse);
        let [arm_a, arm_b, impulse, material] = simd.gather(|lane| contacts[lane].quads()[4]);
        self.rows[2].load([arm_a, arm_b], turns, impulse);
        let [_, _, shape_and_flags, _] = simd.gather(|lane| contacts[lane].quads()[0]);
        self.flags = halves(shape_and_flags)[1];
        let [friction, restitution] = halves(material);
        (self.friction, self.restitution) = (friction << 14, restitution);
    }

    /// The second stage of loading.
    #[inline(always)]
    pub fn find_masses(&mut self) {
        let [first, second, tangent] = &mut self.rows;
        [first.mass, second.mass, tangent.mass] =
            Lanes::inverses([first.k(), second.k(), tangent.k()], 26);
        second.mass = self.flags.has(HAS_TWO_POINTS.into()).select(second.mass, 0);
        self.first_on_second = second.coupling(first, 1);
        self.points_on_friction = [tangent.coupling(first, 0), tangent.coupling(second, 0)];
    }

    /// Keeps the impulses for the next step.
    #[inline(always)]
    pub fn store(&self, all: &mut Contacts, indices: &[u32]) {
        for (lane, &index) in indices.iter().enumerate() {
            let Some(contact) = all.contacts.get_mut(index as usize) else { break };
            contact.points[0].lever.impulse = self.rows[0].impulse.as_slice()[lane];
            contact.points[1].lever.impulse = self.rows[1].impulse.as_slice()[lane];
            contact.tangent.impulse = self.rows[2].impulse.as_slice()[lane];
            if let Some(load) = all.loads.get_mut(index as usize) {
                *load = ContactLoad { pair: contact.pair(), impulse: self.load.as_slice()[lane] };
            }
        }
    }

    /// The first stage of a pass.
    #[inline(always)]
    pub fn begin(&self, velocities: &[Quad], pass: Pass, work: &mut Work<S>) {
        work.pair = self.ends.gather(self.load.simd(), velocities);
        if pass != Pass::WarmStart {
            [work.rows[0], work.rows[1]] = self.along_normal(&work.pair);
        }
        if pass == Pass::Relax {
            let [a, b] = &work.pair;
            work.rows[2] = (self.normal.cross(b.linear - a.linear)
                + self.rows[2].turning(&work.pair))
            .round(30);
        }
    }

    /// Takes the impulses that the last step ended with.
    #[inline(always)]
    pub fn warm_start(&self, work: &mut Work<S>) {
        work.rows = [self.rows[0].impulse, self.rows[1].impulse, self.rows[2].impulse];
    }

    /// Lets each gap close and no more, and pushes overlaps out like a spring, at up to `top_push`.
    #[inline(always)]
    pub fn push(&mut self, work: &mut Work<S>, softness: Softness, top_push: i32) {
        for point in 0..2 {
            let separation = self.present_separations[point];
            let is_gap = separation.above(0);
            let spring = (separation * softness.rate).round(30).max(-top_push);
            let speed = work.rows[point] + is_gap.select(separation, spring);
            let rigid = self.rows[point].impulse - self.excess(point, speed, work.rows[0]);
            let impulse = is_gap.select(rigid, (rigid * softness.firmness).round(30));
            work.rows[point] = replace(&mut self.rows[point].impulse, pushing_only(impulse));
        }
    }

    /// Updates the separations after the bodies have moved.
    #[inline(always)]
    pub fn follow(&mut self, motions: &[Quad]) {
        let moved = self.along_normal(&self.ends.gather(self.load.simd(), motions));
        self.present_separations = [self.separations[0] + moved[0], self.separations[1] + moved[1]];
    }

    /// Removes the velocity that `push` added, and applies friction.
    #[inline(always)]
    pub fn relax(&mut self, work: &mut Work<S>) {
        self.relax_lanes(work, self.load.simd().splat(1).above(0));
        self.load = self.load + ((self.rows[0].impulse + self.rows[1].impulse) >> 2);
    }

    /// An extra pass to relax the lanes that bounce.
    #[inline(always)]
    pub fn settle(&mut self, velocities: &mut [Quad], bounce: &Bounce<S>, work: &mut Work<S>) {
        self.begin(velocities, Pass::Relax, work);
        self.relax_lanes(work, bounce.speeds[0].max(bounce.speeds[1]).above(0));
        self.finish(velocities, Pass::Relax, work);
    }

    #[inline(always)]
    fn relax_lanes(&mut self, work: &mut Work<S>, lanes: Mask<S>) {
        for point in 0..2 {
            let speed = work.rows[point] + self.present_separations[point].max(0);
            let impulse = self.rows[point].impulse - self.excess(point, speed, work.rows[0]);
            let impulse = lanes.select(pushing_only(impulse), self.rows[point].impulse);
            work.rows[point] = replace(&mut self.rows[point].impulse, impulse);
        }
        let load = self.rows[0].impulse + self.rows[1].impulse;
        let grip = (self.friction * load.min(MOST_IMPULSE)).round(28);
        let row = &mut self.rows[2];
        let excess = row.mass * work.rows[2]
            + self.points_on_friction[0] * work.rows[0]
            + self.points_on_friction[1] * work.rows[1];
        let impulse =
            lanes.select((row.impulse - excess.round(MASS_BITS)).within(grip), row.impulse);
        work.rows[2] = replace(&mut row.impulse, impulse);
    }

    /// The last stage of a pass.
    #[inline(always)]
    pub fn finish(&self, velocities: &mut [Quad], pass: Pass, work: &Work<S>) {
        let Work { mut pair, rows: [first, second, friction] } = *work;
        self.apply(&mut pair, [first, second], (pass != Pass::Push).then_some(friction));
        if pass == Pass::WarmStart {
            for body in &mut pair {
                body.linear = body.linear.within(MOST_WARM_SPEED);
                body.rim = body.rim.within(MOST_WARM_SPEED);
            }
        }
        self.ends.scatter(pair, velocities);
    }

    /// Finds the points that will meet in this step, faster than `slowest`, and have restitution.
    /// They are not pushed out of their overlaps as well, which would add energy.
    #[inline(always)]
    pub fn find_bounce(&mut self, bodies: &Bodies, slowest: i32) -> Option<Bounce<S>> {
        let (simd, restitution) = (self.load.simd(), self.restitution);
        if !restitution.above(0).any() {
            return None;
        }
        // As `Bodies::closing_speed`.
        let mut reversed = self.ends.gather(simd, &bodies.velocities);
        for (body, gain) in reversed.iter_mut().zip(self.ends.gather(simd, &bodies.accelerations)) {
            *body = Motion { linear: -(body.linear + gain.linear), rim: -(body.rim + gain.rim) };
        }
        let mut speeds = self.along_normal(&reversed);
        for (point, speed) in speeds.iter_mut().enumerate() {
            let separation = self.separations[point];
            let bounces = self.rows[point].mass.above(0)
                & restitution.above(0)
                & speed.above(slowest)
                & !(speed.min(1 << 28) << 2).below(separation);
            *speed = bounces.select((*speed * restitution).round(14), 0);
            self.separations[point] = bounces.select(separation.max(0), separation);
        }
        self.present_separations = self.separations;
        let bounce = Bounce { speeds, impulses: [simd.splat(0); 2] };
        speeds[0].max(speeds[1]).above(0).any().then_some(bounce)
    }

    #[inline(always)]
    pub fn bounce(
        &mut self,
        simd: S,
        velocities: &mut [Quad],
        bounce: &mut Bounce<S>,
        rounds: usize,
    ) {
        let mut pair = self.ends.gather(simd, velocities);
        for _ in 0..rounds {
            let speeds = self.along_normal(&pair);
            let mut changes = [simd.splat(0); 2];
            for point in 0..2 {
                let (wanted, impulse) = (bounce.speeds[point], &mut bounce.impulses[point]);
                let rigid = *impulse - self.excess(point, speeds[point] - wanted, changes[0]);
                changes[point] = replace(impulse, wanted.above(0).select(pushing_only(rigid), 0));
            }
            self.load = self.load + ((changes[0] + changes[1]) >> 2);
            self.apply(&mut pair, changes, None);
        }
        self.ends.scatter(pair, velocities);
    }

    /// The impulse that a point's `speed` amounts to. For the second point, it accounts for the
    /// change just made to the first.
    #[inline(always)]
    fn excess(&self, point: usize, speed: Lanes<S>, first_change: Lanes<S>) -> Lanes<S> {
        let mut excess = self.rows[point].mass * speed;
        if point == 1 {
            excess = excess + self.first_on_second * first_change;
        }
        excess.round(MASS_BITS)
    }

    /// The relative velocity or motion along the normal, at each point.
    #[inline(always)]
    fn along_normal(&self, pair: &[Motion<S>; 2]) -> [Lanes<S>; 2] {
        let straight = self.normal.dot(pair[1].linear - pair[0].linear);
        [
            (straight + self.rows[0].turning(pair)).round(30),
            (straight + self.rows[1].turning(pair)).round(30),
        ]
    }

    /// Applies the impulses at the two points, and the friction impulse, to both bodies.
    #[inline(always)]
    fn apply(
        &self,
        [a, b]: &mut [Motion<S>; 2],
        points: [Lanes<S>; 2],
        friction: Option<Lanes<S>>,
    ) {
        let [first, second, tangent] = &self.rows;
        let (Vector { x, y }, apart) = (self.normal, points[0] + points[1]);
        let (mut push_x, mut push_y) = (x * apart, y * apart);
        let mut turn_a = first.gains[0] * points[0] + second.gains[0] * points[1];
        let mut turn_b = first.gains[1] * points[0] + second.gains[1] * points[1];
        if let Some(friction) = friction {
            push_x = push_x - y * friction;
            push_y = push_y + x * friction;
            turn_a = turn_a + tangent.gains[0] * friction;
            turn_b = turn_b + tangent.gains[1] * friction;
        }
        // A takes its share, and B the exact remainder.
        let push = Vector::new(push_x.round(30), push_y.round(30));
        let of_a = push.scaled(self.share_a, 30);
        *a = Motion { linear: a.linear - of_a, rim: a.rim - turn_a.round(27) };
        *b = Motion { linear: b.linear + push - of_a, rim: b.rim + turn_b.round(27) };
    }
}

impl<S: Simd> Row<S> {
    /// `turns` are each body's s m R² / I.
    #[inline(always)]
    fn load(&mut self, arms: [Lanes<S>; 2], turns: [Lanes<S>; 2], impulse: Lanes<S>) {
        self.gains = [(turns[0] * arms[0]).round(30), (turns[1] * arms[1]).round(30)];
        (self.arms, self.impulse) = (arms, impulse);
    }

    /// The inverse of the effective mass, in Q26.
    #[inline(always)]
    fn k(&self) -> Lanes<S> {
        (self.gains[0] * self.arms[0] + self.gains[1] * self.arms[1]).round(31) + (1 << 26)
    }

    /// The coupling from `pushed` to this row. `cosine` is between the rows' directions: 1 or 0.
    #[inline(always)]
    fn coupling(&self, pushed: &Self, cosine: i32) -> Lanes<S> {
        let turning = pushed.gains[0] * self.arms[0] + pushed.gains[1] * self.arms[1];
        (self.mass * (turning.round(31) + (cosine << 26))).round(26)
    }

    /// What the two spins add to the row's velocity.
    #[inline(always)]
    fn turning(&self, [a, b]: &[Motion<S>; 2]) -> Products<S> {
        self.arms[1] * b.rim - self.arms[0] * a.rim
    }
}

/// Returns the change.
#[inline(always)]
fn replace<S: Simd>(impulse: &mut Lanes<S>, new: Lanes<S>) -> Lanes<S> {
    new - std::mem::replace(impulse, new)
}

#[inline(always)]
fn pushing_only<S: Simd>(impulse: Lanes<S>) -> Lanes<S> {
    impulse.max(0).min(MOST_IMPULSE)
}
