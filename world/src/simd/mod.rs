//! Lanes of 32-bit integers, with the same bits on every processor.
//!
//! `scalar` is the reference, with one lane. No result may depend on the number of lanes. Sums wrap.
//!
//! Only code that is inlined into [`Instructions::enter`] is compiled for that instruction set. So whatever
//! uses lanes is `inline(always)`, and is no closure.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod instructions;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod scalar;
#[cfg(target_arch = "wasm32")]
mod simd128;
mod vector;

pub use self::instructions::{Instructions, MOST_LANES, Quad};
pub use self::lanes::{Lanes, Mask, Products, Simd, set_bits};
pub use self::scalar::Scalar;
pub use self::vector::Vector;

/// An instruction set that this processor supports.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    /// Wasm always has its vectors, and the page is smaller without this.
    #[cfg(not(target_arch = "wasm32"))]
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(fearless_simd::Neon),
    #[cfg(target_arch = "wasm32")]
    Simd128(simd128::Simd128),
}

impl InstructionSet {
    /// All that this processor supports, slowest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        let sets = cfg_select! {
            target_arch = "x86_64" => {{
                let level = fearless_simd::Level::new();
                [Some(Self::Scalar(Scalar)), level.as_avx2().map(Self::Avx2), level.as_avx512().map(Self::Avx512)]
            }}
            all(target_arch = "aarch64", target_endian = "little") => {
                [Some(Self::Scalar(Scalar)), fearless_simd::Level::new().as_neon().map(Self::Neon)]
            }
            target_arch = "wasm32" => { [Some(Self::Simd128(simd128::Simd128))] }
            _ => { [Some(Self::Scalar(Scalar))] }
        };
        sets.into_iter().flatten()
    }

    pub fn lanes(self) -> usize {
        fn of<S: Simd>(_: S) -> usize {
            S::LANES
        }
        with_simd!(self, |simd| of(simd))
    }
}

impl Default for InstructionSet {
    /// The fastest.
    fn default() -> Self {
        Self::supported().last().expect("each list starts with one")
    }
}

/// Evaluates `$body` with `$simd` bound to the [`Simd`] of an [`InstructionSet`].
macro_rules! with_simd {
    ($set:expr, |$simd:ident| $body:expr) => {{
        use $crate::simd::{InstructionSet, Instructions};
        match $set {
            #[cfg(not(target_arch = "wasm32"))]
            InstructionSet::Scalar($simd) => $simd.enter(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2($simd) => $simd.enter(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512($simd) => $simd.enter(
                #[inline(always)]
                || $body,
            ),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            InstructionSet::Neon($simd) => $simd.enter(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "wasm32")]
            InstructionSet::Simd128($simd) => $simd.enter(
                #[inline(always)]
                || $body,
            ),
        }
    }};
}
pub(crate) use with_simd;
