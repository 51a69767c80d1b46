//! What has happened in the window since the last drawn frame.

use std::time::Duration;

use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};
use macroquad::window::screen_dpi_scale;

use crate::presses::Press;
use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};

#[derive(Default)]
pub struct Events {
    /// Each position that the mouse has reported.
    pub reports: Vec<Vec2>,
    /// How long ago the newest report of the mouse or a finger was made. Only a browser knows.
    pub pointer_age: Option<Duration>,
    pub buttons: Vec<ButtonEvent>,
    pub touches: Vec<TouchEvent>,
    pub wheel: f32,
    /// The keys that went down, each with whether it was an auto-repeat.
    pub keys: Vec<(KeyCode, bool)>,
    /// How many of those were Tab with Shift.
    pub back_tabs: usize,
    pub text: String,
    /// Whether a modifier, such as Shift, was held for any key.
    pub has_modifiers: bool,
    pub wants_paste: bool,
    pub has_lost_focus: bool,
    /// Whether the window has the focus, if that has changed.
    pub focus: Option<bool>,
}

/// A mouse button going down or coming up.
#[derive(Clone, Copy)]
pub struct ButtonEvent {
    pub button: MouseButton,
    pub is_down: bool,
    pub at: Vec2,
}

/// A finger landing, moving or lifting.
#[derive(Clone, Copy)]
pub struct TouchEvent {
    pub phase: TouchPhase,
    /// The system's number for the finger.
    pub system_id: u64,
    pub at: Vec2,
}

/// From physical pixels to logical ones.
fn logical(x: f32, y: f32) -> Vec2 {
    vec2(x, y) / screen_dpi_scale()
}

/// Windows reports AltGr, which types letters, as Ctrl and Alt.
fn is_shortcut(held: KeyMods) -> bool {
    held.ctrl && !held.alt || held.logo
}

impl Events {
    /// The key and its character, if exactly one of each has arrived. On some systems this is the only
    /// way to learn the keyboard's layout.
    pub fn lone_symbol(&self) -> Option<(KeyCode, char)> {
        let [(key, _)] = self.keys[..] else { return None };
        let symbol = self.text.parse().ok()?;
        (!self.has_modifiers && crate::keys::us_symbol(key).is_some()).then_some((key, symbol))
    }

    /// The keyboard's and mouse's own presses. Call this before pads and fingers are added as keys and
    /// clicks.
    pub fn presses_by_device(&self) -> Vec<Press> {
        let by_device = |press| match press {
            Press::Key(key) => Some(Press::Keyboard(key)),
            Press::Click(button, _) => Some(Press::Mouse(button)),
            _ => None,
        };
        self.presses().into_iter().filter_map(by_device).collect()
    }

    pub fn presses(&self) -> Vec<Press> {
        let mut presses = Vec::new();
        for &(key, is_repeat) in &self.keys {
            if !is_repeat {
                presses.push(Press::Key(key));
            }
        }
        for event in &self.buttons {
            if event.is_down {
                presses.push(Press::Click(event.button, event.at));
            }
        }
        if self.wheel != 0.0 {
            presses.push(Press::Wheel(self.wheel.signum()));
        }
        presses
    }
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.reports.push(logical(x, y));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.buttons.push(ButtonEvent { button, is_down: true, at: logical(x, y) });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.buttons.push(ButtonEvent { button, is_down: false, at: logical(x, y) });
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.wheel += y;
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        self.touches.push(TouchEvent { phase, system_id: id, at: logical(x, y) });
    }

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, is_repeat: bool) {
        if key == KeyCode::V && is_shortcut(held) {
            self.wants_paste = true;
        }
        self.back_tabs += usize::from(key == KeyCode::Tab && held.shift);
        self.has_modifiers |= held.shift || held.ctrl || held.alt || held.logo;
        self.keys.push((key, is_repeat));
    }

    fn char_event(&mut self, character: char, held: KeyMods, _: bool) {
        // macOS reports its function keys as private-use characters.
        let is_key = character.is_control() || ('\u{f700}'..='\u{f8ff}').contains(&character);
        if !is_key && !is_shortcut(held) {
            self.text.push(character);
        }
    }

    fn window_minimized_event(&mut self) {
        self.has_lost_focus = true;
        self.focus = Some(false);
    }

    fn window_restored_event(&mut self) {
        self.focus = Some(true);
    }
}
