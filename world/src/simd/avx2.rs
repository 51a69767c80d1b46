//! AVX2, if this processor has it. An eight-lane product takes two registers: even lanes and odd
//! lanes.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{Avx2, Level, kernel};

use super::lanes::{Job, LANES, Quad, Simd};
use super::scalar::Scalar;

pub fn run(job: impl Job) {
    kernel!(
        fn with_avx2(avx2: Avx2, job: impl Job) {
            job.run(avx2);
        }
    );
    match Level::new().as_avx2() {
        Some(avx2) => with_avx2(avx2, job),
        None => job.run(Scalar),
    }
}

type Narrow = __m256i;
type Wide = [__m256i; 2];

/// Methods in which AVX2's instructions are safe to use.
macro_rules! methods {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $output {
            kernel!(
                #[inline(always)]
                fn inner(avx2: Avx2, $($argument: $type),*) -> $output { $body }
            );
            inner(self, $($argument),*)
        }
    )*};
}

impl Simd for Avx2 {
    type Narrow = Narrow;
    type Wide = Wide;

    methods! {
        fn add(a: Narrow, b: Narrow) -> Narrow { _mm256_add_epi32(a, b) }
        fn sub(a: Narrow, b: Narrow) -> Narrow { _mm256_sub_epi32(a, b) }
        fn min(a: Narrow, b: Narrow) -> Narrow { _mm256_min_epi32(a, b) }
        fn max(a: Narrow, b: Narrow) -> Narrow { _mm256_max_epi32(a, b) }

        fn if_positive(test: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
            _mm256_blendv_epi8(otherwise, then, _mm256_cmpgt_epi32(test, _mm256_setzero_si256()))
        }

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

        fn gather(quads: [Quad; LANES]) -> [Narrow; 4] {
            // Each half of the registers is a matrix of 4 by 4, which is transposed.
            let row0 = _mm256_set_m128i(cast(quads[4]), cast(quads[0]));
            let row1 = _mm256_set_m128i(cast(quads[5]), cast(quads[1]));
            let row2 = _mm256_set_m128i(cast(quads[6]), cast(quads[2]));
            let row3 = _mm256_set_m128i(cast(quads[7]), cast(quads[3]));
            let (xy01, xy23) = (_mm256_unpacklo_epi32(row0, row1), _mm256_unpacklo_epi32(row2, row3));
            let (rim01, rim23) = (_mm256_unpackhi_epi32(row0, row1), _mm256_unpackhi_epi32(row2, row3));
            [
                _mm256_unpacklo_epi64(xy01, xy23),
                _mm256_unpackhi_epi64(xy01, xy23),
                _mm256_unpacklo_epi64(rim01, rim23),
                _mm256_unpackhi_epi64(rim01, rim23),
            ]
        }

        fn scatter(fields: [Narrow; 3]) -> [Quad; LANES] {
            let [x, y, rim] = fields;
            let (xy01, xy23) = (_mm256_unpacklo_epi32(x, y), _mm256_unpackhi_epi32(x, y));
            let (rim01, rim23) = (_mm256_unpacklo_epi32(rim, rim), _mm256_unpackhi_epi32(rim, rim));
            let [quad0, quad4]: [Quad; 2] = cast(_mm256_unpacklo_epi64(xy01, rim01));
            let [quad1, quad5]: [Quad; 2] = cast(_mm256_unpackhi_epi64(xy01, rim01));
            let [quad2, quad6]: [Quad; 2] = cast(_mm256_unpacklo_epi64(xy23, rim23));
            let [quad3, quad7]: [Quad; 2] = cast(_mm256_unpackhi_epi64(xy23, rim23));
            [quad0, quad1, quad2, quad3, quad4, quad5, quad6, quad7]
        }
    }
}
