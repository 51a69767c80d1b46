//! A chunked copy-on-write list of rarely changing items. Snapshots copy and hash only what has
//! changed.

use bitstep_core::Shared;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A snapshot copies one pointer per chunk, and a change copies one per entry of its chunk.
const CHUNK: usize = 64;

type Place<T> = Option<Shared<T>>;

#[derive(Debug, PartialEq, Eq)]
pub struct Table<T> {
    chunks: Vec<Shared<Vec<Place<T>>>>,
}

impl<T> Table<T> {
    /// The length, including empty entries. It never shrinks.
    pub fn place_count(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Shared<T>> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)?.as_ref()
    }

    /// Sets an entry and returns the old one, growing the table if needed.
    pub fn replace(&mut self, index: usize, item: Place<T>) -> Place<T> {
        while self.place_count() <= index {
            self.push(None);
        }
        std::mem::replace(
            &mut Shared::make_mut(&mut self.chunks[index / CHUNK])[index % CHUNK],
            item,
        )
    }

    /// Each item, with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.places().enumerate().filter_map(|(index, place)| Some((index, &**place.as_ref()?)))
    }

    /// Updates this table to match `newer`. Calls `changed` with the index, old item and new item
    /// of each entry that differs.
    pub fn follow(
        &mut self,
        newer: &Self,
        mut changed: impl FnMut(usize, Option<&Shared<T>>, Option<&Shared<T>>),
    ) {
        let mut is_same_table = true;
        for chunk in 0..self.chunks.len().max(newer.chunks.len()) {
            if is_same(self.chunks.get(chunk), newer.chunks.get(chunk)) {
                continue;
            }
            is_same_table = false;
            for index in chunk * CHUNK..(chunk + 1) * CHUNK {
                if !is_same(self.get(index), newer.get(index)) {
                    changed(index, self.get(index), newer.get(index));
                }
            }
        }
        if !is_same_table {
            self.chunks.clone_from(&newer.chunks);
        }
    }

    fn places(&self) -> impl Iterator<Item = &Place<T>> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    fn push(&mut self, item: Place<T>) {
        match self.chunks.last_mut().filter(|last| last.len() < CHUNK) {
            Some(last) => Shared::make_mut(last).push(item),
            None => self.chunks.push(Shared::new(vec![item])),
        }
    }
}

fn is_same<T>(a: Option<&Shared<T>>, b: Option<&Shared<T>>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => Shared::ptr_eq(a, b),
        _ => a.is_none() && b.is_none(),
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self { chunks: self.chunks.clone() }
    }
}

/// In JSON a table is one flat list, so that a diff shows an item's own index.
impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_seq(self.places())
        } else {
            self.chunks.serialize(serializer)
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let chunks: Vec<Vec<Place<T>>> = match deserializer.is_human_readable() {
            true => vec![Vec::deserialize(deserializer)?],
            false => Vec::deserialize(deserializer)?,
        };
        let mut table = Self::default();
        for place in chunks.into_iter().flatten() {
            table.push(place);
        }
        Ok(table)
    }
}
