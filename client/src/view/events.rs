//! What has happened in the window since the last drawn frame.

use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};
use macroquad::window::screen_dpi_scale;

use super::presses::Press;
use super::{KeyCode, MouseButton, Vec2, vec2};

#[derive(Default)]
pub struct Events {
    /// Each place that the mouse has reported.
    pub reports: Vec<Vec2>,
    /// A button, whether it went down, and where.
    pub buttons: Vec<(MouseButton, bool, Vec2)>,
    pub touches: Vec<(TouchPhase, u64, Vec2)>,
    pub wheel: f32,
    /// The keys that went down, and whether by repeating.
    pub keys: Vec<(KeyCode, bool)>,
    pub text: String,
    pub wants_paste: bool,
    pub has_lost_focus: bool,
    /// Whether the window has the focus, if that has changed.
    pub focus: Option<bool>,
}

fn logical(x: f32, y: f32) -> Vec2 {
    vec2(x, y) / screen_dpi_scale()
}

/// Windows reports AltGr, which types letters, as Ctrl and Alt.
fn is_shortcut(held: KeyMods) -> bool {
    held.ctrl && !held.alt || held.logo
}

impl Events {
    pub fn presses(&self) -> impl Iterator<Item = Press> {
        let keys =
            self.keys.iter().filter(|(_, repeats)| !repeats).map(|(key, _)| Press::Key(*key));
        let clicks = self.buttons.iter().filter(|(_, is_down, _)| *is_down);
        let wheel = (self.wheel != 0.0).then(|| Press::Wheel(self.wheel.signum()));
        keys.chain(clicks.map(|(button, _, at)| Press::Click(*button, *at))).chain(wheel)
    }
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.reports.push(logical(x, y));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.buttons.push((button, true, logical(x, y)));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.buttons.push((button, false, logical(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.wheel += y;
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        self.touches.push((phase, id, logical(x, y)));
    }

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, is_repeat: bool) {
        self.wants_paste |= key == KeyCode::V && is_shortcut(held);
        self.keys.push((key, is_repeat));
    }

    fn char_event(&mut self, character: char, held: KeyMods, _: bool) {
        // macOS gives its function keys as private characters.
        let is_key = character.is_control() || ('\u{f700}'..='\u{f8ff}').contains(&character);
        self.text.extend((!is_key && !is_shortcut(held)).then_some(character));
    }

    fn window_minimized_event(&mut self) {
        self.has_lost_focus = true;
        self.focus = Some(false);
    }

    fn window_restored_event(&mut self) {
        self.focus = Some(true);
    }
}
