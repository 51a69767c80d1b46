//! Fuzzing: values that no honest player sends, made by mutating the bytes of honest ones.

use bitstep_core::Rng;

/// The most bytes that a value grows or shrinks by at once.
const GROWTH: usize = 24;
/// The most changes to one value.
const CHANGES: usize = 12;

/// Changes bytes of `honest` one at a time, and keeps each change after which it `is_readable`.
pub fn garbled(honest: &[u8], rng: &mut Rng, is_readable: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut kept = honest.to_vec();
    for _ in 0..honest.len().min(CHANGES) {
        let mut bytes = kept.clone();
        let length = bytes.len();
        let Some(byte) = bytes.get_mut(rng.below(length as u32) as usize) else { break };
        *byte = wild_byte(rng);

        // A changed tag or count needs another length.
        add_padding(&mut bytes, rng);
        let longer = length..=length + GROWTH;
        let shorter = length.saturating_sub(GROWTH)..length;
        if let Some(length) = longer.chain(shorter).find(|&length| is_readable(&bytes[..length])) {
            kept = bytes[..length].to_vec();
        }
    }
    kept
}

/// An extreme, small or random byte. The small ones make the tags of enums, and counts.
pub fn wild_byte(rng: &mut Rng) -> u8 {
    let small = [4, 8, 32].map(|bound| rng.below(bound) as u8);
    let any = rng.next_u64() as u8;
    let choices = [0, small[0], small[1], small[2], 0x7f, 0x80, 0xff, any];
    choices[rng.below(choices.len() as u32) as usize]
}

/// A random index below `length`. Half are near an end, where a large state has its few small
/// fields.
pub fn wild_index(length: usize, rng: &mut Rng) -> usize {
    let near_start = rng.below(length.min(64) as u32) as usize;
    match rng.below(4) {
        0 => near_start,
        1 => length - 1 - near_start,
        _ => rng.below(length as u32) as usize,
    }
}

/// Adds [`GROWTH`] bytes. Many are 0, as most bytes of a tag must be.
fn add_padding(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let random_quarters = rng.below(4);
    for _ in 0..GROWTH {
        let is_random = rng.below(4) < random_quarters;
        bytes.push(if is_random { rng.next_u64() as u8 } else { 0 });
    }
}
