//! AVX2: eight lanes.
//! A product takes two registers: the even lanes and the odd lanes.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{Avx2, kernel};

use super::instructions::{Instructions, Quad, methods};

type Narrow = __m256i;
type Wide = [Narrow; 2];

impl Instructions for Avx2 {
    const LANES: usize = 8;
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        fearless_simd::Simd::vectorize(self, work)
    }

    methods! {
        Avx2;
        fn fill(value: i32) -> Narrow { _mm256_set1_epi32(value) }
        fn add(a: Narrow, b: Narrow) -> Narrow { _mm256_add_epi32(a, b) }
        fn sub(a: Narrow, b: Narrow) -> Narrow { _mm256_sub_epi32(a, b) }
        fn min(a: Narrow, b: Narrow) -> Narrow { _mm256_min_epi32(a, b) }
        fn max(a: Narrow, b: Narrow) -> Narrow { _mm256_max_epi32(a, b) }
        fn and(a: Narrow, b: Narrow) -> Narrow { _mm256_and_si256(a, b) }
        fn or(a: Narrow, b: Narrow) -> Narrow { _mm256_or_si256(a, b) }
        fn xor(a: Narrow, b: Narrow) -> Narrow { _mm256_xor_si256(a, b) }
        fn shift_left(a: Narrow, bits: i32) -> Narrow { _mm256_sll_epi32(a, _mm_cvtsi32_si128(bits)) }
        fn shift_right(a: Narrow, bits: i32) -> Narrow { _mm256_sra_epi32(a, _mm_cvtsi32_si128(bits)) }
        fn multiply_low(a: Narrow, b: Narrow) -> Narrow { _mm256_mullo_epi32(a, b) }
        fn greater(a: Narrow, b: Narrow) -> Narrow { _mm256_cmpgt_epi32(a, b) }
        fn select(mask: Narrow, then: Narrow, otherwise: Narrow) -> Narrow { _mm256_blendv_epi8(otherwise, then, mask) }
        fn bits(mask: Narrow) -> u32 { _mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u32 }

        fn multiply(a: Narrow, b: Narrow) -> Wide {
            const ODD_TO_EVEN: i32 = 0b11_11_01_01;
            let odd_a = _mm256_shuffle_epi32::<ODD_TO_EVEN>(a);
            let odd_b = _mm256_shuffle_epi32::<ODD_TO_EVEN>(b);
            [_mm256_mul_epi32(a, b), _mm256_mul_epi32(odd_a, odd_b)]
        }

        fn add_wide(a: Wide, b: Wide) -> Wide {
            [_mm256_add_epi64(a[0], b[0]), _mm256_add_epi64(a[1], b[1])]
        }

        fn sub_wide(a: Wide, b: Wide) -> Wide {
            [_mm256_sub_epi64(a[0], b[0]), _mm256_sub_epi64(a[1], b[1])]
        }

        fn round(wide: Wide, bits: i32) -> Narrow {
            // The wanted bits go to the low half of an even product, and the high half of an odd one.
            let half = _mm256_set1_epi64x(1 << (bits - 1));
            let even = _mm256_srl_epi64(_mm256_add_epi64(wide[0], half), _mm_cvtsi32_si128(bits));
            let odd = _mm256_sll_epi64(_mm256_add_epi64(wide[1], half), _mm_cvtsi32_si128(32 - bits));
            _mm256_blend_epi32::<0b1010_1010>(even, odd)
        }
    }

    #[inline(always)]
    fn transpose_in(self, of_lane: impl Fn(usize) -> Quad) -> [Narrow; 4] {
        let mut rows = [self.fill(0); 4];
        for (first, row) in rows.iter_mut().enumerate() {
            *row = joined(self, [of_lane(first), of_lane(first + 4)]);
        }
        transposed(self, rows)
    }

    #[inline(always)]
    fn transpose_out(self, fields: [Narrow; 4], mut to_lane: impl FnMut(usize, Quad)) {
        for (first, row) in transposed(self, fields).into_iter().enumerate() {
            for (part, quad) in parted(self, row).into_iter().enumerate() {
                to_lane(first + 4 * part, cast(quad));
            }
        }
    }
}

kernel!(
    #[inline(always)]
    fn joined(token: Avx2, quads: [Quad; 2]) -> Narrow {
        _mm256_set_m128i(cast(quads[1]), cast(quads[0]))
    }
);

kernel!(
    #[inline(always)]
    fn parted(token: Avx2, row: Narrow) -> [__m128i; 2] {
        [_mm256_castsi256_si128(row), _mm256_extracti128_si256::<1>(row)]
    }
);

kernel!(
    /// Transposes the 4 by 4 matrix that each 128 bits of the rows hold.
    #[inline(always)]
    fn transposed(token: Avx2, rows: [Narrow; 4]) -> [Narrow; 4] {
        let [a, b, c, d] = rows;
        let (low_ab, low_cd) = (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
        let (high_ab, high_cd) = (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
        [
            _mm256_unpacklo_epi64(low_ab, low_cd),
            _mm256_unpackhi_epi64(low_ab, low_cd),
            _mm256_unpacklo_epi64(high_ab, high_cd),
            _mm256_unpackhi_epi64(high_ab, high_cd),
        ]
    }
);
