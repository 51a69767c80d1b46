//! A seat's answer when it is asked for an input.

use crate::PackedInput;

/// What a seat says when it is asked for an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// The seat's input.
    Input(PackedInput),
    /// Not ready yet. The match waits, and the seat is asked again later.
    Wait,
    /// The seat has left for good, with this reason. It is not asked again.
    Gone(String),
}

impl Reply {
    /// The input, if there is one.
    pub fn into_input(self) -> Option<PackedInput> {
        if let Self::Input(input) = self { Some(input) } else { None }
    }
}
