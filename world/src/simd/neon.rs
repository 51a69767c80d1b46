//! NEON. Eight lanes are two registers.

use std::arch::aarch64::*;

use bytemuck::cast;
use fearless_simd::{Level, Neon, kernel};

use super::lanes::{Job, LANES, Quad, Simd};
use super::scalar::Scalar;

pub fn run(job: impl Job) {
    match Level::new().as_neon() {
        Some(neon) => job.run(neon),
        None => job.run(Scalar),
    }
}

type Narrow = [int32x4_t; 2];
type Wide = [int64x2_t; 4];

/// Methods in which NEON's instructions are safe to use.
macro_rules! methods {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $output {
            kernel!(
                #[inline(always)]
                fn inner(neon: Neon, $($argument: $type),*) -> $output { $body }
            );
            inner(self, $($argument),*)
        }
    )*};
}

impl Simd for Neon {
    type Narrow = Narrow;
    type Wide = Wide;

    methods! {
        fn add(a: Narrow, b: Narrow) -> Narrow { [vaddq_s32(a[0], b[0]), vaddq_s32(a[1], b[1])] }
        fn sub(a: Narrow, b: Narrow) -> Narrow { [vsubq_s32(a[0], b[0]), vsubq_s32(a[1], b[1])] }
        fn min(a: Narrow, b: Narrow) -> Narrow { [vminq_s32(a[0], b[0]), vminq_s32(a[1], b[1])] }
        fn max(a: Narrow, b: Narrow) -> Narrow { [vmaxq_s32(a[0], b[0]), vmaxq_s32(a[1], b[1])] }

        fn if_positive(test: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
            let choose = |half: usize| vbslq_s32(vcgtzq_s32(test[half]), then[half], otherwise[half]);
            [choose(0), choose(1)]
        }

        fn multiply(a: Narrow, b: Narrow) -> Wide {
            let low = |half: usize| vmull_s32(vget_low_s32(a[half]), vget_low_s32(b[half]));
            [low(0), vmull_high_s32(a[0], b[0]), low(1), vmull_high_s32(a[1], b[1])]
        }

        fn add_wide(a: Wide, b: Wide) -> Wide {
            let sum = |pair: usize| vaddq_s64(a[pair], b[pair]);
            [sum(0), sum(1), sum(2), sum(3)]
        }

        fn sub_wide(a: Wide, b: Wide) -> Wide {
            let difference = |pair: usize| vsubq_s64(a[pair], b[pair]);
            [difference(0), difference(1), difference(2), difference(3)]
        }

        fn round(wide: Wide, bits: i32) -> Narrow {
            // A rounding shift to the left by a negative count adds the half itself.
            let narrow = |pair: usize| vmovn_s64(vrshlq_s64(wide[pair], vdupq_n_s64((-bits).into())));
            [vcombine_s32(narrow(0), narrow(1)), vcombine_s32(narrow(2), narrow(3))]
        }

        fn gather(quads: [Quad; LANES]) -> [Narrow; 4] {
            let [low, high]: [[int32x4_t; 4]; 2] = cast(quads);
            let (low, high) = (transposed(low), transposed(high));
            [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]]
        }

        fn scatter(fields: [Narrow; 3]) -> [Quad; LANES] {
            let [x, y, rim] = fields;
            let quads = |half: usize| transposed([x[half], y[half], rim[half], rim[half]]);
            cast([quads(0), quads(1)])
        }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn transposed([a, b, c, d]: [int32x4_t; 4]) -> [int32x4_t; 4] {
    let (low_ac, low_bd) = (vzip1q_s32(a, c), vzip1q_s32(b, d));
    let (high_ac, high_bd) = (vzip2q_s32(a, c), vzip2q_s32(b, d));
    [
        vzip1q_s32(low_ac, low_bd),
        vzip2q_s32(low_ac, low_bd),
        vzip1q_s32(high_ac, high_bd),
        vzip2q_s32(high_ac, high_bd),
    ]
}
