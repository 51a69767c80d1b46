//! A set of offsets within a radius, as bits: a word for each y, and a bit for each x.

use super::Point;

#[derive(Clone, Copy)]
pub struct Sheet {
    radius: i32,
    words: [u64; 64],
}

impl Sheet {
    /// `radius` is 31 at most, so that a row fits a word.
    pub fn empty(radius: i32) -> Self {
        Self { radius, words: [0; 64] }
    }

    pub fn of(radius: i32, holds: impl Fn(Point) -> bool) -> Self {
        let mut sheet = Self::empty(radius);
        for Point(x, y) in Point::all_within(radius).filter(|&it| holds(it)) {
            sheet.words[(y + radius) as usize] |= 1 << (x + radius);
        }
        sheet
    }

    pub fn rows(&self) -> &[u64] {
        &self.words[..=2 * self.radius as usize]
    }

    /// Has `join` take in, for each offset, the bit of the rows `from` at that offset plus `by`.
    /// What they lack is 0.
    #[inline]
    pub fn join(&mut self, from: &[u64], Point(x, y): Point, join: impl Fn(u64, u64) -> u64) {
        let (down, up, inside) = (x.max(0), (-x).max(0), (1 << (2 * self.radius + 1)) - 1);
        let from = from.get(y.max(0) as usize..).unwrap_or_default();
        let (before, rest) =
            self.words[..=2 * self.radius as usize].split_at_mut((-y).max(0) as usize);
        let (within, after) = rest.split_at_mut(from.len().min(rest.len()));
        within
            .iter_mut()
            .zip(from)
            .for_each(|(word, bits)| *word = join(*word, bits >> down << up & inside));
        for outside in [before, after] {
            outside.iter_mut().for_each(|word| *word = join(*word, 0));
        }
    }

    /// Turns it a quarter to the right: `(x, y)` takes the bit of `(-y, x)`.
    pub fn turn_right(&mut self) {
        // Transposing swaps the two far corners of each square, for squares of every size.
        let mut low_halves = u64::from(u32::MAX);
        for half in [32, 16, 8, 4, 2, 1] {
            for square in self.words.chunks_exact_mut(2 * half) {
                let (top, bottom) = square.split_at_mut(half);
                for (top, bottom) in top.iter_mut().zip(bottom) {
                    let swapped = (*top >> half ^ *bottom) & low_halves;
                    (*top, *bottom) = (*top ^ swapped << half, *bottom ^ swapped);
                }
            }
            low_halves ^= low_halves << (half / 2);
        }
        self.words[..=2 * self.radius as usize].reverse();
    }
}
