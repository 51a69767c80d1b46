//! Errors in a config or a pick, and the check of a range.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A config or a pick that a game cannot play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}`: {problem}")]
pub struct ConfigError {
    key: String,
    problem: String,
}

impl ConfigError {
    /// Names the key at fault, and says what is wrong with its value.
    pub fn new(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }

    pub(crate) fn with_advice(self, advice: &str) -> Self {
        Self { problem: format!("{}; {advice}", self.problem), ..self }
    }
}

/// Checks that a config value is within its range.
///
/// # Errors
/// If it is outside. The message names the key and both limits.
pub fn check_range<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), ConfigError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(ConfigError::new(key, format!("{value} is out of range; it must be {least} to {most}")))
}
