//! Numbers in inputs, held as small integers.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Fixed;
use super::decimal::read_number;

/// A number in an input, held as a small integer `T` that counts steps of `1 / STEPS`.
///
/// In binary it is that integer, which keeps packets and replays small. In JSON it is a plain
/// number in the game's units; one that is too large is clamped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quantised<T, const STEPS: i32>(pub T);

macro_rules! quantised_over {
    ($($integer:ty),*) => {$(
        impl<const STEPS: i32> Quantised<$integer, STEPS> {
            /// The nearest step that the integer can hold.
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
