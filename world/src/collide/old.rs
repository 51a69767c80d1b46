//! An index of the last step's contacts, by pair.

use crate::contact::Contact;

/// So many pairs are compared at once. Few bodies own more contacts.
const WINDOW: usize = 8;

#[derive(Default)]
pub struct OldContacts {
    /// Each contact's pair, and then [`WINDOW`] that are after all others.
    pairs: Vec<u32>,
    /// By body: the index of the first contact that it owns, or any index if it owns none.
    starts: Vec<u32>,
    /// For the first contact of each pair: whether that pair still has one.
    is_kept: Vec<bool>,
}

impl OldContacts {
    pub fn index(&mut self, contacts: &[Contact], body_count: usize) {
        self.pairs.resize(contacts.len(), 0);
        self.starts.resize(body_count, 0);
        let starts = &mut self.starts[..];
        for (index, (contact, pair)) in contacts.iter().zip(&mut self.pairs).enumerate().rev() {
            *pair = contact.pair();
            starts[usize::from(contact.body_b)] = index as u32;
        }
        self.pairs.extend([u32::MAX; WINDOW]);
        self.is_kept.clear();
        self.is_kept.resize(contacts.len(), false);
    }

    /// The index of a pair's first contact if it has one, or else of any, or 0.
    #[inline]
    pub fn first_of(&self, pair: u32) -> u32 {
        let last = self.is_kept.len().saturating_sub(1);
        let start = (self.starts[(pair >> 16) as usize] as usize).min(last);
        let before: u32 =
            self.pairs[start..][..WINDOW].iter().map(|old| u32::from(*old < pair)).sum();
        let mut index = start + before as usize;
        if (before as usize == WINDOW) & (self.pairs[start] >> 16 == pair >> 16) {
            index = self.pairs.partition_point(|old| *old < pair);
        }
        index.min(last) as u32
    }

    #[inline]
    pub fn keep(&mut self, first: u32, pair: u32) {
        if let Some(is_kept) = self.is_kept.get_mut(first as usize) {
            *is_kept |= self.pairs[first as usize] == pair;
        }
    }

    /// The index of the first contact of each pair that has not been kept.
    pub fn lost(&self) -> impl Iterator<Item = usize> {
        const CHUNK: usize = 16;
        let chunks = self.is_kept.chunks(CHUNK).enumerate().filter(|(_, it)| *it != [true; CHUNK]);
        let indices = chunks.flat_map(|(number, chunk)| (number * CHUNK..).take(chunk.len()));
        indices.filter(|&index| {
            !self.is_kept[index] && (index == 0 || self.pairs[index - 1] != self.pairs[index])
        })
    }
}
