//! Gamepads, where this build has them.

use crate::view::Pad;

pub struct Pads {
    #[cfg(has_gamepad)]
    system: Option<gilrs::Gilrs>,
}

#[cfg(has_gamepad)]
impl Pads {
    pub fn new() -> Self {
        // No filters, since the dead zone is the player's own setting.
        Self { system: gilrs::GilrsBuilder::new().with_default_filters(false).build().ok() }
    }

    /// The pads that are connected now.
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

    use crate::view::vec2;

    let amount = |button| pad.button_data(button).map_or(0.0, |data| data.value());
    // Some pads report their D-pad as two axes, and others as four buttons.
    let cross = |button, axis, sign: f32| amount(button).max(sign * pad.value(axis));
    let stick = |right, up| vec2(pad.value(right), -pad.value(up));
    Pad {
        id: Some(pad.id().into()),
        buttons: [
            amount(Button::South),
            amount(Button::East),
            amount(Button::West),
            amount(Button::North),
            // In gilrs, `Trigger` is the shoulder button and `Trigger2` is the trigger.
            amount(Button::LeftTrigger),
            amount(Button::RightTrigger),
            amount(Button::LeftTrigger2),
            amount(Button::RightTrigger2),
            amount(Button::Select),
            amount(Button::LeftThumb),
            amount(Button::RightThumb),
            cross(Button::DPadUp, Axis::DPadY, 1.0),
            cross(Button::DPadLeft, Axis::DPadX, -1.0),
            cross(Button::DPadDown, Axis::DPadY, -1.0),
            cross(Button::DPadRight, Axis::DPadX, 1.0),
        ],
        is_start_held: pad.is_pressed(Button::Start),
        sticks: [
            stick(Axis::LeftStickX, Axis::LeftStickY),
            stick(Axis::RightStickX, Axis::RightStickY),
        ],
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
