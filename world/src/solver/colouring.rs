//! Graph colouring: sorts constraints into batches in which no dynamic body appears twice, so that
//! all lanes can be solved at once. The order within a colour cannot change a result.

use std::ops::Range;

use crate::collide::Slots;

const COLOURS: usize = 64;
/// A constraint for which no colour is left has a batch to itself.
const ALONE: u8 = COLOURS as u8;
/// Marks an empty lane. It is past the end of any list of constraints.
const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub struct Colouring {
    /// The constraint in each lane of each batch, or [`EMPTY`].
    pub places: Vec<u32>,
    /// Ranges of batches within which no dynamic body appears twice, in order.
    pub runs: Vec<Range<usize>>,
    /// What `places` was found for.
    constraints: Vec<Slots>,
    lanes: usize,
    /// By slot: a bit for each colour that the body's constraints use.
    used: Vec<u64>,
    colours: Vec<u8>,
    postponed: Vec<u32>,
}

impl Colouring {
    /// Contacts with an immovable body take the second half of the colours. That gives them
    /// priority, so that nothing is pressed through the ground.
    ///
    /// Colouring in pair order would bias a tall pile to one side and make it sway. So a hash
    /// postpones half of the contacts.
    pub fn colour_contacts(&mut self, contacts: &[Slots], slot_count: usize, lanes: usize) {
        if !self.begin(contacts, slot_count, lanes) {
            return;
        }
        let mut order = std::mem::take(&mut self.postponed);
        order.resize(contacts.len(), 0);
        let mut front = 0;
        for (index, slots) in contacts.iter().enumerate() {
            // Write to both ends, as a branch on a hash would be slow.
            order[front] = index as u32;
            order[contacts.len() - 1 - (index - front)] = index as u32;
            let [a, b] = slots.moving.map(u32::from);
            front += ((b << 16 | a).wrapping_mul(0x9e37_79b1) >> 31) as usize;
        }
        order[front..].reverse();
        let (used, colours) = (&mut self.used[..], &mut self.colours[..]);
        for index in order.iter().map(|index| *index as usize) {
            let slots = contacts[index].dynamic;
            let half = if slots[0] == 0 { COLOURS / 2 } else { 0 };
            colours[index] = first_free(used, slots, u64::MAX >> (COLOURS / 2) << half);
        }
        self.postponed = order;
        self.finish();
    }

    pub fn colour_joints(&mut self, joints: &[Slots], slot_count: usize, lanes: usize) {
        if self.begin(joints, slot_count, lanes) {
            for (colour, slots) in self.colours.iter_mut().zip(joints) {
                *colour = first_free(&mut self.used, slots.dynamic, u64::MAX);
            }
            self.finish();
        }
    }

    /// Returns `false` if the last colouring still holds.
    fn begin(&mut self, constraints: &[Slots], slot_count: usize, lanes: usize) -> bool {
        let bytes = bytemuck::cast_slice::<Slots, u8>;
        if lanes == self.lanes && bytes(constraints) == bytes(&self.constraints) {
            return false;
        }
        self.lanes = lanes;
        constraints.clone_into(&mut self.constraints);
        self.used.clear();
        self.used.resize(slot_count, 0);
        self.colours.resize(constraints.len(), ALONE);
        true
    }

    fn finish(&mut self) {
        let mut next_places = [0; 256];
        let room = |colour: u8| if colour == ALONE { self.lanes } else { 1 };
        for &colour in &self.colours {
            next_places[usize::from(colour)] += room(colour);
        }
        self.runs.clear();
        let mut end = 0;
        for (colour, next) in (0..=ALONE).zip(&mut next_places).filter(|(_, count)| **count > 0) {
            let start = end;
            end += next.next_multiple_of(self.lanes);
            *next = start;
            let batches = start / self.lanes..end / self.lanes;
            match colour {
                ALONE => self.runs.extend(batches.map(|batch| batch..batch + 1)),
                _ => self.runs.push(batches),
            }
        }
        self.places.clear();
        self.places.resize(end, EMPTY);
        for (constraint, &colour) in (0..).zip(&self.colours) {
            let next = &mut next_places[usize::from(colour)];
            self.places[*next] = constraint;
            *next += room(colour);
        }
    }
}

/// Takes the first allowed colour that is free for both slots.
#[inline]
fn first_free(used: &mut [u64], slots: [u16; 2], allowed: u64) -> u8 {
    let [a, b] = slots.map(usize::from);
    let free = allowed & !(used[a] | used[b]);
    let lowest = free & free.wrapping_neg();
    used[a] |= lowest;
    used[b] |= lowest;
    used[0] = 0;
    free.trailing_zeros() as u8
}
