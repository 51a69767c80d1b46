//! Each game's actions. The views handle touch themselves, so no action has an on-screen control.

use bitstep_view::Action;
use bitstep_view::KeyCode::{self, Backspace, Enter, Equal, F, G, H, Minus, Space, Tab};
use bitstep_view::PadInput::{self, LeftShoulder, North, RightShoulder, South, West};

const fn button(name: &'static str, keys: &'static [KeyCode], pad: &'static [PadInput]) -> Action {
    Action::button(name).keys(keys).pad(pad).off_screen()
}

pub const MOVE: Action = Action::MOVE.off_screen();
pub const ZOOM_IN: Action = button("Zoom in", &[Equal], &[RightShoulder]);
pub const ZOOM_OUT: Action = button("Zoom out", &[Minus], &[LeftShoulder]);

pub mod saucers {
    use super::*;

    pub const PICK: Action = button("Pick a saucer", &[Tab], &[West]);
    pub const SHAPE: Action = button("Shape, or spend first", &[Enter], &[South]);
    pub const LEADER: Action = button("Leader, or spend last", &[Space], &[North]);
    pub const BY_HAND: Action = button("Fly by hand", &[F], &[PadInput::RightTrigger]);
    pub const CANCEL: Action = button("Cancel", &[Backspace], &[PadInput::LeftTrigger]);
    pub const ALL: &[Action] = &[MOVE, PICK, SHAPE, LEADER, BY_HAND, CANCEL, ZOOM_IN, ZOOM_OUT];
}

pub mod tanks {
    use super::*;

    pub const FIRE: Action =
        button("Fire", &[Space, Enter], &[South, North, PadInput::RightTrigger]);
    pub const PREMIUM: Action = button("Fire a premium shell", &[], &[PadInput::LeftTrigger]);
    pub const NEXT_TANK: Action = button("Next tank", &[Tab], &[West]);
    pub const GUN: Action = button("Aim by mouse, or not", &[G], &[]);
    pub const ALL: &[Action] = &[MOVE, FIRE, PREMIUM, NEXT_TANK, GUN];
}

pub mod pursuit {
    use super::*;

    pub const HINTS: Action = button("Hints", &[Tab, H], &[West]);
    pub const AUTOPILOT: Action = button("Autopilot", &[Space], &[North]);
    pub const UNDO: Action = button("Undo", &[Backspace], &[PadInput::LeftTrigger]);
    pub const SHOW_ALL: Action = button("Show all", &[F], &[PadInput::RightTrigger]);
    pub const EARLIER: Action =
        button("Earlier mistake", &[KeyCode::Left], &[PadInput::DPadLeft, PadInput::LeftStickLeft]);
    pub const LATER: Action =
        button("Next mistake", &[KeyCode::Right], &[PadInput::DPadRight, PadInput::LeftStickRight]);
    /// The review's two actions are left out, because they share their keys with `MOVE`.
    pub const ALL: &[Action] = &[MOVE, HINTS, AUTOPILOT, UNDO, SHOW_ALL, ZOOM_IN, ZOOM_OUT];
}
