//! Parses untrusted JSON within limits. Limiting its size is not enough: two bytes of nested lists
//! take 300 in memory, and `diff` repeats a long key in the path of every field under it.

use std::fmt;

use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

/// The most values in one block, and the most lists and objects among them.
const VALUE_LIMIT: usize = 1 << 16;
const CONTAINER_LIMIT: usize = 1 << 14;
/// The most bytes in the path to a value, such as `.setup.picks[1]`.
const PATH_LIMIT: usize = 128;

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    check(bytes)?;
    serde_json::from_slice(bytes)
}

/// Checks that the text is within the limits, without building its values.
pub fn check(bytes: &[u8]) -> serde_json::Result<()> {
    let walk = Walk { seen: &mut Seen::default(), path_length: 0 };
    walk.deserialize(&mut serde_json::Deserializer::from_slice(bytes))
}

#[derive(Default)]
struct Seen {
    values: usize,
    containers: usize,
}

/// Visits a value recursively, and counts what it contains.
struct Walk<'a> {
    seen: &'a mut Seen,
    /// The length of the path to the value, in bytes.
    path_length: usize,
}

fn check_limit<E: Error>(count: usize, limit: usize, what: &str) -> Result<(), E> {
    if count > limit { Err(E::custom(format!("over the limit of {limit} {what}"))) } else { Ok(()) }
}

impl Walk<'_> {
    fn open_container<E: Error>(&mut self) -> Result<(), E> {
        self.seen.containers += 1;
        check_limit(self.seen.containers, CONTAINER_LIMIT, "lists and objects")
    }

    fn deeper_by(&mut self, bytes: usize) -> Walk<'_> {
        Walk { seen: self.seen, path_length: self.path_length + bytes }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        self.seen.values += 1;
        check_limit(self.seen.values, VALUE_LIMIT, "values")?;
        check_limit(self.path_length, PATH_LIMIT, "bytes in a field's path")?;
        json.deserialize_any(self)
    }
}

/// Generates visitor methods that accept a scalar value.
macro_rules! accept {
    ($($visit:ident($($leaf:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $leaf)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_str(&str));
    accept!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.open_container()?;
        for index in 0_usize.. {
            let digits = 1 + index.checked_ilog10().unwrap_or(0) as usize;
            if items.next_element_seed(self.deeper_by("[]".len() + digits))?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        self.open_container()?;
        while let Some(key) = fields.next_key::<String>()? {
            fields.next_value_seed(self.deeper_by(".".len() + key.len()))?;
        }
        Ok(())
    }
}
