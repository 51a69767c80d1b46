//! A large part of a state that seldom changes.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Checksum;
use crate::codec::{self, IS_FOR_CHECKSUM};

/// A large part of a state that seldom changes, such as a map.
///
/// Copy-on-write: snapshots share the contents until one of them changes them. The contents' hash
/// is cached, and a checksum covers that hash instead of the contents. JSON, diffs and saved states
/// hold the contents.
///
/// ```
/// use bitstep_core::Shared;
///
/// let mut map = Shared::new(vec![0_u8; 100_000]);
/// let snapshot = map.clone();
/// assert!(Shared::ptr_eq(&map, &snapshot));
/// Shared::make_mut(&mut map)[7] = 1;
/// assert_eq!((map[7], snapshot[7]), (1, 0));
/// ```
#[derive(Debug, Default)]
pub struct Shared<T>(Arc<Contents<T>>);

#[derive(Clone, Debug, Default)]
struct Contents<T> {
    value: T,
    hash: OnceLock<u64>,
}

impl<T> Shared<T> {
    /// Wraps a value, which must not have interior mutability.
    pub fn new(value: T) -> Self {
        Self(Arc::new(Contents { value, hash: OnceLock::new() }))
    }

    /// Returns the contents for mutation. They are copied if a snapshot shares them, and rehashed
    /// for the next checksum.
    pub fn make_mut(this: &mut Self) -> &mut T
    where
        T: Clone,
    {
        let contents = Arc::make_mut(&mut this.0);
        contents.hash.take();
        &mut contents.value
    }

    /// Whether `a` and `b` share their contents. Use this only for caches: it must not affect a
    /// state.
    pub fn ptr_eq(a: &Self, b: &Self) -> bool {
        Arc::ptr_eq(&a.0, &b.0)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Self::ptr_eq(self, other) || **self == **other
    }
}

impl<T: Eq> Eq for Shared<T> {}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Contents { value, hash } = &*self.0;
        if IS_FOR_CHECKSUM.get() && !serializer.is_human_readable() {
            serializer.serialize_u64(*hash.get_or_init(|| Checksum::of(&codec::canonical(value)).0))
        } else {
            value.serialize(serializer)
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
