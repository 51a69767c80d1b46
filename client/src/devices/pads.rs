//! Gamepads, where this build has them.

use crate::view::Pad;

pub struct Pads {
    #[cfg(has_gamepad)]
    system: Option<gilrs::Gilrs>,
}

#[cfg(has_gamepad)]
impl Pads {
    pub fn new() -> Self {
        // The dead zone is the player's own setting.
        Self { system: gilrs::GilrsBuilder::new().with_default_filters(false).build().ok() }
    }

    /// Those that are plugged in now.
    pub fn read(&mut self) -> Vec<Pad> {
        let Some(system) = &mut self.system else { return Vec::new() };
        // gilrs updates each pad's state as its events are taken.
        while system.next_event().is_some() {}
        system.gamepads().map(|(_, pad)| read_pad(&pad)).collect()
    }
}

#[cfg(has_gamepad)]
fn read_pad(pad: &gilrs::Gamepad) -> Pad {
    use gilrs::{Axis, Button};

    // Some pads report their D-pad as two axes, and others as four buttons.
    let lean = |stick, dpad, more, less| {
        pad.value(stick) + pad.value(dpad) + f32::from(pad.is_pressed(more))
            - f32::from(pad.is_pressed(less))
    };
    let right = lean(Axis::LeftStickX, Axis::DPadX, Button::DPadRight, Button::DPadLeft);
    let up = lean(Axis::LeftStickY, Axis::DPadY, Button::DPadUp, Button::DPadDown);
    let buttons = [Button::South, Button::East, Button::West, Button::North, Button::Start];
    Pad {
        stick: crate::view::vec2(right, -up),
        buttons: buttons.map(|button| pad.is_pressed(button)),
    }
}

#[cfg(not(has_gamepad))]
impl Pads {
    pub fn new() -> Self {
        Self {}
    }

    pub fn read(&mut self) -> Vec<Pad> {
        Vec::new()
    }
}
