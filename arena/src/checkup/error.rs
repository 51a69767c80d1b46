//! The error of a check.

use std::fmt;

/// A description of the first fault that a check found.
#[derive(thiserror::Error)]
#[error("{0}")]
pub struct CheckError(pub(super) String);

/// Prints the plain message, because `unwrap` uses `Debug`.
impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
