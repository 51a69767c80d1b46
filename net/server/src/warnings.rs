//! Warnings for the server's operator, rate-limited so that no visitor can flood the log.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::lock::lock;

/// The least time between two warnings on one topic.
const GAP: Duration = Duration::from_secs(600);

/// When each topic was last logged.
#[derive(Default)]
pub struct Warnings(Mutex<HashMap<&'static str, Instant>>);

impl Warnings {
    pub fn log(&self, topic: &'static str, text: &str) {
        let mut logged = lock(&self.0);
        if logged.get(topic).is_none_or(|at| at.elapsed() > GAP) {
            logged.insert(topic, Instant::now());
            tracing::warn!("{text}");
        }
    }
}
