//! The window's painter, sound and input devices. They stay on the window's thread.

use std::time::Duration;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{clear_input_queue, get_keys_down, show_mouse, simulate_mouse_with_touch};

use crate::devices::{FarMouse, Keyboard, Pads, Speaker, pointer_age};
use crate::platform;
use crate::settings::Settings;
use crate::ui::Description;
use crate::view::{Controls, Events, Painter, Sounds};

pub struct Devices {
    pub(super) painter: Painter,
    subscriber: usize,
    speaker: Speaker,
    pads: Pads,
    keyboard: Keyboard,
    far_mouse: FarMouse,
    has_focus: bool,
    // The values last sent to the system.
    is_cursor_hidden: bool,
    is_kept_awake: bool,
    description: Description,
}

impl Devices {
    pub fn new() -> Self {
        simulate_mouse_with_touch(false);
        Self {
            painter: Painter::new(),
            subscriber: register_input_subscriber(),
            speaker: Speaker::new(),
            pads: Pads::new(),
            keyboard: Keyboard::new(),
            far_mouse: FarMouse::new(),
            has_focus: true,
            is_cursor_hidden: false,
            is_kept_awake: false,
            description: Description::default(),
        }
    }

    pub(super) fn read(&mut self, controls: &mut Controls, is_steering: bool, now: Duration) {
        let mut events = Events { pointer_age: pointer_age(), ..Events::default() };
        repeat_all_miniquad_input(&mut events, self.subscriber);
        self.has_focus = events.focus.unwrap_or(self.has_focus);
        // Windows would capture the mouse in our window while the player is using another.
        let follows_mouse = is_steering && (self.has_focus || !cfg!(windows));
        events.reports.extend(self.far_mouse.read(follows_mouse));
        // macroquad releases every key when the window loses the focus.
        let mut held = get_keys_down();
        self.keyboard.correct(&mut events, &mut held);
        if let Some(symbols) = self.keyboard.take_layout() {
            controls.hints.symbols = symbols;
        }
        controls.read(events, held, self.pads.read(), now);
        clear_input_queue();
    }

    pub(super) fn play(&self, sounds: Sounds, settings: &Settings) {
        // Squared, because perceived loudness is logarithmic.
        self.speaker.play(sounds, settings.volume.powi(2));
    }

    pub(super) fn hide_cursor(&mut self, is_hidden: bool) {
        if self.is_cursor_hidden != is_hidden {
            self.is_cursor_hidden = is_hidden;
            show_mouse(!is_hidden);
        }
    }

    pub(super) fn keep_awake(&mut self, is_wanted: bool) {
        if self.is_kept_awake != is_wanted {
            self.is_kept_awake = is_wanted;
            platform::keep_awake(is_wanted);
        }
    }

    pub(super) fn describe(&mut self, description: Description) {
        if description != self.description {
            if description.has_field != self.description.has_field {
                platform::allow_input_method(description.has_field);
            }
            platform::describe(&description);
            self.description = description;
        }
    }
}
