//! Corrupts messages at random, for tests of bad input.

use bitstep_core::Rng;

/// A message with a few bytes changed, added or cut, or now and then pure noise.
pub fn garbled(message: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = message.to_vec();
    for _ in 0..=rng.below(3) {
        let at = rng.below(bytes.len() as u32 + 1) as usize;
        let noise = rng.next_u64() as u8;
        match (rng.below(20), bytes.get_mut(at)) {
            (0, _) => bytes = (0..noise).map(|_| rng.next_u64() as u8).collect(),
            (1, _) => bytes.truncate(at),
            (2, _) | (_, None) => bytes.insert(at, noise),
            // JSON stays valid text, with different digits.
            (3..12, _) if message.ends_with(b"}") => {
                if let Some(digit) = bytes[at..].iter_mut().find(|byte| byte.is_ascii_digit()) {
                    *digit = b'0' + noise % 10;
                }
            }
            (kind, Some(byte)) => {
                let replacements = [0, 0xff, byte.wrapping_add(1), noise];
                *byte = replacements[kind as usize % replacements.len()];
            }
        }
    }
    bytes
}
