//! Named values that a game logs from its rules.

use std::cell::RefCell;
use std::fmt;
use std::panic::Location;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::to_json;
use crate::{SourceLine, trace};

/// The most notes that one frame keeps.
const NOTE_LIMIT: usize = 10_000;

/// A value that the rules have logged with [`note`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// The name that it was given.
    pub name: String,
    /// The value, as JSON.
    pub value: Value,
    /// The line that logged it.
    pub source: SourceLine,
    /// How many traced operations of its frame came before it.
    #[doc(hidden)]
    pub after_operations: usize,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}

thread_local! {
    /// `None` outside a simulation's step, as when an AI tries the rules out.
    static NOTES: RefCell<Option<Vec<Note>>> = const { RefCell::new(None) };
}

/// Logs a named value from [`Game::step`](crate::Game::step).
///
/// Printing there would repeat a line at every rollback, and show guesses that never came true. A
/// note belongs to its frame, and is shown once, when the frame is final. It is not part of the
/// state. Only a build with debug assertions keeps notes; in any other, this call compiles to nothing.
///
/// ```
/// # let (seat, speed) = (0, bitstep_core::Fixed::ONE);
/// bitstep_core::note("kick", (seat, speed));
/// ```
#[inline]
#[cfg_attr(debug_assertions, track_caller)]
pub fn note(name: &str, value: impl Serialize) {
    if trace::IS_TRACED
        && let Some(mut notes) = NOTES.take()
    {
        if notes.len() < NOTE_LIMIT {
            notes.push(Note {
                name: name.to_owned(),
                value: to_json(&value),
                source: Location::caller().into(),
                after_operations: trace::operations_so_far(),
            });
        }
        NOTES.set(Some(notes));
    }
}

/// Runs a step, and replaces `notes` with those that it logs.
#[cfg(debug_assertions)]
pub fn collect<T>(notes: &mut Vec<Note>, step: impl FnOnce() -> T) -> T {
    let outer = NOTES.replace(Some(Vec::new()));
    let result = step();
    *notes = NOTES.replace(outer).unwrap_or_default();
    result
}
