//! A seat's answer when it is asked for an input.

use crate::PackedInput;

/// What a seat says when it is asked for an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Its input.
    Input(PackedInput),
    /// Nothing yet. The match is held up, and the same is asked again later.
    Wait,
    /// The seat has gone for good, and why. It is not asked again.
    Gone(String),
}

impl Reply {
    /// The input, if there is one.
    pub fn into_input(self) -> Option<PackedInput> {
        if let Self::Input(input) = self { Some(input) } else { None }
    }
}
