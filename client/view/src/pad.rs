//! The gamepads' states, and which pad is which.

use macroquad::input::KeyCode;
use macroquad::math::{Vec2, vec2};

use crate::actions::PadInput;

/// An input that goes this far counts as pressed.
pub const PRESSED: f32 = 0.6;

/// The keys that a pad stands for in a menu.
const MENU_KEYS: [(PadInput, KeyCode); 12] = [
    (PadInput::South, KeyCode::Enter),
    (PadInput::East, KeyCode::Escape),
    (PadInput::West, KeyCode::Tab),
    (PadInput::North, KeyCode::Space),
    (PadInput::DPadUp, KeyCode::Up),
    (PadInput::DPadLeft, KeyCode::Left),
    (PadInput::DPadDown, KeyCode::Down),
    (PadInput::DPadRight, KeyCode::Right),
    (PadInput::LeftStickUp, KeyCode::Up),
    (PadInput::LeftStickLeft, KeyCode::Left),
    (PadInput::LeftStickDown, KeyCode::Down),
    (PadInput::LeftStickRight, KeyCode::Right),
];

#[derive(Clone, Copy, Default)]
pub struct Pad {
    /// The system's id for the pad. `None` once it has been unplugged.
    pub id: Option<usize>,
    /// Each button's value from 0 to 1, indexed by [`PadInput`], up to the D-pad.
    pub buttons: [f32; PadInput::LeftStickUp as usize],
    /// Start always opens the menu, so no action can be bound to it.
    pub is_start_held: bool,
    /// The left and right sticks, with y down.
    pub sticks: [Vec2; 2],
}

impl Pad {
    /// An input's value, from 0 to 1. A stick's value starts from 0 at the edge of its dead zone, so it
    /// does not jump.
    pub fn amount(&self, input: PadInput, dead_zone: f32) -> f32 {
        let Some(stick_input) = (input as usize).checked_sub(self.buttons.len()) else {
            return self.buttons[input as usize];
        };
        let ways = [vec2(0.0, -1.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 0.0)];
        let stick = self.sticks[stick_input / ways.len()];
        let share = (stick.length() - dead_zone) / (1.0 - dead_zone);
        let lean = stick.normalize_or_zero() * share.clamp(0.0, 1.0);
        lean.dot(ways[stick_input % ways.len()]).max(0.0)
    }

    /// What is pressed now, and was not `before`.
    pub fn pressed_since(self, before: Self) -> impl Iterator<Item = PadInput> {
        let is_pressed = |pad: Self, input| pad.amount(input, 0.0) > PRESSED;
        PadInput::all().filter(move |&input| is_pressed(self, input) && !is_pressed(before, input))
    }
}

pub fn menu_key(input: PadInput) -> Option<KeyCode> {
    MENU_KEYS.iter().find(|(known, _)| *known == input).map(|(_, key)| *key)
}

/// The connected pads, each at the index that it had `before`. An unplugged pad leaves its slot for the
/// next to connect, so that a flat battery does not move anyone's pad to another player.
pub fn in_their_places(before: &[Pad], mut plugged_in: Vec<Pad>) -> Vec<Pad> {
    let mut placed = Vec::new();
    for old in before {
        let index = plugged_in.iter().position(|pad| pad.id == old.id);
        placed.push(index.map(|index| plugged_in.remove(index)).unwrap_or_default());
    }
    for new in plugged_in {
        match placed.iter_mut().find(|pad| pad.id.is_none()) {
            Some(vacant) => *vacant = new,
            None => placed.push(new),
        }
    }
    placed
}
