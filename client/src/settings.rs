//! The player's settings, saved as JSON.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::platform;
use crate::view::Sensitivity;
use bitstep_view::internal::actions::Binding;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub name: String,
    /// From 0 to 1.
    pub volume: f32,
    pub full_screen: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub less_motion: bool,
    /// How fast keys and sticks steer, as a multiple of the default speed.
    pub stick_speed: f32,
    /// The fraction of a stick's travel that does nothing.
    pub dead_zone: f32,
    /// How far ahead of a finger its piece is, in logical pixels.
    pub finger_lead: f32,
    /// The address of a club's room server; empty for none.
    pub server: String,
    /// The actions that have been rebound.
    pub controls: Vec<Binding>,
    /// Keys written by a later version, preserved on saving.
    #[serde(flatten)]
    unknown_keys: Map<String, Value>,
}

impl Default for Settings {
    fn default() -> Self {
        let Sensitivity { stick_speed, dead_zone, finger_lead } = Sensitivity::default();
        Self {
            name: String::new(),
            volume: 0.7,
            full_screen: false,
            less_motion: false,
            stick_speed,
            dead_zone,
            finger_lead,
            server: String::new(),
            controls: Vec::new(),
            unknown_keys: Map::new(),
        }
    }
}

impl Settings {
    /// Returns the saved settings, or the defaults and an error message if they cannot be read.
    pub fn load() -> (Self, Option<String>) {
        match Self::read() {
            Ok(settings) => (settings, None),
            Err(error) => {
                let place = platform::settings_place();
                let problem = format!(
                    "the settings in {place} cannot be read ({error:#}), so the defaults are used"
                );
                (Self::default(), Some(problem))
            }
        }
    }

    /// Applies `change` to these settings and to the saved ones, which are reloaded first, as another
    /// window may have changed them. A file that cannot be read is not overwritten.
    pub fn change(&mut self, change: impl Fn(&mut Self)) -> Result<()> {
        let changed = |mut settings: Self| {
            change(&mut settings);
            settings.within_limits()
        };
        *self = changed(self.clone());
        let place = platform::settings_place();
        let saved = Self::read()
            .with_context(|| format!("to keep changes, first mend or delete {place}"))?;
        platform::write_settings(&serde_json::to_string_pretty(&changed(saved))?)
            .with_context(|| format!("cannot save the settings in {place}"))
    }

    pub fn sensitivity(&self) -> Sensitivity {
        let Self { stick_speed, dead_zone, finger_lead, .. } = *self;
        Sensitivity { stick_speed, dead_zone, finger_lead }
    }

    fn read() -> Result<Self> {
        Self::parse(&platform::read_settings()?)
    }

    fn within_limits(self) -> Self {
        Self {
            volume: self.volume.clamp(0.0, 1.0),
            stick_speed: self.stick_speed.clamp(0.5, 2.0),
            dead_zone: self.dead_zone.clamp(0.0, 0.5),
            finger_lead: self.finger_lead.clamp(0.0, 100.0),
            ..self
        }
    }

    fn parse(text: &str) -> Result<Self> {
        // Some editors start a file with a byte order mark.
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        let settings: Self = serde_json::from_str(text)?;
        Ok(settings.within_limits())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_release_0_1_0_opens_whole() {
        let saved = r#"{"name": "Blue", "volume": 0.25, "full_screen": true, "stick_speed": 1.5,
            "dead_zone": 0.375, "finger_lead": 60.0}"#;
        let expected = Settings {
            name: "Blue".to_owned(),
            volume: 0.25,
            full_screen: true,
            stick_speed: 1.5,
            dead_zone: 0.375,
            finger_lead: 60.0,
            ..Settings::default()
        };
        assert_eq!(Settings::parse(saved).unwrap(), expected);
    }

    #[test]
    fn a_released_file_with_a_server_and_controls_opens_whole() {
        let saved = include_str!("../../tests/released/0.1.0-second/settings.json");
        let settings = Settings::parse(saved).unwrap();
        assert_eq!(
            (&*settings.server, settings.unknown_keys.len()),
            ("https://play.example.org", 0)
        );
        assert_eq!(serde_json::json!(settings), saved.parse::<Value>().unwrap());
    }

    #[test]
    fn a_file_from_an_editor_or_a_later_version_opens_whole() {
        let text =
            "\u{feff}{\r\n \"name\": \"Юля\", \"volume\": 1, \"dead_zone\": 9, \"later\": [1]}\r\n";
        let settings = Settings::parse(text).unwrap();
        assert_eq!((&*settings.name, settings.volume, settings.dead_zone), ("Юля", 1.0, 0.5));
        assert_eq!(serde_json::json!(settings)["later"], serde_json::json!([1]));
    }
}
