//! A hierarchical hash grid, which finds overlapping boxes of any size.
//!
//! Each box is stored once: on the level whose cells are just larger than the box, in the cell of
//! its lower left corner. Cells are hashed into buckets.

use crate::bounds::{Bounds, CoarseBounds};

/// A level with at most this many boxes is faster to scan than to look up.
const FEW: usize = 6;
const FEWEST_BUCKETS: usize = 64;

#[derive(Default)]
pub struct Grid {
    /// Indexed by body.
    entries: Vec<Option<Entry>>,
    /// The levels that have been used so far.
    levels: Vec<Level>,
    /// The bucket count is a power of two.
    buckets: Vec<Vec<(CoarseBounds, u16)>>,
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: CoarseBounds,
    level: u8,
    /// The entry's index in its level's `members`.
    place: u16,
}

struct Level {
    /// A cell's side is 2 to this power.
    bits: u32,
    members: Vec<u16>,
}

impl Grid {
    #[inline]
    pub fn bounds_of(&self, body: u16) -> Option<&CoarseBounds> {
        Some(&self.entries.get(usize::from(body))?.as_ref()?.bounds)
    }

    pub fn insert(&mut self, body: u16, bounds: CoarseBounds) {
        self.remove(body);
        let index = usize::from(body);
        if self.entries.len() <= index {
            self.entries.resize(index + 1, None);
            self.grow_buckets();
        }
        let bits = i64::BITS - bounds.to_fine().size().reach().leading_zeros();
        let level = self.levels.iter().position(|level| level.bits == bits).unwrap_or_else(|| {
            self.levels.push(Level { bits, members: Vec::new() });
            self.levels.len() - 1
        });
        let members = &mut self.levels[level].members;
        let entry = Entry { bounds, level: level as u8, place: members.len() as u16 };
        members.push(body);
        self.entries[index] = Some(entry);
        let bucket = self.bucket_of(&entry);
        self.buckets[bucket].push((bounds, body));
    }

    pub fn remove(&mut self, body: u16) {
        let Some(entry) = self.entries.get_mut(usize::from(body)).and_then(Option::take) else {
            return;
        };
        let bucket = self.bucket_of(&entry);
        self.buckets[bucket].retain(|(_, other)| *other != body);
        let members = &mut self.levels[usize::from(entry.level)].members;
        members.swap_remove(entry.place.into());
        if let Some(&moved) = members.get(usize::from(entry.place))
            && let Some(moved) = &mut self.entries[usize::from(moved)]
        {
            moved.place = entry.place;
        }
    }

    /// Appends the bodies whose boxes overlap `coarse`, unordered and possibly with duplicates.
    pub fn find(&self, coarse: &CoarseBounds, found: &mut Vec<u16>) {
        let area: Bounds = coarse.to_fine();
        for Level { bits, members } in &self.levels {
            // A box may reach in from the cell to the left, or the one below.
            let (left, right) = ((area.least.x >> bits) - 1, area.most.x >> bits);
            let (bottom, top) = ((area.least.y >> bits) - 1, area.most.y >> bits);
            let cells = (right - left + 1).saturating_mul(top - bottom + 1);
            if members.len() <= FEW || cells > members.len() as i64 {
                let overlaps =
                    |body: &&u16| self.bounds_of(**body).is_some_and(|it| it.overlaps(coarse));
                found.extend(members.iter().filter(overlaps));
                continue;
            }
            for y in bottom..top + 1 {
                for x in left..right + 1 {
                    let bucket = &self.buckets[self.bucket(*bits, x, y)];
                    let start = found.len();
                    found.resize(start + bucket.len(), 0);
                    // Write every body, but count it only if it overlaps: a branch would be slow.
                    let mut end = start;
                    for (bounds, body) in bucket {
                        found[end] = *body;
                        end += usize::from(bounds.overlaps(coarse));
                    }
                    found.truncate(end);
                }
            }
        }
    }

    fn bucket_of(&self, entry: &Entry) -> usize {
        let bits = self.levels[usize::from(entry.level)].bits;
        let corner = entry.bounds.to_fine().least;
        self.bucket(bits, corner.x >> bits, corner.y >> bits)
    }

    /// The cells of a row get consecutive buckets, for CPU cache locality.
    #[inline]
    fn bucket(&self, bits: u32, x: i64, y: i64) -> usize {
        let row = (y as u64 ^ u64::from(bits) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 44;
        row.wrapping_add(x as u64) as usize & (self.buckets.len() - 1)
    }

    fn grow_buckets(&mut self) {
        let wanted = (2 * self.entries.len()).next_power_of_two().max(FEWEST_BUCKETS);
        if wanted == self.buckets.len() {
            return;
        }
        self.buckets = vec![Vec::new(); wanted];
        for index in 0..self.entries.len() {
            if let Some(entry) = &self.entries[index] {
                let bucket = self.bucket_of(entry);
                self.buckets[bucket].push((entry.bounds, index as u16));
            }
        }
    }
}
