//! Serialization of [`Fixed`]: raw bits in binary, a plain number in JSON and TOML.

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

use super::Fixed;
use super::number::{SCALE, divide_to_nearest};

/// Ten decimal places tell any two values apart.
const MOST_PLACES: u32 = 10;

impl Fixed {
    /// The shortest decimal that parses back to this value, so that 1.038 stays 1.038. Above 2²¹ a
    /// float cannot hold every bit, so the result is the nearest float.
    #[allow(clippy::float_arithmetic, reason = "one IEEE division is the same everywhere")]
    fn shortest_decimal(self) -> f64 {
        for places in 1..=MOST_PLACES {
            let power = 10_i64.pow(places);
            let digits = divide_to_nearest(self.wide() * i128::from(power), SCALE);
            let decimal = digits as f64 / power as f64;
            if Self::from_f64(decimal) == Some(self) {
                return decimal;
            }
        }
        self.to_f64()
    }
}

impl Serialize for Fixed {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            serializer.serialize_i64(self.to_bits())
        } else if self.wide() % SCALE == 0 {
            serializer.serialize_i64(self.round())
        } else {
            serializer.serialize_f64(self.shortest_decimal())
        }
    }
}

impl<'de> Deserialize<'de> for Fixed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return i64::deserialize(deserializer).map(Self::from_bits);
        }
        let value = read_number(deserializer)?;
        Self::from_f64(value)
            .ok_or_else(|| de::Error::custom(format_args!("{value:e} is out of range")))
    }
}

/// Like `f64::deserialize`, but its errors ask for "a number" rather than an `f64`.
pub(super) fn read_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    struct Number;

    impl Visitor<'_> for Number {
        type Value = f64;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a number")
        }

        fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
            Ok(value as f64)
        }

        fn visit_u64<E>(self, value: u64) -> Result<f64, E> {
            Ok(value as f64)
        }

        fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
            Ok(value)
        }
    }

    deserializer.deserialize_f64(Number)
}
