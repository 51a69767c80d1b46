//! Binary serialization. This is the only module that uses bincode.

use std::cell::Cell;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The bytes could not be decoded as the expected type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

/// The most that decoding one value may allocate, in bytes, whatever lengths the bytes claim.
const ALLOCATION_LIMIT: usize = STATE_LIMIT + (1 << 20);
/// The largest state that can be sent, stored or compared, in canonical bytes.
#[doc(hidden)]
pub const STATE_LIMIT: usize = 16 << 20;

const CANONICAL: bincode::config::Configuration<
    bincode::config::LittleEndian,
    bincode::config::Fixint,
> = bincode::config::legacy();

thread_local! {
    /// Whether the current serialization is for a checksum. Serde has no way to pass such context.
    pub(crate) static IS_FOR_CHECKSUM: Cell<bool> = const { Cell::new(false) };
}

/// Serializes a value to its canonical bytes: little-endian, with fixed-width integers and 64-bit
/// lengths. Checksums and replays use this encoding.
///
/// # Panics
/// If the type cannot be written without field names, as with `#[serde(flatten)]`.
pub fn canonical<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    append_canonical(value, &mut bytes);
    bytes
}

/// Returns the bytes that a checksum covers: like [`canonical`], but each [`Shared`](crate::Shared)
/// is replaced by its hash.
#[doc(hidden)]
pub fn checksummed<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    with_hashes(|| append_canonical(value, &mut bytes));
    bytes
}

/// While `write` runs, each [`Shared`](crate::Shared) is written as its hash.
#[inline]
pub(crate) fn with_hashes(write: impl FnOnce()) {
    /// Restores the flag, even if `write` panics.
    struct Restore(bool);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            IS_FOR_CHECKSUM.set(self.0);
        }
    }

    let _restore = Restore(IS_FOR_CHECKSUM.replace(true));
    write();
}

pub(crate) fn append_canonical<T: Serialize + ?Sized>(value: &T, to: &mut impl std::io::Write) {
    bincode::serde::encode_into_std_write(value, to, CANONICAL).expect(NEEDS_NAMES);
}

/// Reads what [`canonical`] wrote.
///
/// # Errors
/// If the bytes are not a `T`, some are left over, or decoding would allocate over 17 MiB.
pub fn from_canonical<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    decode_all(bytes, CANONICAL.with_limit::<ALLOCATION_LIMIT>())
}

/// Serializes a value with variable-width integers, for packets.
///
/// # Panics
/// As [`canonical`].
#[doc(hidden)]
pub fn compact<T: Serialize>(value: &T) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect(NEEDS_NAMES)
}

/// Reads what [`compact`] wrote.
///
/// # Errors
/// As [`from_canonical`].
#[doc(hidden)]
pub fn from_compact<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    decode_all(bytes, bincode::config::standard().with_limit::<ALLOCATION_LIMIT>())
}

const NEEDS_NAMES: &str = "states, inputs and packets must be plain serde structs and enums";

fn decode_all<T: DeserializeOwned>(
    bytes: &[u8],
    config: impl bincode::config::Config,
) -> Result<T, DecodeError> {
    match bincode::serde::decode_from_slice(bytes, config) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok((_, used)) => Err(DecodeError(format!("{} bytes left over", bytes.len() - used))),
        Err(bincode::error::DecodeError::Serde(_)) => Err(DecodeError(
            "its type needs field names to be read: take `tag`, `untagged` and `flatten` off it"
                .to_owned(),
        )),
        Err(error) => Err(DecodeError(error.to_string())),
    }
}
