//! Gamepads, where this build has them.

use crate::view::Pad;

pub struct Pads(#[cfg(has_gamepad)] Option<gilrs::Gilrs>);

#[cfg(has_gamepad)]
impl Pads {
    pub fn new() -> Self {
        // The dead zone is the player's own setting.
        Self(gilrs::GilrsBuilder::new().with_default_filters(false).build().ok())
    }

    /// Those that are plugged in now.
    pub fn read(&mut self) -> Vec<Pad> {
        use gilrs::{Axis, Button};
        let Some(system) = &mut self.0 else { return Vec::new() };
        while system.next_event().is_some() {}
        let read = |(_, pad): (_, gilrs::Gamepad)| {
            let way = |axes: [Axis; 2], more, less| {
                axes.map(|axis| pad.value(axis)).iter().sum::<f32>()
                    + f32::from(pad.is_pressed(more))
                    - f32::from(pad.is_pressed(less))
            };
            let right = way([Axis::LeftStickX, Axis::DPadX], Button::DPadRight, Button::DPadLeft);
            let up = way([Axis::LeftStickY, Axis::DPadY], Button::DPadUp, Button::DPadDown);
            let buttons = [Button::South, Button::East, Button::West, Button::North, Button::Start];
            Pad {
                stick: crate::view::vec2(right, -up),
                buttons: buttons.map(|it| pad.is_pressed(it)),
            }
        };
        system.gamepads().map(read).collect()
    }
}

#[cfg(not(has_gamepad))]
impl Pads {
    pub fn new() -> Self {
        Self()
    }

    pub fn read(&mut self) -> Vec<Pad> {
        Vec::new()
    }
}
