//! Serializes a `Vec` in one copy instead of field by field:
//! `#[serde(with = "bitstep_core::bulk")]`.
//!
//! The items must be [`Pod`], with fixed-width fields that serde writes unchanged and in order.
//! JSON and diffs still name each field.
//!
//! ```
//! use bitstep_core::{Vec2, codec};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Swarm {
//!     #[serde(with = "bitstep_core::bulk")]
//!     places: Vec<Vec2>,
//! }
//!
//! let bytes = codec::canonical(&Swarm { places: vec![Vec2::X; 1000] });
//! assert_eq!(bytes.len(), 8 + 16_000);
//! assert_eq!(codec::from_canonical::<Swarm>(&bytes)?.places[999], Vec2::X);
//! # Ok::<(), codec::DecodeError>(())
//! ```

use bytemuck::Pod;
use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::codec;

/// Serializes the items, for `#[serde(with)]`.
///
/// # Errors
/// If the serializer fails or, in a debug build, the last item's canonical bytes differ from its
/// bytes in memory.
pub fn serialize<T: Pod + Serialize, S: Serializer>(
    items: &[T],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        return items.serialize(serializer);
    }
    if cfg!(target_endian = "big") {
        let mut bytes = Vec::with_capacity(size_of_val(items));
        for item in items {
            codec::append_canonical(item, &mut bytes);
        }
        return serializer.serialize_bytes(&bytes);
    }
    if cfg!(debug_assertions)
        && items.last().is_some_and(|it| codec::canonical(it) != bytemuck::bytes_of(it))
    {
        return Err(S::Error::custom("an item in bulk must be written as it lies in memory"));
    }
    serializer.serialize_bytes(bytemuck::cast_slice(items))
}

/// Deserializes the items, for `#[serde(with)]`.
///
/// # Errors
/// If the input is not a list of `T`.
pub fn deserialize<'de, T: Pod + DeserializeOwned, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    const { assert!(size_of::<T>() > 0, "an item in bulk must have a size") };
    if deserializer.is_human_readable() {
        return Vec::deserialize(deserializer);
    }
    let bytes = ByteBuf::deserialize(deserializer)?;
    bytes
        .chunks(size_of::<T>())
        .map(|item| codec::from_canonical(item).map_err(D::Error::custom))
        .collect()
}
