//! A game's own types, to and from JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ConfigError;

const NEEDS_JSON: &str = "a game's types must have a form in JSON; `check_game` says why";

pub(crate) fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect(NEEDS_JSON)
}

pub(crate) fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(NEEDS_JSON)
}

/// Reads a config, a pick or an input; `whole` is its name in an error that is about no single key.
pub(crate) fn from_json<T: DeserializeOwned>(value: &Value, whole: &str) -> Result<T, ConfigError> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let at_top = error.path().iter().next().is_none();
        let key = if at_top { whole.to_owned() } else { error.path().to_string() };
        ConfigError::new(key, error.into_inner().to_string())
    })
}
