//! Numbers in inputs, held as small integers.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Fixed;
use super::decimal::read_number;

/// A number in an input, held as a small integer `T` that counts steps of `1 / STEPS`.
///
/// The binary encoding is that integer, which keeps packets and replays small. The JSON is a plain
/// number in the game's units, which is clamped if out of range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quantised<T, const STEPS: i32>(pub T);

macro_rules! quantised_over {
    ($($integer:ty),*) => {$(
        impl<const STEPS: i32> Quantised<$integer, STEPS> {
            /// Rounds to the nearest step, clamped to the integer's range.
            pub fn nearest(value: Fixed) -> Self {
                let least = Self(<$integer>::MIN).value();
                let most = Self(<$integer>::MAX).value();
                let held = value.clamp(least, most);
                Self((held * STEPS).round() as $integer)
            }

            /// The number in the game's units.
            pub const fn value(self) -> Fixed {
                Fixed::ratio(self.0 as i64, STEPS as i64)
            }
        }

        impl<const STEPS: i32> Serialize for Quantised<$integer, STEPS> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    self.value().serialize(serializer)
                } else {
                    self.0.serialize(serializer)
                }
            }
        }

        impl<'de, const STEPS: i32> Deserialize<'de> for Quantised<$integer, STEPS> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return <$integer>::deserialize(deserializer).map(Self);
                }
                // Clamped into the range of `Fixed`, so that a huge number becomes the last step.
                let value = read_number(deserializer)?.clamp(-1e9, 1e9);
                Ok(Self::nearest(Fixed::from_f64(value).unwrap_or_default()))
            }
        }
    )*};
}

quantised_over!(u8, i8, u16, i16);
