//! Solves eight contacts at a time.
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

use bytemuck::{Pod, Zeroable};

use super::softness::Softness;
use crate::collide::Link;
use crate::contact::Contact;
use crate::math::ONE;
use crate::simd::{Eight, LANES, Lanes, Motions, Products, Quad, Simd, Slots};

/// This limit, with the limit on velocities, keeps every sum in a row from wrapping.
const MOST_IMPULSE: i32 = 1 << 29;
/// The limit on a velocity after warm starts from many contacts, in the solver's units.
pub const MOST_WARM_SPEED: i32 = 1 << 29;
/// The fraction bits of effective masses and couplings. A coupling can be up to 4.
const MASS_BITS: i32 = 28;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ContactBatch {
    slots: [Slots; 2],
    normal: [Eight; 2],
    share_a: Eight,
    /// Q28.
    friction: Eight,
    /// Each point's separation, at the start of the step and at the current poses.
    separations: [Eight; 2],
    present_separations: [Eight; 2],
    /// The two points, and then the friction.
    rows: [Row; 3],
    /// The couplings. Each is k times the effective mass of the affected row.
    first_on_second: Eight,
    points_on_friction: [Eight; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    arms: [Eight; 2],
    gains: [Eight; 2],
    mass: Eight,
    impulse: Eight,
}

/// The velocities or the motions of a batch's bodies.
struct Pair<S: Simd> {
    simd: S,
    a: Motions<S>,
    b: Motions<S>,
}

impl ContactBatch {
    /// An empty lane has a contact and a link that are all zero.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, contacts: [&Contact; LANES], links: [&Link; LANES]) {
        for (lane, link) in links.iter().enumerate() {
            self.slots[0][lane] = link.slots[0];
            self.slots[1][lane] = link.slots[1];
        }
        let [x, y, first, second] = simd.fields(|lane| links[lane].geometry());
        let [agility_a, agility_b, share_a, point_count] = simd.fields(|lane| links[lane].masses());
        self.normal = [x.store(), y.store()];
        self.separations = [first.store(), second.store()];
        self.present_separations = self.separations;
        self.share_a = share_a.store();
        let share_b = simd.splat(ONE as i32) - share_a;
        let turns = [(share_a * agility_a).round(30), (share_b * agility_b).round(30)];

        for point in 0..2 {
            let [_, arm_a, arm_b, impulse] =
                simd.fields(|lane| bytemuck::cast(contacts[lane].points[point]));
            let is_used = point_count - simd.splat(point as i32);
            self.rows[point] = Row::new(simd, [arm_a, arm_b], turns, impulse, is_used);
        }
        let [arm_a, arm_b, impulse, friction] = simd.fields(|lane| {
            let Contact { tangent, friction, .. } = contacts[lane];
            [tangent.arm_a, tangent.arm_b, tangent.impulse, i32::from(*friction) << 14]
        });
        self.rows[2] = Row::new(simd, [arm_a, arm_b], turns, impulse, point_count);
        self.friction = friction.store();

        let [first, second, friction] = &self.rows;
        self.first_on_second = second.coupling(simd, first, 1);
        self.points_on_friction =
            [friction.coupling(simd, first, 0), friction.coupling(simd, second, 0)];
    }

    /// Keeps a lane's impulses for the next step.
    #[inline]
    pub fn store(&self, lane: usize, contact: &mut Contact) {
        contact.points[0].lever.impulse = self.rows[0].impulse.0[lane];
        contact.points[1].lever.impulse = self.rows[1].impulse.0[lane];
        contact.tangent.impulse = self.rows[2].impulse.0[lane];
    }

    /// Applies the impulses that the last step ended with.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, velocities: &mut [Quad]) {
        let mut pair = self.gather(simd, velocities);
        let [first, second, friction] = &self.rows;
        let points = [simd.load(&first.impulse), simd.load(&second.impulse)];
        self.apply(&mut pair, points, Some(simd.load(&friction.impulse)));
        let most = simd.splat(MOST_WARM_SPEED);
        for body in [&mut pair.a, &mut pair.b] {
            *body = Motions {
                x: body.x.within(most),
                y: body.y.within(most),
                rim: body.rim.within(most),
            };
        }
        self.scatter(pair, velocities);
    }

    /// Lets each gap close and no more, and pushes overlaps out like a spring, at up to `top_push`.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        velocities: &mut [Quad],
        softness: Softness,
        top_push: i32,
    ) {
        let mut pair = self.gather(simd, velocities);
        let speeds = self.along_normal(&pair);
        let mut changes = [simd.splat(0); 2];
        for point in 0..2 {
            let separation = simd.load(&self.present_separations[point]);
            let spring =
                (simd.splat(softness.rate) * separation).round(30).max(simd.splat(-top_push));
            let bias = separation.if_positive(separation, spring);
            let firmness =
                separation.if_positive(simd.splat(ONE as i32), simd.splat(softness.firmness));
            let rigid = self.rigid_impulse(simd, point, speeds[point] + bias, changes[0]);
            let impulse = pushing_only(simd, (firmness * rigid).round(30));
            changes[point] = self.rows[point].set_impulse(simd, impulse);
        }
        self.apply(&mut pair, changes, None);
        self.scatter(pair, velocities);
    }

    /// After the bodies have moved: removes the velocity that `push` added, and applies friction.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, velocities: &mut [Quad], motions: &[Quad]) {
        let moved = self.along_normal(&self.gather(simd, motions));
        let mut pair = self.gather(simd, velocities);
        let speeds = self.along_normal(&pair);
        let zero = simd.splat(0);
        let (mut changes, mut load) = ([zero; 2], zero);
        for point in 0..2 {
            let separation = simd.load(&self.separations[point]) + moved[point];
            self.present_separations[point] = separation.store();
            let speed = speeds[point] + separation.max(zero);
            let impulse = pushing_only(simd, self.rigid_impulse(simd, point, speed, changes[0]));
            changes[point] = self.rows[point].set_impulse(simd, impulse);
            load = load + impulse;
        }

        let grip = (simd.load(&self.friction) * load.min(simd.splat(MOST_IMPULSE))).round(28);
        let sliding = self.along_tangent(&pair);
        let row = &mut self.rows[2];
        let excess = simd.load(&row.mass) * sliding
            + simd.load(&self.points_on_friction[0]) * changes[0]
            + simd.load(&self.points_on_friction[1]) * changes[1];
        let impulse = (simd.load(&row.impulse) - excess.round(MASS_BITS)).within(grip);
        let sideways = row.set_impulse(simd, impulse);
        self.apply(&mut pair, changes, Some(sideways));
        self.scatter(pair, velocities);
    }

    /// Applies restitution at the end of the step: each point separates at its `wanted` speed,
    /// unless that is 0. These impulses are not stored, as they must not warm-start the next step.
    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, velocities: &mut [Quad], wanted: &[Eight; 2]) {
        /// Several rounds are needed because the two points of a flat landing affect each other.
        const ROUNDS: usize = 6;
        let mut batch = *self;
        for row in &mut batch.rows {
            row.impulse = Eight::default();
        }
        let mut pair = self.gather(simd, velocities);
        let zero = simd.splat(0);
        for _ in 0..ROUNDS {
            let speeds = self.along_normal(&pair);
            let mut changes = [zero; 2];
            for point in 0..2 {
                let wanted = simd.load(&wanted[point]);
                let rigid = batch.rigid_impulse(simd, point, speeds[point] - wanted, changes[0]);
                let impulse = wanted.if_positive(pushing_only(simd, rigid), zero);
                changes[point] = batch.rows[point].set_impulse(simd, impulse);
            }
            self.apply(&mut pair, changes, None);
        }
        self.scatter(pair, velocities);
    }

    /// A point that bounces is not pushed out of its overlap as well, which would add energy.
    pub fn forget_overlap(&mut self, lane: usize, point: usize) {
        for separations in [&mut self.separations, &mut self.present_separations] {
            separations[point].0[lane] = separations[point].0[lane].max(0);
        }
    }

    /// The impulse that would bring a point's `speed` to zero. For the second point, it accounts
    /// for the change just made to the first.
    #[inline(always)]
    fn rigid_impulse<S: Simd>(
        &self,
        simd: S,
        point: usize,
        speed: Lanes<S>,
        first_change: Lanes<S>,
    ) -> Lanes<S> {
        let row = &self.rows[point];
        let mut excess = simd.load(&row.mass) * speed;
        if point == 1 {
            excess = excess + simd.load(&self.first_on_second) * first_change;
        }
        simd.load(&row.impulse) - excess.round(MASS_BITS)
    }

    /// The relative velocity or motion along the normal, at each point.
    #[inline(always)]
    fn along_normal<S: Simd>(&self, pair: &Pair<S>) -> [Lanes<S>; 2] {
        let Pair { simd, a, b } = pair;
        let straight =
            simd.load(&self.normal[0]) * (b.x - a.x) + simd.load(&self.normal[1]) * (b.y - a.y);
        [
            (straight + self.rows[0].turning(pair)).round(30),
            (straight + self.rows[1].turning(pair)).round(30),
        ]
    }

    #[inline(always)]
    fn along_tangent<S: Simd>(&self, pair: &Pair<S>) -> Lanes<S> {
        let Pair { simd, a, b } = pair;
        let straight =
            simd.load(&self.normal[0]) * (b.y - a.y) - simd.load(&self.normal[1]) * (b.x - a.x);
        (straight + self.rows[2].turning(pair)).round(30)
    }

    /// Applies the impulses at the two points, and the friction impulse, to both bodies.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        pair: &mut Pair<S>,
        points: [Lanes<S>; 2],
        friction: Option<Lanes<S>>,
    ) {
        let Pair { simd, a, b } = pair;
        let [first, second, tangent] = &self.rows;
        let (x, y) = (simd.load(&self.normal[0]), simd.load(&self.normal[1]));
        let apart = points[0] + points[1];
        let (mut push_x, mut push_y) = (x * apart, y * apart);
        let mut turn_a =
            simd.load(&first.gains[0]) * points[0] + simd.load(&second.gains[0]) * points[1];
        let mut turn_b =
            simd.load(&first.gains[1]) * points[0] + simd.load(&second.gains[1]) * points[1];
        if let Some(friction) = friction {
            push_x = push_x - y * friction;
            push_y = push_y + x * friction;
            turn_a = turn_a + simd.load(&tangent.gains[0]) * friction;
            turn_b = turn_b + simd.load(&tangent.gains[1]) * friction;
        }

        // A takes its share, and B the exact remainder.
        let (push_x, push_y) = (push_x.round(30), push_y.round(30));
        let share = simd.load(&self.share_a);
        let (of_a_x, of_a_y) = ((share * push_x).round(30), (share * push_y).round(30));
        *a = Motions { x: a.x - of_a_x, y: a.y - of_a_y, rim: a.rim - turn_a.round(27) };
        *b = Motions {
            x: b.x + push_x - of_a_x,
            y: b.y + push_y - of_a_y,
            rim: b.rim + turn_b.round(27),
        };
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, quads: &[Quad]) -> Pair<S> {
        Pair {
            simd,
            a: Motions::gather(simd, quads, &self.slots[0]),
            b: Motions::gather(simd, quads, &self.slots[1]),
        }
    }

    #[inline(always)]
    fn scatter<S: Simd>(&self, pair: Pair<S>, velocities: &mut [Quad]) {
        pair.a.scatter(velocities, &self.slots[0]);
        pair.b.scatter(velocities, &self.slots[1]);
    }
}

