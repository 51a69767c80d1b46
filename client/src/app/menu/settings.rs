use std::f32::consts::TAU;

use super::{Action, HOME, Screen};
use crate::app::Shared;
use crate::platform;
use crate::settings::Settings;
use crate::ui::{Button, Card, Prompt};
use crate::view::Sound;

/// A number's change is in steps.
#[derive(Clone, Copy)]
pub enum Change {
    Volume(f32),
    StickSpeed(f32),
    DeadZone(f32),
    FingerLead(f32),
    FullScreen,
}

impl Change {
    pub(super) fn apply(self, shared: &mut Shared) {
        let nudge = |value: &mut f32, steps: f32, step: f32| {
            *value = ((*value / step).round() + steps) * step
        };
        shared.change_settings(|settings| match self {
            Self::Volume(steps) => nudge(&mut settings.volume, steps, 0.1),
            Self::StickSpeed(steps) => nudge(&mut settings.stick_speed, steps, 0.25),
            Self::DeadZone(steps) => nudge(&mut settings.dead_zone, steps, 0.05),
            Self::FingerLead(steps) => nudge(&mut settings.finger_lead, steps, 10.0),
            Self::FullScreen => settings.full_screen ^= true,
        });
        if let Self::Volume(_) = self {
            shared.sounds.play(
                &Sound::new(0.15, |time| (TAU * 660.0 * time).sin() * (-35.0 * time).exp()),
                0.6,
            );
        }
    }
}

pub(super) fn card(settings: &Settings) -> Card<Action> {
    let mut card = Card::new("Settings");
    let name = if settings.name.is_empty() {
        "Set your name".to_owned()
    } else {
        format!("Name: {}", settings.name)
    };
    card.buttons([Button::new(
        name,
        Action::Open(|shared| Ok(Screen::Name(Prompt::for_name(&shared.settings.name)))),
    )]);
    let mut stepper = |label, value, change: fn(f32) -> Change| {
        card.stepper(label, value, Action::Change(change(-1.0)), Action::Change(change(1.0)));
    };
    let percent = |share: f32| format!("{:.0}%", share * 100.0);
    stepper("Volume", percent(settings.volume), Change::Volume);
    stepper("Key and stick speed", percent(settings.stick_speed), Change::StickSpeed);
    stepper("Stick dead zone", percent(settings.dead_zone), Change::DeadZone);
    stepper("Lead on the finger", format!("{:.0} px", settings.finger_lead), Change::FingerLead);
    if platform::has_full_screen() {
        let screen = if settings.full_screen { "Full screen: on" } else { "Full screen: off" };
        card.buttons([Button::new(screen, Action::Change(Change::FullScreen))]);
    }
    card.buttons([Button::escape("Back", HOME).main()]);
    card
}
