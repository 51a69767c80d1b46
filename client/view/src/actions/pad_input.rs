//! The buttons, triggers and sticks of a gamepad.

/// A button, trigger or stick direction on a gamepad. Each has a value from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum PadInput {
    /// The lowest of the four buttons on the right: A on an Xbox pad.
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    Select,
    LeftStickPress,
    RightStickPress,
    DPadUp,
    DPadLeft,
    DPadDown,
    DPadRight,
    LeftStickUp,
    LeftStickLeft,
    LeftStickDown,
    LeftStickRight,
    RightStickUp,
    RightStickLeft,
    RightStickDown,
    RightStickRight,
}

use PadInput::*;

impl PadInput {
    /// Up, left, down and right, for [`Action::pad`](super::Action::pad).
    pub const LEFT_STICK: &[Self] = &[LeftStickUp, LeftStickLeft, LeftStickDown, LeftStickRight];
    /// The same for the right stick.
    pub const RIGHT_STICK: &[Self] =
        &[RightStickUp, RightStickLeft, RightStickDown, RightStickRight];

    /// Every variant in order, with its name for the player.
    pub(crate) const ALL: [(Self, &str); 23] = [
        (South, "south"),
        (East, "east"),
        (West, "west"),
        (North, "north"),
        (LeftShoulder, "left shoulder"),
        (RightShoulder, "right shoulder"),
        (LeftTrigger, "left trigger"),
        (RightTrigger, "right trigger"),
        (Select, "select"),
        (LeftStickPress, "left stick press"),
        (RightStickPress, "right stick press"),
        (DPadUp, "cross up"),
        (DPadLeft, "cross left"),
        (DPadDown, "cross down"),
        (DPadRight, "cross right"),
        (LeftStickUp, "left stick up"),
        (LeftStickLeft, "left stick left"),
        (LeftStickDown, "left stick down"),
        (LeftStickRight, "left stick right"),
        (RightStickUp, "right stick up"),
        (RightStickLeft, "right stick left"),
        (RightStickDown, "right stick down"),
        (RightStickRight, "right stick right"),
    ];

    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().map(|(input, _)| input)
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[test]
fn the_list_is_in_the_order_of_the_variants() {
    assert!(PadInput::all().enumerate().all(|(index, input)| input as usize == index));
}
