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

/// Deserializes a config, a pick or an input. An error that concerns no single key is reported
/// under the name `whole`.
pub(crate) fn from_json<T: DeserializeOwned>(value: &Value, whole: &str) -> Result<T, ConfigError> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let at_top = error.path().iter().next().is_none();
        let key = if at_top { whole.to_owned() } else { error.path().to_string() };
        ConfigError::new(key, error.into_inner().to_string())
    })
}

/// Rejects keys that `T` would silently ignore because it lacks `deny_unknown_fields`.
pub(crate) fn check_keys<T: DeserializeOwned>(value: &Value) -> Result<(), ConfigError> {
    let mut unknown = None;
    drop(serde_ignored::deserialize::<_, _, T>(value, |path| {
        unknown.get_or_insert_with(|| path.to_string());
    }));
    unknown.map_or(Ok(()), |key| Err(ConfigError::new(key, "the game has no such key")))
}

#[test]
fn a_mistyped_key_is_named_whatever_the_type_would_do_with_it() {
    use serde_json::json;
    #[derive(serde::Deserialize)]
    struct Lax {
        #[serde(rename = "inner", alias = "within")]
        _inner: Option<Box<Lax>>,
    }
    assert_eq!(check_keys::<Lax>(&json!({"within": {"inner": null}})), Ok(()));
    let error = check_keys::<Lax>(&json!({"inner": {"iner": 1}})).unwrap_err().to_string();
    assert!(error.contains("iner") && error.contains("no such key"), "{error}");
}