impl Row {
    /// `turns` are each body's s m R² / I. The row has no effect in a lane where `is_used` is not
    /// positive.
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        [arm_a, arm_b]: [Lanes<S>; 2],
        turns: [Lanes<S>; 2],
        impulse: Lanes<S>,
        is_used: Lanes<S>,
    ) -> Self {
        let (gain_a, gain_b) = ((turns[0] * arm_a).round(30), (turns[1] * arm_b).round(30));
        let k = simd.splat(1 << 26) + (gain_a * arm_a + gain_b * arm_b).round(31);
        Self {
            arms: [arm_a.store(), arm_b.store()],
            gains: [gain_a.store(), gain_b.store()],
            mass: is_used.if_positive(inverse(simd, k), simd.splat(0)).store(),
            impulse: impulse.store(),
        }
    }

    /// The coupling from `pushed` to this row. `cosine` is between the rows' directions: 1 or 0.
    #[inline(always)]
    fn coupling<S: Simd>(&self, simd: S, pushed: &Self, cosine: i32) -> Eight {
        let turning = simd.load(&pushed.gains[0]) * simd.load(&self.arms[0])
            + simd.load(&pushed.gains[1]) * simd.load(&self.arms[1]);
        let k = simd.splat(cosine << 26) + turning.round(31);
        (simd.load(&self.mass) * k).round(26).store()
    }

    /// What the two spins add to the row's velocity.
    #[inline(always)]
    fn turning<S: Simd>(&self, Pair { simd, a, b }: &Pair<S>) -> Products<S> {
        simd.load(&self.arms[1]) * b.rim - simd.load(&self.arms[0]) * a.rim
    }

    /// Returns the change in the impulse.
    #[inline(always)]
    fn set_impulse<S: Simd>(&mut self, simd: S, impulse: Lanes<S>) -> Lanes<S> {
        let change = impulse - simd.load(&self.impulse);
        self.impulse = impulse.store();
        change
    }
}

#[inline(always)]
fn pushing_only<S: Simd>(simd: S, impulse: Lanes<S>) -> Lanes<S> {
    impulse.max(simd.splat(0)).min(simd.splat(MOST_IMPULSE))
}

/// From k in Q26, between 1 and 16, to 1/k as an effective mass. Each of Newton's steps, x (2 - k x),
/// squares the error. The first guess is within a third, so three leave it under 0.02% too low.
#[inline(always)]
fn inverse<S: Simd>(simd: S, k: Lanes<S>) -> Lanes<S> {
    const TWO_THIRDS: i32 = (2 << MASS_BITS) / 3;
    let mut guess = simd.splat(TWO_THIRDS);
    for doublings in 1..=3 {
        let is_past = k - simd.splat(1 << (26 + doublings));
        guess = is_past.if_positive(simd.splat(TWO_THIRDS >> doublings), guess);
    }
    for _ in 0..3 {
        let shortfall = simd.splat(1 << MASS_BITS) - (k * guess).round(26);
        guess = guess + (guess * shortfall).round(MASS_BITS);
    }
    guess
}
