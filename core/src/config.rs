//! Errors in a config or a pick, and range checks.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// An invalid config or pick.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ConfigError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("`{key}`: {problem}")]
    BadValue { key: String, problem: String },
    /// From the default [`Game::check_state`](crate::Game::check_state).
    #[error("`state`: this game has no check for one")]
    NoStateCheck,
}

impl ConfigError {
    pub(crate) const NO_STATE_CHECK: Self = Self(Cause::NoStateCheck);

    /// Names the key at fault, and says what is wrong with its value.
    pub fn new(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self(Cause::BadValue { key: key.into(), problem: problem.into() })
    }

    pub(crate) fn with_advice(mut self, advice: &str) -> Self {
        if let Cause::BadValue { problem, .. } = &mut self.0 {
            *problem += &format!("; {advice}");
        }
        self
    }

    pub(crate) fn is_no_state_check(&self) -> bool {
        matches!(self.0, Cause::NoStateCheck)
    }
}

/// Checks that a config value is within its range.
///
/// # Errors
/// If it is outside. The message names the key and both limits.
#[inline]
pub fn check_range<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), ConfigError> {
    if range.contains(&value) { Ok(()) } else { Err(out_of_range(key, value, range)) }
}

#[cold]
fn out_of_range<T: Display>(key: &str, value: T, range: RangeInclusive<T>) -> ConfigError {
    let (least, most) = range.into_inner();
    ConfigError::new(key, format!("{value} is out of range; it must be {least} to {most}"))
}
