//! WebAssembly SIMD. Eight lanes are two vectors. A module cannot detect SIMD support at run time,
//! so it is always used.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::lanes::{Job, LANES, Quad, Simd};

#[target_feature(enable = "simd128")]
pub fn run(job: impl Job) {
    job.run(Simd128);
}

#[derive(Clone, Copy)]
struct Simd128;

type Narrow = [v128; 2];
type Wide = [v128; 4];

impl Simd for Simd128 {
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline(always)]
    fn add(self, a: Narrow, b: Narrow) -> Narrow {
        [i32x4_add(a[0], b[0]), i32x4_add(a[1], b[1])]
    }

    #[inline(always)]
    fn sub(self, a: Narrow, b: Narrow) -> Narrow {
        [i32x4_sub(a[0], b[0]), i32x4_sub(a[1], b[1])]
    }

    #[inline(always)]
    fn min(self, a: Narrow, b: Narrow) -> Narrow {
        [i32x4_min(a[0], b[0]), i32x4_min(a[1], b[1])]
    }

    #[inline(always)]
    fn max(self, a: Narrow, b: Narrow) -> Narrow {
        [i32x4_max(a[0], b[0]), i32x4_max(a[1], b[1])]
    }

    #[inline(always)]
    fn if_positive(self, test: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
        let zero = i32x4_splat(0);
        [
            v128_bitselect(then[0], otherwise[0], i32x4_gt(test[0], zero)),
            v128_bitselect(then[1], otherwise[1], i32x4_gt(test[1], zero)),
        ]
    }

    #[inline(always)]
    fn multiply(self, a: Narrow, b: Narrow) -> Wide {
        [
            i64x2_extmul_low_i32x4(a[0], b[0]),
            i64x2_extmul_high_i32x4(a[0], b[0]),
            i64x2_extmul_low_i32x4(a[1], b[1]),
            i64x2_extmul_high_i32x4(a[1], b[1]),
        ]
    }

    #[inline(always)]
    fn add_wide(self, a: Wide, b: Wide) -> Wide {
        [i64x2_add(a[0], b[0]), i64x2_add(a[1], b[1]), i64x2_add(a[2], b[2]), i64x2_add(a[3], b[3])]
    }

    #[inline(always)]
    fn sub_wide(self, a: Wide, b: Wide) -> Wide {
        [i64x2_sub(a[0], b[0]), i64x2_sub(a[1], b[1]), i64x2_sub(a[2], b[2]), i64x2_sub(a[3], b[3])]
    }

    #[inline(always)]
    fn round(self, wide: Wide, bits: i32) -> Narrow {
        let [a, b, c, d] = self.add_wide(wide, [i64x2_splat(1 << (bits - 1)); 4]);
        let bits = bits as u32;
        [
            i32x4_shuffle::<0, 2, 4, 6>(u64x2_shr(a, bits), u64x2_shr(b, bits)),
            i32x4_shuffle::<0, 2, 4, 6>(u64x2_shr(c, bits), u64x2_shr(d, bits)),
        ]
    }

    #[inline(always)]
    fn gather(self, quads: [Quad; LANES]) -> [Narrow; 4] {
        let [low, high]: [[v128; 4]; 2] = cast(quads);
        let (low, high) = (transposed(low), transposed(high));
        [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]]
    }

    #[inline(always)]
    fn scatter(self, [x, y, rim]: [Narrow; 3]) -> [Quad; LANES] {
        cast([transposed([x[0], y[0], rim[0], rim[0]]), transposed([x[1], y[1], rim[1], rim[1]])])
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
