//! Winds on to the next frame in which a field has another value.

use std::time::Duration;

use serde_json::Value;
use web_time::Instant;

use super::panel::Field;
use super::state::State;
use crate::view::Sounds;

/// How long the search may take in each drawn frame.
const SEARCHING_TIME: Duration = Duration::from_millis(12);

pub struct NextChange {
    field: Field,
    start: u32,
    /// The field's value in each replay, at the start.
    values: Vec<Option<Value>>,
}

pub enum Progress {
    Searching,
    Found,
    /// The position is back where the search began.
    NotFound,
}

impl NextChange {
    pub fn new(field: Field, state: &mut State) -> Self {
        state.is_playing = false;
        Self { start: state.frame(), values: values(&field, state), field }
    }

    pub fn search_on(&mut self, state: &mut State) -> Progress {
        let began = Instant::now();
        while began.elapsed() < SEARCHING_TIME {
            if state.is_at_end() {
                state.seek(self.start.into());
                return Progress::NotFound;
            }
            state.seek(f64::from(state.frame()) + 1.0);
            state.follow_position(Duration::ZERO, &mut Sounds::default());
            let now = values(&self.field, state);
            // A note is absent from the frames between those that log it, which is no news.
            let has_changed = if self.field.is_note() {
                now.iter().any(Option::is_some)
            } else {
                now != self.values
            };
            if has_changed {
                return Progress::Found;
            }
        }
        Progress::Searching
    }
}

fn values(field: &Field, state: &State) -> Vec<Option<Value>> {
    state.replays.iter().map(|replay| field.value_in(replay.presented.current())).collect()
}
