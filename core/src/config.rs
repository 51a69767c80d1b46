use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::Value;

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

/// Refuses a config value outside its range, with a message that names the key and both limits.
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

/// Reads a config, a pick or an input; `whole` is its name in an error that is about no single key.
pub(crate) fn read<T: DeserializeOwned>(value: &Value, whole: &str) -> Result<T, ConfigError> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let at_top = error.path().iter().next().is_none();
        let key = if at_top { whole.to_owned() } else { error.path().to_string() };
        ConfigError::new(key, error.into_inner().to_string())
    })
}
