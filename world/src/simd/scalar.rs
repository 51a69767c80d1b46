//! The reference: one lane of plain integers.

use super::instructions::{Instructions, Quad};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

type Narrow = i32;
type Wide = i64;

impl Instructions for Scalar {
    const LANES: usize = 1;
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn add(self, a: Narrow, b: Narrow) -> Narrow {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn sub(self, a: Narrow, b: Narrow) -> Narrow {
        a.wrapping_sub(b)
    }

    #[inline(always)]
    fn min(self, a: Narrow, b: Narrow) -> Narrow {
        a.min(b)
    }

    #[inline(always)]
    fn max(self, a: Narrow, b: Narrow) -> Narrow {
        a.max(b)
    }

    #[inline(always)]
    fn and(self, a: Narrow, b: Narrow) -> Narrow {
        a & b
    }

    #[inline(always)]
    fn or(self, a: Narrow, b: Narrow) -> Narrow {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: Narrow, b: Narrow) -> Narrow {
        a ^ b
    }

    #[inline(always)]
    fn multiply_low(self, a: Narrow, b: Narrow) -> Narrow {
        a.wrapping_mul(b)
    }

    #[inline(always)]
    fn greater(self, a: Narrow, b: Narrow) -> Narrow {
        -i32::from(a > b)
    }

    #[inline(always)]
    fn fill(self, value: i32) -> Narrow {
        value
    }

    #[inline(always)]
    fn shift_left(self, a: Narrow, bits: i32) -> Narrow {
        a << bits
    }

    #[inline(always)]
    fn shift_right(self, a: Narrow, bits: i32) -> Narrow {
        a >> bits
    }

    #[inline(always)]
    fn select(self, mask: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
        if mask < 0 { then } else { otherwise }
    }

    #[inline(always)]
    fn bits(self, mask: Narrow) -> u32 {
        (mask < 0).into()
    }

    #[inline(always)]
    fn multiply(self, a: Narrow, b: Narrow) -> Wide {
        i64::from(a) * i64::from(b)
    }

    #[inline(always)]
    fn add_wide(self, a: Wide, b: Wide) -> Wide {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn sub_wide(self, a: Wide, b: Wide) -> Wide {
        a.wrapping_sub(b)
    }

    #[inline(always)]
    fn round(self, wide: Wide, bits: i32) -> Narrow {
        (wide.wrapping_add(1 << (bits - 1)) >> bits) as i32
    }

    #[inline(always)]
    fn transpose_in(self, of_lane: impl Fn(usize) -> Quad) -> [Narrow; 4] {
        of_lane(0)
    }

    #[inline(always)]
    fn transpose_out(self, fields: [Narrow; 4], mut to_lane: impl FnMut(usize, Quad)) {
        to_lane(0, fields);
    }
}
