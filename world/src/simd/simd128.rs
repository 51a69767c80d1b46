//! WebAssembly SIMD: four lanes. A module cannot detect support at run time, so it is always used.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::instructions::{Instructions, Quad};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

type Narrow = v128;
type Wide = [v128; 2];

impl Instructions for Simd128 {
    const LANES: usize = 4;
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "simd128")]
        fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        with_vectors(work)
    }

    #[inline(always)]
    fn add(self, a: Narrow, b: Narrow) -> Narrow {
        i32x4_add(a, b)
    }

    #[inline(always)]
    fn sub(self, a: Narrow, b: Narrow) -> Narrow {
        i32x4_sub(a, b)
    }

    #[inline(always)]
    fn min(self, a: Narrow, b: Narrow) -> Narrow {
        i32x4_min(a, b)
    }

    #[inline(always)]
    fn max(self, a: Narrow, b: Narrow) -> Narrow {
        i32x4_max(a, b)
    }

    #[inline(always)]
    fn and(self, a: Narrow, b: Narrow) -> Narrow {
        v128_and(a, b)
    }

    #[inline(always)]
    fn or(self, a: Narrow, b: Narrow) -> Narrow {
        v128_or(a, b)
    }

    #[inline(always)]
    fn xor(self, a: Narrow, b: Narrow) -> Narrow {
        v128_xor(a, b)
    }

    #[inline(always)]
    fn multiply_low(self, a: Narrow, b: Narrow) -> Narrow {
        i32x4_mul(a, b)
    }

    #[inline(always)]
    fn greater(self, a: Narrow, b: Narrow) -> Narrow {
        i32x4_gt(a, b)
    }

    #[inline(always)]
    fn fill(self, value: i32) -> Narrow {
        i32x4_splat(value)
    }

    #[inline(always)]
    fn shift_left(self, a: Narrow, bits: i32) -> Narrow {
        i32x4_shl(a, bits as u32)
    }

    #[inline(always)]
    fn shift_right(self, a: Narrow, bits: i32) -> Narrow {
        i32x4_shr(a, bits as u32)
    }

    #[inline(always)]
    fn select(self, mask: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
        v128_bitselect(then, otherwise, mask)
    }

    #[inline(always)]
    fn bits(self, mask: Narrow) -> u32 {
        i32x4_bitmask(mask).into()
    }

    #[inline(always)]
    fn multiply(self, a: Narrow, b: Narrow) -> Wide {
        [i64x2_extmul_low_i32x4(a, b), i64x2_extmul_high_i32x4(a, b)]
    }

    #[inline(always)]
    fn add_wide(self, a: Wide, b: Wide) -> Wide {
        [i64x2_add(a[0], b[0]), i64x2_add(a[1], b[1])]
    }

    #[inline(always)]
    fn sub_wide(self, a: Wide, b: Wide) -> Wide {
        [i64x2_sub(a[0], b[0]), i64x2_sub(a[1], b[1])]
    }

    #[inline(always)]
    fn round(self, wide: Wide, bits: i32) -> Narrow {
        let [low, high] = self.add_wide(wide, [i64x2_splat(1 << (bits - 1)); 2]);
        i32x4_shuffle::<0, 2, 4, 6>(u64x2_shr(low, bits as u32), u64x2_shr(high, bits as u32))
    }

    #[inline(always)]
    fn transpose_in(self, of_lane: impl Fn(usize) -> Quad) -> [Narrow; 4] {
        transposed(cast([of_lane(0), of_lane(1), of_lane(2), of_lane(3)]))
    }

    #[inline(always)]
    fn transpose_out(self, fields: [Narrow; 4], mut to_lane: impl FnMut(usize, Quad)) {
        for (lane, quad) in transposed(fields).into_iter().enumerate() {
            to_lane(lane, cast(quad));
        }
    }
}

#[inline(always)]
fn transposed([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let (low_ab, low_cd) = (i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<0, 4, 1, 5>(c, d));
    let (high_ab, high_cd) = (i32x4_shuffle::<2, 6, 3, 7>(a, b), i32x4_shuffle::<2, 6, 3, 7>(c, d));
    [
        i64x2_shuffle::<0, 2>(low_ab, low_cd),
        i64x2_shuffle::<1, 3>(low_ab, low_cd),
        i64x2_shuffle::<0, 2>(high_ab, high_cd),
        i64x2_shuffle::<1, 3>(high_ab, high_cd),
    ]
}
