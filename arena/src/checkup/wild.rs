//! Values that no honest player gives, made by changing the bytes of honest ones.

use bitstep_core::Rng;

/// The most bytes that a value grows or shrinks by at once.
const GROWTH: usize = 24;
/// The most changes to one value.
const CHANGES: usize = 12;

/// With extreme, small and random bytes, wherever it still `is_readable`.
pub fn garbled(honest: &[u8], rng: &mut Rng, is_readable: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut kept = honest.to_vec();
    for _ in 0..honest.len().min(CHANGES) {
        let (mut bytes, length) = (kept.clone(), kept.len());
        let Some(byte) = bytes.get_mut(rng.below(length as u32) as usize) else { break };
        // The small ones are the tags of enums, and counts.
        let (small, any) = ([4, 8, 32].map(|most| rng.below(most) as u8), rng.next_u64() as u8);
        *byte = [0, small[0], small[1], small[2], 0x7f, 0x80, 0xff, any][rng.below(8) as usize];
        // A changed tag or count needs another length. Most bytes of a tag must be 0.
        let filled = rng.below(4);
        bytes.extend(
            (0..GROWTH).map(|_| if rng.below(4) < filled { rng.next_u64() as u8 } else { 0 }),
        );
        let mut lengths = (length..=length + GROWTH).chain(length.saturating_sub(GROWTH)..length);
        if let Some(length) = lengths.find(|it| is_readable(&bytes[..*it])) {
            kept = bytes[..length].to_vec();
        }
    }
    kept
}
