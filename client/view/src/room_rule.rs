//! A number in a config that the menu and a host can change.

use serde_json::Value;

/// A whole number in a game's config, which the menu and a room's host can step through.
#[derive(Clone, Copy, Debug)]
pub struct RoomRule {
    /// The rule's label, such as `Minutes`.
    pub label: &'static str,
    /// The rule's key in the config.
    pub key: &'static str,
    /// Config units per displayed unit, such as 3600 frames per minute.
    pub unit: u32,
    /// The numbers to offer, as they are shown, in rising order.
    pub steps: &'static [u32],
}

impl RoomRule {
    /// The rule's value in a config, in displayed units.
    #[doc(hidden)]
    pub fn shown_in(&self, config: &Value) -> u32 {
        (config[self.key].as_f64().unwrap_or(0.0) / f64::from(self.unit)).round() as u32
    }

    /// The config's value after a step, or `None` if there is no further step.
    #[doc(hidden)]
    pub fn stepped(&self, config: &Value, way: Step) -> Option<u32> {
        let now = self.shown_in(config);
        let step = match way {
            Step::Less => self.steps.iter().rfind(|step| **step < now),
            Step::More => self.steps.iter().find(|step| **step > now),
        };
        Some(step? * self.unit)
    }
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Step {
    Less,
    More,
}
