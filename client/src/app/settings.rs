//! The settings, as the menu and a room both show them.

use std::f32::consts::TAU;

use bitstep_net::ServerUrl;

use super::rebinding::Rebinding;
use super::shared::Shared;
use crate::platform;
use crate::ui::{Answer, Button, Card, Prompt, Ui};
use crate::view::Sound;

#[derive(Default)]
pub enum SettingsScreen {
    #[default]
    List,
    Name(Prompt),
    Server(Prompt),
    Controls(Rebinding),
}

impl SettingsScreen {
    /// Returns whether the player has left the screen.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        match self {
            Self::List => match card(shared).show(ui) {
                Some(Press::Change(change)) => change.apply(shared),
                Some(Press::FullScreen) => shared.toggle_full_screen(),
                Some(Press::LessMotion(is_wanted)) => {
                    shared.change_settings(|it| it.less_motion = is_wanted)
                }
                Some(Press::Name) => *self = Self::Name(Prompt::for_name(&shared.settings.name)),
                Some(Press::Server) => {
                    *self = Self::Server(Prompt::for_server(&shared.settings.server));
                }
                Some(Press::Controls) => {
                    *self = Self::Controls(Rebinding::new(ui.controls.hints.device))
                }
                Some(Press::Back) => return true,
                None => {}
            },
            Self::Controls(screen) => {
                if screen.show(ui, shared) {
                    *self = Self::List;
                }
            }
            Self::Name(prompt) => match prompt.show(ui) {
                Some(Answer::Text(name)) => {
                    shared.change_settings(|settings| settings.name.clone_from(&name));
                    *self = Self::List;
                }
                Some(Answer::Cancelled) => *self = Self::List,
                None => {}
            },
            Self::Server(prompt) => match prompt.show(ui) {
                Some(Answer::Text(typed)) => match server_address(&typed) {
                    Ok(address) => {
                        shared.change_settings(|settings| settings.server.clone_from(&address));
                        *self = Self::List;
                    }
                    Err(error) => prompt.refuse(error),
                },
                Some(Answer::Cancelled) => *self = Self::List,
                None => {}
            },
        }
        false
    }
}

/// Parses a server's address. An invite to any room on that server is accepted too.
fn server_address(typed: &str) -> anyhow::Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    match typed.parse::<bitstep_net::Invite>() {
        Ok(invite) => Ok(invite.server().to_string()),
        Err(_) => {
            // An address is found even in a sentence, where a single word is no host's name.
            let is_only_words =
                typed.contains(' ') && !typed.trim_end_matches('.').contains(['.', ':']);
            anyhow::ensure!(
                !is_only_words,
                "that is no address; one looks like https://play.example.org"
            );
            Ok(typed.parse::<ServerUrl>()?.to_string())
        }
    }
}

#[derive(Clone, Copy)]
enum Press {
    Change(Change),
    FullScreen,
    LessMotion(bool),
    Name,
    Server,
    Controls,
    Back,
}

/// A change to one setting, by a number of steps.
#[derive(Clone, Copy)]
enum Change {
    Volume(f32),
    StickSpeed(f32),
    DeadZone(f32),
    FingerLead(f32),
}

impl Change {
    fn apply(self, shared: &mut Shared) {
        let shown = shared.settings.clone();
        shared.change_settings(|new| match self {
            Self::Volume(steps) => new.volume = nudged(shown.volume, steps, 0.1),
            Self::StickSpeed(steps) => new.stick_speed = nudged(shown.stick_speed, steps, 0.25),
            Self::DeadZone(steps) => new.dead_zone = nudged(shown.dead_zone, steps, 0.05),
            Self::FingerLead(steps) => new.finger_lead = nudged(shown.finger_lead, steps, 10.0),
        });
        if let Self::Volume(_) = self {
            let beep = Sound::new(0.15, |time| (TAU * 660.0 * time).sin() * (-35.0 * time).exp());
            shared.sounds.play(&beep, 0.6);
        }
    }
}

/// Rounds `value` to the nearest multiple of `step`, then moves it by `steps`.
fn nudged(value: f32, steps: f32, step: f32) -> f32 {
    ((value / step).round() + steps) * step
}

fn card(shared: &Shared) -> Card<Press> {
    let settings = &shared.settings;
    let mut card = Card::new("Settings");
    let name = match settings.name.as_str() {
        "" => "Set your name".to_owned(),
        name => format!("Name: {name}"),
    };
    card.buttons([Button::new(name, Press::Name)]);
    let mut stepper = |label, value, change: fn(f32) -> Change| {
        card.stepper(label, value, Press::Change(change(-1.0)), Press::Change(change(1.0)));
    };
    let percent = |share: f32| format!("{:.0}%", share * 100.0);
    stepper("Volume", percent(settings.volume), Change::Volume);
    stepper("Key and stick speed", percent(settings.stick_speed), Change::StickSpeed);
    stepper("Stick dead zone", percent(settings.dead_zone), Change::DeadZone);
    stepper("Lead on the finger", format!("{:.0} px", settings.finger_lead), Change::FingerLead);
    let mut row = Vec::new();
    if !shared.keymap().actions.is_empty() {
        row.push(Button::new("Controls", Press::Controls));
    }
    if platform::has_full_screen() {
        let screen = if settings.full_screen { "Full screen: on" } else { "Full screen: off" };
        row.push(Button::new(screen, Press::FullScreen));
    }
    card.buttons(row);
    if !platform::wants_less_motion() {
        let label = if settings.less_motion { "Less motion: on" } else { "Less motion: off" };
        card.buttons([Button::new(label, Press::LessMotion(!settings.less_motion))]);
    }
    let server = match settings.server.as_str() {
        "" => "Use a club server".to_owned(),
        address => format!("Club server: {address}"),
    };
    card.buttons([Button::new(server, Press::Server)]);
    card.buttons([Button::escape("Back", Press::Back).main()]);
    card
}

#[test]
fn words_are_no_server() {
    assert!(server_address("not a server").is_err());
    assert_eq!(server_address("club:7465").unwrap(), "http://club:7465");
}
