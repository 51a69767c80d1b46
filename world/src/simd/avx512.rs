//! AVX-512, as of Ice Lake and Zen 4: sixteen lanes.
//! A product takes two registers: the even lanes and the odd lanes.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{Avx512, kernel};

use super::instructions::{Instructions, Quad, methods};

type Narrow = __m512i;
type Wide = [Narrow; 2];

impl Instructions for Avx512 {
    const LANES: usize = 16;
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        fearless_simd::Simd::vectorize(self, work)
    }

    methods! {
        Avx512;
        fn fill(value: i32) -> Narrow { _mm512_set1_epi32(value) }
        fn add(a: Narrow, b: Narrow) -> Narrow { _mm512_add_epi32(a, b) }
        fn sub(a: Narrow, b: Narrow) -> Narrow { _mm512_sub_epi32(a, b) }
        fn min(a: Narrow, b: Narrow) -> Narrow { _mm512_min_epi32(a, b) }
        fn max(a: Narrow, b: Narrow) -> Narrow { _mm512_max_epi32(a, b) }
        fn and(a: Narrow, b: Narrow) -> Narrow { _mm512_and_si512(a, b) }
        fn or(a: Narrow, b: Narrow) -> Narrow { _mm512_or_si512(a, b) }
        fn xor(a: Narrow, b: Narrow) -> Narrow { _mm512_xor_si512(a, b) }
        fn shift_left(a: Narrow, bits: i32) -> Narrow { _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits)) }
        fn shift_right(a: Narrow, bits: i32) -> Narrow { _mm512_sra_epi32(a, _mm_cvtsi32_si128(bits)) }
        fn multiply_low(a: Narrow, b: Narrow) -> Narrow { _mm512_mullo_epi32(a, b) }
        fn greater(a: Narrow, b: Narrow) -> Narrow { _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b)) }
        fn bits(mask: Narrow) -> u32 { _mm512_movepi32_mask(mask).into() }

        fn select(mask: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
            _mm512_mask_blend_epi32(_mm512_movepi32_mask(mask), otherwise, then)
        }

        fn multiply(a: Narrow, b: Narrow) -> Wide {
            const ODD_TO_EVEN: i32 = 0b11_11_01_01;
            let odd_a = _mm512_shuffle_epi32::<ODD_TO_EVEN>(a);
            let odd_b = _mm512_shuffle_epi32::<ODD_TO_EVEN>(b);
            [_mm512_mul_epi32(a, b), _mm512_mul_epi32(odd_a, odd_b)]
        }

        fn add_wide(a: Wide, b: Wide) -> Wide {
            [_mm512_add_epi64(a[0], b[0]), _mm512_add_epi64(a[1], b[1])]
        }

        fn sub_wide(a: Wide, b: Wide) -> Wide {
            [_mm512_sub_epi64(a[0], b[0]), _mm512_sub_epi64(a[1], b[1])]
        }

        fn round(wide: Wide, bits: i32) -> Narrow {
            // The wanted bits go to the low half of an even product, and the high half of an odd one.
            let half = _mm512_set1_epi64(1 << (bits - 1));
            let even = _mm512_srl_epi64(_mm512_add_epi64(wide[0], half), _mm_cvtsi32_si128(bits));
            let odd = _mm512_sll_epi64(_mm512_add_epi64(wide[1], half), _mm_cvtsi32_si128(32 - bits));
            _mm512_mask_blend_epi32(0xaaaa, even, odd)
        }
    }

    #[inline(always)]
    fn transpose_in(self, of_lane: impl Fn(usize) -> Quad) -> [Narrow; 4] {
        let mut rows = [self.fill(0); 4];
        for (first, row) in rows.iter_mut().enumerate() {
            *row = joined(
                self,
                [of_lane(first), of_lane(first + 4), of_lane(first + 8), of_lane(first + 12)],
            );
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
    fn joined(token: Avx512, quads: [Quad; 4]) -> Narrow {
        let low = _mm256_set_m128i(cast(quads[1]), cast(quads[0]));
        let high = _mm256_set_m128i(cast(quads[3]), cast(quads[2]));
        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
    }
);

kernel!(
    #[inline(always)]
    fn parted(token: Avx512, row: Narrow) -> [__m128i; 4] {
        [
            _mm512_castsi512_si128(row),
            _mm512_extracti32x4_epi32::<1>(row),
            _mm512_extracti32x4_epi32::<2>(row),
            _mm512_extracti32x4_epi32::<3>(row),
        ]
    }
);

kernel!(
    /// Transposes the 4 by 4 matrix that each 128 bits of the rows hold.
    #[inline(always)]
    fn transposed(token: Avx512, rows: [Narrow; 4]) -> [Narrow; 4] {
        let [a, b, c, d] = rows;
        let (low_ab, low_cd) = (_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d));
        let (high_ab, high_cd) = (_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d));
        [
            _mm512_unpacklo_epi64(low_ab, low_cd),
            _mm512_unpackhi_epi64(low_ab, low_cd),
            _mm512_unpacklo_epi64(high_ab, high_cd),
            _mm512_unpackhi_epi64(high_ab, high_cd),
        ]
    }
);
