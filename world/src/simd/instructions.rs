//! What each instruction set implements.

/// No instruction set has more lanes, and each one's count divides this.
pub const MOST_LANES: usize = 16;

/// Four numbers that are loaded together.
pub type Quad = [i32; 4];

/// An instruction set. Holding a value proves that this processor supports it.
pub trait Instructions: Copy + Send + 'static {
    const LANES: usize;
    /// 32 bits in each lane. In a mask they are all ones or all zeros.
    type Narrow: bytemuck::Pod + Send;
    /// 64 bits in each lane, in an unspecified lane order.
    type Wide: Copy;

    /// Runs `work`, which must be `inline(always)`, with these instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn fill(self, value: i32) -> Self::Narrow;
    fn add(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn sub(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn min(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn max(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn and(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn or(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn xor(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn shift_left(self, a: Self::Narrow, bits: i32) -> Self::Narrow;
    /// Keeps the sign.
    fn shift_right(self, a: Self::Narrow, bits: i32) -> Self::Narrow;
    /// The low 32 bits of the product.
    fn multiply_low(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;

    /// A mask.
    fn greater(self, a: Self::Narrow, b: Self::Narrow) -> Self::Narrow;
    fn select(
        self,
        mask: Self::Narrow,
        then: Self::Narrow,
        otherwise: Self::Narrow,
    ) -> Self::Narrow;
    /// A bit for each lane, from the lowest.
    fn bits(self, mask: Self::Narrow) -> u32;

    fn multiply(self, a: Self::Narrow, b: Self::Narrow) -> Self::Wide;
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// The low 32 bits of `(wide + half) >> bits`, for 1 to 32 bits.
    fn round(self, wide: Self::Wide, bits: i32) -> Self::Narrow;

    /// Transposes one quad per lane into one vector per field.
    fn transpose_in(self, of_lane: impl Fn(usize) -> Quad) -> [Self::Narrow; 4];
    /// The inverse of `transpose_in`.
    fn transpose_out(self, fields: [Self::Narrow; 4], to_lane: impl FnMut(usize, Quad));
}

/// Methods of a `fearless_simd` token, in which its instructions are safe to use.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
macro_rules! methods {
    ($token:ident; $(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $output {
            fearless_simd::kernel!(
                #[inline(always)]
                fn inner(token: $token, $($argument: $type),*) -> $output { $body }
            );
            inner(self, $($argument),*)
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
pub(super) use methods;
