//! A set of offsets within a radius, as bits: a word for each y, and a bit for each x.

use super::Point;

#[derive(Clone, Copy)]
pub struct Bitboard {
    radius: i32,
    words: [u64; 64],
}

impl Bitboard {
    /// `radius` is 31 at most, so that a row fits a word.
    pub fn empty(radius: i32) -> Self {
        Self { radius, words: [0; 64] }
    }

    /// The offsets for which `holds` is true.
    pub fn of(radius: i32, holds: impl Fn(Point) -> bool) -> Self {
        let mut board = Self::empty(radius);
        for Point(x, y) in Point::all_within(radius).filter(|&offset| holds(offset)) {
            board.words[(y + radius) as usize] |= 1 << (x + radius);
        }
        board
    }

    pub fn rows(&self) -> &[u64] {
        &self.words[..=2 * self.radius as usize]
    }

    /// Combines each offset's bit with the bit that the rows `other` have at that offset plus
    /// `shift`. A bit that lies outside `other` counts as 0.
    #[inline]
    pub fn combine(&mut self, other: &[u64], shift: Point, operation: impl Fn(u64, u64) -> u64) {
        let Point(x, y) = shift;
        let shift_right = x.max(0);
        let shift_left = (-x).max(0);
        let row_mask = (1 << (2 * self.radius + 1)) - 1;

        // Line the two sets of rows up. Ours may stick out before or after the other's.
        let other = other.get(y.max(0) as usize..).unwrap_or_default();
        let rows = &mut self.words[..=2 * self.radius as usize];
        let (before, rest) = rows.split_at_mut((-y).max(0) as usize);
        let (overlap, after) = rest.split_at_mut(other.len().min(rest.len()));

        for (word, bits) in overlap.iter_mut().zip(other) {
            let shifted = (bits >> shift_right) << shift_left;
            *word = operation(*word, shifted & row_mask);
        }
        for outside in [before, after] {
            for word in outside {
                *word = operation(*word, 0);
            }
        }
    }

    /// Rotates the board a quarter turn to the right: `(x, y)` takes the bit of `(-y, x)`.
    pub fn turn_right(&mut self) {
        // A turn is a transposition, and then a reversal of the rows.
        // Transposing swaps the two far corners of each square, for squares of every size.
        let mut low_halves = u64::from(u32::MAX);
        for half in [32, 16, 8, 4, 2, 1] {
            for square in self.words.chunks_exact_mut(2 * half) {
                let (top, bottom) = square.split_at_mut(half);
                for (top, bottom) in top.iter_mut().zip(bottom) {
                    let swapped = ((*top >> half) ^ *bottom) & low_halves;
                    *top ^= swapped << half;
                    *bottom ^= swapped;
                }
            }
            low_halves ^= low_halves << (half / 2);
        }
        self.words[..=2 * self.radius as usize].reverse();
    }
}
