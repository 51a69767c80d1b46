//! Eight contacts at a time.
//!
//! No mass or size is left in here. An impulse P is counted by the change of relative velocity that
//! it makes, λ = P (1/m_A + 1/m_B), and a spin by the speed of the rim, w = ω R. For a row with the
//! direction n, each body has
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

use bytemuck::{Pod, Zeroable};

use super::softness::Softness;
use crate::math::ONE;
use crate::simd::{Eight, Lanes, Motions, Quad, Simd, Slots};

/// With the velocities' own limit, no sum in a row can then wrap.
const MOST_IMPULSE: i32 = 1 << 29;
/// Warm starts from many contacts are held to this, in the solver's units.
const MOST_WARM_SPEED: i32 = 1 << 29;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ContactBatch {
    pub slots: [Slots; 2],
    pub normal: [Eight; 2],
    pub share_a: Eight,
    /// Q28.
    pub friction: Eight,
    /// For each point: at the start of the step, and as the bodies now lie.
    pub separations: [Eight; 2],
    pub present_separations: [Eight; 2],
    /// The two points, and then the friction.
    pub rows: [Row; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    pub arms: [Eight; 2],
    gains: [Eight; 2],
    mass: Eight,
    pub impulse: Eight,
}

/// What a batch needs only until it has been prepared, or only for a bounce.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ContactExtras {
    pub agilities: [Eight; 2],
    /// How many points each lane has: 0 if it is empty.
    pub point_count: Eight,
    /// The speed at which each point must part; 0 for no bounce.
    pub bounces: [Eight; 2],
}

/// The bodies of a batch, while it is being solved.
struct Pair<S: Simd> {
    simd: S,
    a: Motions<S>,
    b: Motions<S>,
    normal: [Lanes<S>; 2],
}

