//! NEON: four lanes.

use std::arch::aarch64::*;

use bytemuck::cast;
use fearless_simd::{Neon, kernel};

use super::instructions::{Instructions, Quad, methods};

type Narrow = int32x4_t;
type Wide = [int64x2_t; 2];

impl Instructions for Neon {
    const LANES: usize = 4;
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        fearless_simd::Simd::vectorize(self, work)
    }

    methods! {
        Neon;
        fn fill(value: i32) -> Narrow { vdupq_n_s32(value) }
        fn add(a: Narrow, b: Narrow) -> Narrow { vaddq_s32(a, b) }
        fn sub(a: Narrow, b: Narrow) -> Narrow { vsubq_s32(a, b) }
        fn min(a: Narrow, b: Narrow) -> Narrow { vminq_s32(a, b) }
        fn max(a: Narrow, b: Narrow) -> Narrow { vmaxq_s32(a, b) }
        fn and(a: Narrow, b: Narrow) -> Narrow { vandq_s32(a, b) }
        fn or(a: Narrow, b: Narrow) -> Narrow { vorrq_s32(a, b) }
        fn xor(a: Narrow, b: Narrow) -> Narrow { veorq_s32(a, b) }
        fn shift_left(a: Narrow, bits: i32) -> Narrow { vshlq_s32(a, vdupq_n_s32(bits)) }
        fn shift_right(a: Narrow, bits: i32) -> Narrow { vshlq_s32(a, vdupq_n_s32(-bits)) }
        fn multiply_low(a: Narrow, b: Narrow) -> Narrow { vmulq_s32(a, b) }
        fn greater(a: Narrow, b: Narrow) -> Narrow { vreinterpretq_s32_u32(vcgtq_s32(a, b)) }
        fn bits(mask: Narrow) -> u32 { vaddvq_s32(vandq_s32(mask, cast([1, 2, 4, 8]))) as u32 }

        fn select(mask: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
            vbslq_s32(vreinterpretq_u32_s32(mask), then, otherwise)
        }

        fn multiply(a: Narrow, b: Narrow) -> Wide {
            [vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)]
        }

        fn add_wide(a: Wide, b: Wide) -> Wide { [vaddq_s64(a[0], b[0]), vaddq_s64(a[1], b[1])] }
        fn sub_wide(a: Wide, b: Wide) -> Wide { [vsubq_s64(a[0], b[0]), vsubq_s64(a[1], b[1])] }

        fn round(wide: Wide, bits: i32) -> Narrow {
            // A rounding shift to the left by a negative count adds the half itself.
            let count = vdupq_n_s64((-bits).into());
            vcombine_s32(vmovn_s64(vrshlq_s64(wide[0], count)), vmovn_s64(vrshlq_s64(wide[1], count)))
        }
    }

    #[inline(always)]
    fn transpose_in(self, of_lane: impl Fn(usize) -> Quad) -> [Narrow; 4] {
        transposed(self, cast([of_lane(0), of_lane(1), of_lane(2), of_lane(3)]))
    }

    #[inline(always)]
    fn transpose_out(self, fields: [Narrow; 4], mut to_lane: impl FnMut(usize, Quad)) {
        for (lane, quad) in transposed(self, fields).into_iter().enumerate() {
            to_lane(lane, cast(quad));
        }
    }
}

kernel!(
    #[inline(always)]
    fn transposed(token: Neon, rows: [Narrow; 4]) -> [Narrow; 4] {
        let [a, b, c, d] = rows;
        let (low_ac, low_bd) = (vzip1q_s32(a, c), vzip1q_s32(b, d));
        let (high_ac, high_bd) = (vzip2q_s32(a, c), vzip2q_s32(b, d));
        [
            vzip1q_s32(low_ac, low_bd),
            vzip2q_s32(low_ac, low_bd),
            vzip1q_s32(high_ac, high_bd),
            vzip2q_s32(high_ac, high_bd),
        ]
    }
);
