//! The reference, in plain integers.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "wasm always has its vectors"))]

use std::array::from_fn;

use super::lanes::{LANES, Quad, Simd};

#[derive(Clone, Copy)]
pub struct Scalar;

type Narrow = [i32; LANES];
type Wide = [i64; LANES];

impl Simd for Scalar {
    type Narrow = Narrow;
    type Wide = Wide;

    #[inline]
    fn add(self, a: Narrow, b: Narrow) -> Narrow {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline]
    fn sub(self, a: Narrow, b: Narrow) -> Narrow {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline]
    fn min(self, a: Narrow, b: Narrow) -> Narrow {
        from_fn(|lane| a[lane].min(b[lane]))
    }

    #[inline]
    fn max(self, a: Narrow, b: Narrow) -> Narrow {
        from_fn(|lane| a[lane].max(b[lane]))
    }

    #[inline]
    fn if_positive(self, test: Narrow, then: Narrow, otherwise: Narrow) -> Narrow {
        from_fn(|lane| if test[lane] > 0 { then[lane] } else { otherwise[lane] })
    }

    #[inline]
    fn multiply(self, a: Narrow, b: Narrow) -> Wide {
        from_fn(|lane| i64::from(a[lane]) * i64::from(b[lane]))
    }

    #[inline]
    fn add_wide(self, a: Wide, b: Wide) -> Wide {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline]
    fn sub_wide(self, a: Wide, b: Wide) -> Wide {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline]
    fn round(self, wide: Wide, bits: i32) -> Narrow {
        from_fn(|lane| (wide[lane].wrapping_add(1 << (bits - 1)) >> bits) as i32)
    }

    #[inline]
    fn gather(self, quads: [Quad; LANES]) -> [Narrow; 4] {
        from_fn(|field| from_fn(|lane| quads[lane][field]))
    }

    #[inline]
    fn scatter(self, [x, y, rim]: [Narrow; 3]) -> [Quad; LANES] {
        from_fn(|lane| [x[lane], y[lane], rim[lane], 0])
    }
}