impl ContactBatch {
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, extras: &ContactExtras) {
        let share_a = simd.load(&self.share_a);
        let share_b = simd.splat(ONE as i32) - share_a;
        let turn_a = (share_a * simd.load(&extras.agilities[0])).round(30);
        let turn_b = (share_b * simd.load(&extras.agilities[1])).round(30);
        for (row, points_needed) in self.rows.iter_mut().zip([1, 2, 1]) {
            let (arm_a, arm_b) = (simd.load(&row.arms[0]), simd.load(&row.arms[1]));
            let (gain_a, gain_b) = ((turn_a * arm_a).round(30), (turn_b * arm_b).round(30));
            let mass =
                inverse(simd, simd.splat(1 << 26) + (gain_a * arm_a + gain_b * arm_b).round(31));
            let is_used = simd.load(&extras.point_count) - simd.splat(points_needed - 1);
            row.gains = [gain_a.store(), gain_b.store()];
            row.mass = is_used.if_positive(mass, simd.splat(0)).store();
        }
        self.present_separations = self.separations;
    }

    /// Applies the impulses of the last sub-step.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, velocities: &mut [Quad]) {
        let mut pair = self.gather(simd, velocities);
        let [first, second, friction] = &self.rows;
        let impulses =
            [simd.load(&first.impulse), simd.load(&second.impulse), simd.load(&friction.impulse)];
        let mut turns = [simd.splat(0); 2];
        for (side, turn) in turns.iter_mut().enumerate() {
            let of_points = simd.load(&first.gains[side]) * impulses[0]
                + simd.load(&second.gains[side]) * impulses[1];
            *turn = (of_points + simd.load(&friction.gains[side]) * impulses[2]).round(27);
        }
        pair.a.rim = pair.a.rim - turns[0];
        pair.b.rim = pair.b.rim + turns[1];
        pair.push_apart(self, impulses[0] + impulses[1], impulses[2]);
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
        let zero = simd.splat(0);
        let start = pair.along_normal();
        let mut apart = start;
        for (row, separation) in self.rows.iter_mut().zip(&self.present_separations) {
            let (separation, mass) = (simd.load(separation), simd.load(&row.mass));
            let spring =
                (simd.splat(softness.rate) * separation).round(30).max(simd.splat(-top_push));
            let bias = separation.if_positive(separation, spring);
            let mass =
                separation.if_positive(mass, (mass * simd.splat(softness.firmness)).round(30));
            let decay = separation.if_positive(zero, simd.splat(ONE as i32 - softness.firmness));
            let before = simd.load(&row.impulse);
            let excess = (mass * (apart + bias + pair.turning(row)) + decay * before).round(30);
            apart = apart
                + pair.set_impulse(row, (before - excess).max(zero).min(simd.splat(MOST_IMPULSE)));
        }
        pair.push_apart(self, apart - start, zero);
        self.scatter(pair, velocities);
    }

    /// Once the bodies have moved: takes back the speed that pushing has left, and applies friction.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, velocities: &mut [Quad], motions: &[Quad]) {
        let moved = self.gather(simd, motions);
        let mut pair = self.gather(simd, velocities);
        let zero = simd.splat(0);
        let moved_apart = moved.along_normal();
        let start = pair.along_normal();
        let (mut apart, mut load) = (start, zero);
        for point in 0..2 {
            let row = &mut self.rows[point];
            let separation = simd.load(&self.separations[point]) + moved_apart + moved.turning(row);
            self.present_separations[point] = separation.store();
            let excess = (simd.load(&row.mass)
                * (apart + separation.max(zero) + pair.turning(row)))
            .round(30);
            let impulse =
                (simd.load(&row.impulse) - excess).max(zero).min(simd.splat(MOST_IMPULSE));
            apart = apart + pair.set_impulse(row, impulse);
            load = load + impulse;
        }

        let row = &mut self.rows[2];
        let grip = (simd.load(&self.friction) * load.min(simd.splat(MOST_IMPULSE))).round(28);
        let excess = (simd.load(&row.mass) * (pair.along_tangent() + pair.turning(row))).round(30);
        let sideways = pair.set_impulse(row, (simd.load(&row.impulse) - excess).within(grip));
        pair.push_apart(self, apart - start, sideways);
        self.scatter(pair, velocities);
    }

    /// At the end of the step. These impulses are not kept, as the next step must not start from them.
    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, velocities: &mut [Quad], extras: &ContactExtras) {
        /// The two points of a flat landing disturb each other.
        const ROUNDS: usize = 6;
        let mut pair = self.gather(simd, velocities);
        let zero = simd.splat(0);
        let mut rows =
            [self.rows[0], self.rows[1]].map(|row| Row { impulse: Eight::default(), ..row });
        let start = pair.along_normal();
        let mut apart = start;
        for _ in 0..ROUNDS {
            for (row, wanted) in rows.iter_mut().zip(&extras.bounces) {
                let wanted = simd.load(wanted);
                let excess =
                    (simd.load(&row.mass) * (apart + pair.turning(row) - wanted)).round(30);
                let impulse =
                    (simd.load(&row.impulse) - excess).max(zero).min(simd.splat(MOST_IMPULSE));
                apart = apart + pair.set_impulse(row, wanted.if_positive(impulse, zero));
            }
        }
        pair.push_apart(self, apart - start, zero);
        self.scatter(pair, velocities);
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, quads: &[Quad]) -> Pair<S> {
        Pair {
            simd,
            a: Motions::gather(simd, quads, &self.slots[0]),
            b: Motions::gather(simd, quads, &self.slots[1]),
            normal: [simd.load(&self.normal[0]), simd.load(&self.normal[1])],
        }
    }

    #[inline(always)]
    fn scatter<S: Simd>(&self, pair: Pair<S>, velocities: &mut [Quad]) {
        pair.a.scatter(velocities, &self.slots[0]);
        pair.b.scatter(velocities, &self.slots[1]);
    }
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    fn along_normal(&self) -> Lanes<S> {
        let [x, y] = self.normal;
        (x * (self.b.x - self.a.x) + y * (self.b.y - self.a.y)).round(30)
    }

    #[inline(always)]
    fn along_tangent(&self) -> Lanes<S> {
        let [x, y] = self.normal;
        (x * (self.b.y - self.a.y) - y * (self.b.x - self.a.x)).round(30)
    }

    /// What the two spins add to a row's velocity.
    #[inline(always)]
    fn turning(&self, row: &Row) -> Lanes<S> {
        (self.simd.load(&row.arms[1]) * self.b.rim - self.simd.load(&row.arms[0]) * self.a.rim)
            .round(30)
    }

    /// Turns both bodies by the change, and gives that. Moving them is left to [`Self::push_apart`].
    #[inline(always)]
    fn set_impulse(&mut self, row: &mut Row, impulse: Lanes<S>) -> Lanes<S> {
        let change = impulse - self.simd.load(&row.impulse);
        row.impulse = impulse.store();
        self.a.rim = self.a.rim - (self.simd.load(&row.gains[0]) * change).round(27);
        self.b.rim = self.b.rim + (self.simd.load(&row.gains[1]) * change).round(27);
        change
    }

    /// A takes its share, and B the exact rest.
    #[inline(always)]
    fn push_apart(
        &mut self,
        batch: &ContactBatch,
        along_normal: Lanes<S>,
        along_tangent: Lanes<S>,
    ) {
        let [x, y] = self.normal;
        let push_x = (x * along_normal - y * along_tangent).round(30);
        let push_y = (y * along_normal + x * along_tangent).round(30);
        let share = self.simd.load(&batch.share_a);
        let (of_a_x, of_a_y) = ((share * push_x).round(30), (share * push_y).round(30));
        self.a.x = self.a.x - of_a_x;
        self.a.y = self.a.y - of_a_y;
        self.b.x = self.b.x + (push_x - of_a_x);
        self.b.y = self.b.y + (push_y - of_a_y);
    }
}

/// From k in Q26, between 1 and 17, to 1/k in Q30. Each of Newton's steps, x (2 - k x), squares the
/// error. The first guess is within a third, so four leave under 1e-7.
#[inline(always)]
fn inverse<S: Simd>(simd: S, k: Lanes<S>) -> Lanes<S> {
    let mut guess = simd.splat((ONE * 2 / 3) as i32);
    for doublings in 1..=3 {
        let is_past = k - simd.splat(1 << (26 + doublings));
        guess = is_past.if_positive(simd.splat(((ONE * 2 / 3) >> doublings) as i32), guess);
    }
    for _ in 0..4 {
        let shortfall = simd.splat(ONE as i32) - (k * guess).round(26);
        guess = guess + (guess * shortfall).round(30);
    }
    guess
}
