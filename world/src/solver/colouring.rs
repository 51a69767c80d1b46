//! Graph colouring: sorts constraints into batches in which no dynamic body appears twice, so that
//! all lanes can be solved at once.

use crate::simd::LANES;

/// The first half are for constraints between two dynamic bodies, the second for those with only
/// one.
const COLOURS: usize = 64;
/// A constraint for which no colour is left has a batch to itself.
const ALONE: u8 = COLOURS as u8;
/// Marks an empty lane. It is past the end of any list of constraints.
const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub struct Colouring {
    /// By slot: a bit for each colour that the body's constraints use.
    used: Vec<u64>,
    colours: Vec<u8>,
    /// The constraint in each lane of each batch, or [`EMPTY`].
    pub batches: Vec<[u32; LANES]>,
}

/// Whether constraints against an immovable body are solved after all others. That gives them
/// priority, so that nothing is pressed through the ground.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchored {
    Last,
    Anywhere,
}

impl Colouring {
    pub fn begin(&mut self, slot_count: usize, constraint_count: usize) {
        self.used.clear();
        self.used.resize(slot_count, 0);
        self.colours.resize(constraint_count, ALONE);
    }

    /// Gives a constraint the first colour that is free for both slots. Slot 0 is any body that is
    /// not dynamic.
    #[inline]
    pub fn colour(&mut self, constraint: usize, [a, b]: [u16; 2], anchored: Anchored) {
        let allowed = match (anchored, a) {
            (Anchored::Anywhere, _) => u64::MAX,
            (Anchored::Last, 0) => u64::MAX << (COLOURS / 2),
            (Anchored::Last, _) => u64::MAX >> (COLOURS / 2),
        };
        let free = allowed & !(self.used[usize::from(a)] | self.used[usize::from(b)]);
        let lowest = free & free.wrapping_neg();
        self.used[usize::from(a)] |= lowest;
        self.used[usize::from(b)] |= lowest;
        self.used[0] = 0;
        self.colours[constraint] = free.trailing_zeros() as u8;
    }

    pub fn finish(&mut self) {
        let mut next_places = [0; COLOURS + 1];
        let room = |colour: u8| if colour == ALONE { LANES } else { 1 };
        for &colour in &self.colours {
            next_places[usize::from(colour)] += room(colour);
        }
        let mut end = 0;
        for next in &mut next_places {
            let start = end;
            end += next.next_multiple_of(LANES);
            *next = start;
        }
        self.batches.clear();
        self.batches.resize(end / LANES, [EMPTY; LANES]);
        let places = self.batches.as_flattened_mut();
        for (constraint, &colour) in (0..).zip(&self.colours) {
            let next = &mut next_places[usize::from(colour)];
            places[*next] = constraint;
            *next += room(colour);
        }
    }
}
