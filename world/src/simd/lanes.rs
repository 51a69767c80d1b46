//! The trait that each instruction set implements, and the vector types built on it.

use std::ops::{Add, Mul, Sub};

pub const LANES: usize = 8;

/// A value for each lane, in memory.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Eight(pub [i32; LANES]);

/// Four numbers that are loaded together. For a body they are x, y, rim and padding.
pub type Quad = [i32; 4];

/// An index into a list of [`Quad`]s for each lane.
pub type Slots = [u16; LANES];

/// Work that is generic over the instruction set.
pub trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// An instruction set. Holding a value proves that this processor supports it.
pub trait Simd: Copy {
    /// Eight values of 32 bits.
    type Narrow: Copy + bytemuck::Pod;
    /// Eight values of 64 bits, in an unspecified lane order.
    type Wide: Copy;

    fn add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn sub(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn min(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn max(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn if_positive(
        self,
        test: Self::Narrow,
        then: Self::Narrow,
        otherwise: Self::Narrow,
    ) -> Self::Narrow;
    fn multiply(self, a: Self::Narrow, b: Self::Narrow) -> Self::Wide;
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// The low 32 bits of `(wide + half) >> bits`, for 1 to 32 bits.
    fn round(self, wide: Self::Wide, bits: i32) -> Self::Narrow;
    /// Transposes one quad per lane into one vector per field.
    fn gather(self, quads: [Quad; LANES]) -> [Self::Narrow; 4];
    /// The inverse of `gather`, for three fields. The fourth field is unspecified.
    fn scatter(self, fields: [Self::Narrow; 3]) -> [Quad; LANES];

    #[inline(always)]
    fn load(self, values: &Eight) -> Lanes<Self> {
        Lanes(self, bytemuck::cast(*values))
    }

    /// The four fields of the quad that `of_lane` returns for each lane.
    #[inline(always)]
    fn fields(self, of_lane: impl Fn(usize) -> Quad) -> [Lanes<Self>; 4] {
        let mut quads = [Quad::default(); LANES];
        for (lane, quad) in quads.iter_mut().enumerate() {
            *quad = of_lane(lane);
        }
        let [a, b, c, d] = self.gather(quads);
        [Lanes(self, a), Lanes(self, b), Lanes(self, c), Lanes(self, d)]
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Lanes<Self> {
        self.load(&Eight([value; LANES]))
    }
}

#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(S, S::Narrow);

/// Exact products, or sums of them.
#[derive(Clone, Copy)]
pub struct Products<S: Simd>(S, S::Wide);

/// The velocity or the motion of a body in each lane.
#[derive(Clone, Copy)]
pub struct Motions<S: Simd> {
    pub x: Lanes<S>,
    pub y: Lanes<S>,
    pub rim: Lanes<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn store(self) -> Eight {
        bytemuck::cast(self.1)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0, self.0.min(self.1, other.1))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0, self.0.max(self.1, other.1))
    }

    /// Multiplies by a small integer.
    #[inline(always)]
    pub fn times(self, factor: i32) -> Self {
        (self * self.0.splat(2 * factor)).round(1)
    }

    /// Clamps to ±`limit`.
    #[inline(always)]
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(self.0.splat(0) - limit)
    }

    #[inline(always)]
    pub fn if_positive(self, then: Self, otherwise: Self) -> Self {
        Self(self.0, self.0.if_positive(self.1, then.1, otherwise.1))
    }
}

impl<S: Simd> Products<S> {
    /// Drops `bits` fraction bits, rounding to nearest.
    #[inline(always)]
    pub fn round(self, bits: i32) -> Lanes<S> {
        Lanes(self.0, self.0.round(self.1, bits))
    }
}

impl<S: Simd> Motions<S> {
    #[inline(always)]
    pub fn gather(simd: S, quads: &[Quad], slots: &Slots) -> Self {
        let [x, y, rim, _] = simd.fields(|lane| quads[usize::from(slots[lane])]);
        Self { x, y, rim }
    }

    #[inline(always)]
    pub fn scatter(self, quads: &mut [Quad], slots: &Slots) {
        let new = self.x.0.scatter([self.x.1, self.y.1, self.rim.1]);
        for (quad, slot) in new.iter().zip(slots) {
            quads[usize::from(*slot)] = *quad;
        }
    }
}

macro_rules! operator {
    ($trait:ident::$name:ident for $type:ident -> $output:ident by $method:ident) => {
        impl<S: Simd> $trait for $type<S> {
            type Output = $output<S>;
            #[inline(always)]
            fn $name(self, other: Self) -> $output<S> {
                $output(self.0, self.0.$method(self.1, other.1))
            }
        }
    };
}

operator!(Add::add for Lanes -> Lanes by add);
operator!(Sub::sub for Lanes -> Lanes by sub);
operator!(Mul::mul for Lanes -> Products by multiply);
operator!(Add::add for Products -> Products by add_wide);
operator!(Sub::sub for Products -> Products by sub_wide);
