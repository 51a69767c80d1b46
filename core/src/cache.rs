//! Working memory that is left out of checksums and saved states.

use std::fmt;
use std::ops::DerefMut;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Working memory that is stored in a state but never serialized, such as a search tree or a path
/// finder's table.
///
/// Snapshots share the cache, so after a rollback it still holds entries from mispredicted frames.
/// A deserialized state has an empty cache. A step must therefore have the same result whatever the
/// cache holds: store with each entry the data that it was computed from. `check_game` tests this.
///
/// ```
/// use std::collections::HashMap;
/// use bitstep_core::{Cache, Fixed, codec};
///
/// let roots: Cache<HashMap<i32, Fixed>> = Cache::default();
/// let snapshot = roots.clone();
/// roots.lock().entry(2).or_insert_with(|| Fixed::int(2).sqrt());
/// assert_eq!((snapshot.lock().len(), codec::canonical(&roots).len()), (1, 0));
/// ```
#[derive(Default)]
pub struct Cache<T>(Arc<Mutex<T>>);

impl<T: Default> Cache<T> {
    /// Locks the cache until the guard is dropped. Drop the guard before locking again.
    pub fn lock(&self) -> impl DerefMut<Target = T> {
        self.0.lock().unwrap_or_else(|poisoned| {
            // A panic may have left the contents half updated.
            self.0.clear_poison();
            let mut contents = poisoned.into_inner();
            *contents = T::default();
            contents
        })
    }
}

impl<T> Clone for Cache<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

/// All caches compare equal.
impl<T> PartialEq for Cache<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Cache<T> {}

impl<T> fmt::Debug for Cache<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cache")
    }
}

impl<T> Serialize for Cache<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

impl<'de, T: Default> Deserialize<'de> for Cache<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer).map(|()| Self::default())
    }
}
