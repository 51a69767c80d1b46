//! A button, an axis or a stick, as a game names it.

use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::Vec2;

use super::pad_input::PadInput;

/// Something that a player can do, with its default keys and pad inputs.
///
/// List a game's actions in [`View::ACTIONS`](crate::View::ACTIONS), and read them through
/// [`Controls::player`](crate::Controls::player). Settings can then rebind them, and a phone shows them
/// on its screen. The name identifies an action, including in the settings file.
///
/// ```
/// use bitstep::view::{Action, Controls, KeyCode, PadInput};
///
/// const JUMP: Action = Action::button("Jump")
///     .keys(&[KeyCode::Space])
///     .second_keys(&[KeyCode::F])
///     .pad(&[PadInput::South]);
/// const AIM: Action = Action::stick("Aim").pad(PadInput::RIGHT_STICK);
///
/// fn jumps(controls: &Controls, seat: u8) -> bool {
///     controls.player(seat).was_pressed(JUMP)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub kind: Kind,
    #[doc(hidden)]
    pub keys: &'static [KeyCode],
    pub(crate) second_keys: &'static [KeyCode],
    pub(crate) pad: &'static [PadInput],
    #[doc(hidden)]
    pub mouse: Option<MouseButton>,
    pub(crate) is_on_screen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum Kind {
    Button,
    Axis,
    Stick,
}

/// What one key can do: press a button, or push an axis or a stick in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Part {
    pub action: Action,
    index: usize,
}

impl Action {
    /// A stick bound to the arrows, to W, A, S and D, and to a pad's left stick and D-pad.
    pub const MOVE: Self = {
        use {KeyCode::*, PadInput::*};
        Self::stick("Move").keys(&[Up, Left, Down, Right]).second_keys(&[W, A, S, D]).pad(&[
            LeftStickUp,
            LeftStickLeft,
            LeftStickDown,
            LeftStickRight,
            DPadUp,
            DPadLeft,
            DPadDown,
            DPadRight,
        ])
    };

    /// A button. Any of its inputs presses it.
    pub const fn button(name: &'static str) -> Self {
        Self::new(name, Kind::Button)
    }

    /// A left-right axis. Its inputs are listed in pairs: left, right.
    pub const fn axis(name: &'static str) -> Self {
        Self::new(name, Kind::Axis)
    }

    /// A two-axis stick. Its inputs are listed in fours: up, left, down, right.
    pub const fn stick(name: &'static str) -> Self {
        Self::new(name, Kind::Stick)
    }

    const fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, keys: &[], second_keys: &[], pad: &[], mouse: None, is_on_screen: true }
    }

    /// The keys of the first person at the window.
    ///
    /// # Panics
    /// If an axis or a stick lacks a direction. In a constant, that is a compile error.
    pub const fn keys(self, keys: &'static [KeyCode]) -> Self {
        self.check_count(keys.len());
        Self { keys, ..self }
    }

    /// The keys of the second person. A person who plays alone has these too.
    ///
    /// # Panics
    /// As for [`keys`](Self::keys).
    pub const fn second_keys(self, second_keys: &'static [KeyCode]) -> Self {
        self.check_count(second_keys.len());
        Self { second_keys, ..self }
    }

    /// The action's inputs on each person's pad.
    ///
    /// # Panics
    /// As for [`keys`](Self::keys).
    pub const fn pad(self, pad: &'static [PadInput]) -> Self {
        self.check_count(pad.len());
        Self { pad, ..self }
    }

    /// The first person's mouse button for the action.
    ///
    /// # Panics
    /// If the action is not a button.
    pub const fn mouse(self, button: MouseButton) -> Self {
        assert!(matches!(self.kind, Kind::Button), "a mouse button cannot lean");
        Self { mouse: Some(button), ..self }
    }

    /// Leaves the action out of the on-screen touch controls, as when the view reads the fingers itself.
    pub const fn off_screen(self) -> Self {
        Self { is_on_screen: false, ..self }
    }

    /// The action's name, as the player sees it.
    pub const fn name(self) -> &'static str {
        self.name
    }

    const fn check_count(self, count: usize) {
        let is_whole = count.is_multiple_of(self.kind.ways().len());
        assert!(is_whole, "an axis takes its inputs in twos, and a stick in fours");
    }

    #[doc(hidden)]
    pub fn parts(self) -> impl Iterator<Item = Part> {
        (0..self.kind.ways().len()).map(move |index| Part { action: self, index })
    }
}

impl Kind {
    /// Each part's label suffix and direction on the screen.
    const fn ways(self) -> &'static [(&'static str, Vec2)] {
        match self {
            Self::Button => &[("", Vec2::X)],
            Self::Axis => &[(" left", Vec2::NEG_X), (" right", Vec2::X)],
            Self::Stick => &[
                (" up", Vec2::NEG_Y),
                (" left", Vec2::NEG_X),
                (" down", Vec2::Y),
                (" right", Vec2::X),
            ],
        }
    }
}

#[doc(hidden)]
impl Part {
    /// Such as `Jump` or `Move left`.
    pub fn label(self) -> String {
        format!("{}{}", self.action.name, self.action.kind.ways()[self.index].0)
    }

    pub fn direction(self) -> Vec2 {
        self.action.kind.ways()[self.index].1
    }

    /// This part's inputs, out of one of the action's lists.
    pub fn share_of<T: Copy>(self, inputs: &[T]) -> impl Iterator<Item = T> {
        inputs.iter().copied().skip(self.index).step_by(self.action.kind.ways().len())
    }
}
