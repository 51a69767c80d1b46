//! Eight 32-bit lanes, with the same bits on every processor.
//!
//! `scalar` is the reference implementation. Sums wrap. Everything here is `inline(always)`, and
//! its callers must be too: only code that is inlined into `avx2::run` is compiled with AVX2.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod scalar;
#[cfg(target_arch = "wasm32")]
mod simd128;

pub use self::lanes::{Eight, Job, LANES, Lanes, Motions, Products, Quad, Simd, Slots};

/// Which instruction set to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Fastest,
    #[cfg(test)]
    Scalar,
}

pub fn run(job: impl Job, path: Path) {
    match path {
        #[cfg(test)]
        Path::Scalar => job.run(scalar::Scalar),
        Path::Fastest => cfg_select! {
            target_arch = "x86_64" => avx2::run(job),
            all(target_arch = "aarch64", target_endian = "little") => neon::run(job),
            target_arch = "wasm32" => simd128::run(job),
            _ => job.run(scalar::Scalar),
        },
    }
}
