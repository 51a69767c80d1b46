use std::collections::HashSet;
use std::time::Duration;

use macroquad::input::utils::repeat_all_miniquad_input;
use macroquad::input::{get_keys_down, get_keys_pressed, is_mouse_button_down};
use macroquad::miniquad::EventHandler;
use macroquad::window::screen_dpi_scale;

use super::pointer::Pointer;
use super::{KeyCode, MouseButton, Vec2, vec2};

/// The keys and the mouse.
#[derive(Default)]
pub struct Controls {
    pointer: Pointer,
    /// The time at which the pointer is sampled.
    pub(crate) moment: Duration,
    held: HashSet<KeyCode>,
    pressed: HashSet<KeyCode>,
    buttons: HashSet<MouseButton>,
    events: Events,
}

/// What the mouse has done since the last drawn frame.
#[derive(Default)]
struct Events {
    reports: Vec<Vec2>,
    clicks: Vec<(MouseButton, Vec2)>,
    wheel: f32,
}

impl Controls {
    /// Where the pointer is; `None` until it has moved in this match. In
    /// [`View::input`](super::View::input) this is its place at the moment that the frame was due.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer.at(self.moment)
    }

    /// Whether a key is down.
    pub fn is_held(&self, key: KeyCode) -> bool {
        self.held.contains(&key)
    }

    /// Whether a key has gone down since the last drawn frame.
    pub fn was_pressed(&self, key: KeyCode) -> bool {
        self.pressed.contains(&key)
    }

    /// The way that the arrow keys, or W, A, S and D, point on the screen.
    pub fn arrows(&self) -> Vec2 {
        use KeyCode::{A, D, Down, Left, Right, S, Up, W};
        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|key| self.is_held(*key)));
        vec2(held([Right, D]) - held([Left, A]), held([Down, S]) - held([Up, W]))
    }

    /// Whether a button is down.
    pub fn is_down(&self, button: MouseButton) -> bool {
        self.buttons.contains(&button)
    }

    /// Where a button has gone down since the last drawn frame.
    pub fn click(&self, button: MouseButton) -> Option<Vec2> {
        self.events.clicks.iter().rfind(|(clicked, _)| *clicked == button).map(|(_, at)| *at)
    }

    /// The way that the wheel has turned since the last drawn frame: 1 away from the player, -1
    /// toward them, or 0. Systems differ too much in how far for more than that.
    pub fn wheel(&self) -> f32 {
        if self.events.wheel == 0.0 { 0.0 } else { self.events.wheel.signum() }
    }

    /// Takes in the window's events. Call it once for each drawn frame.
    pub(crate) fn read(&mut self, subscriber: usize, now: Duration) {
        self.events = Events::default();
        repeat_all_miniquad_input(&mut self.events, subscriber);
        self.pointer.poll(now, &self.events.reports);
        let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        self.buttons = buttons.into_iter().filter(|it| is_mouse_button_down(*it)).collect();
        (self.held, self.pressed, self.moment) = (get_keys_down(), get_keys_pressed(), now);
    }

    /// Makes a new match ignore the pointer until it moves.
    pub(crate) fn forget_pointer(&mut self) {
        self.pointer.forget_position();
    }
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.reports.push(vec2(x, y) / screen_dpi_scale());
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.clicks.push((button, vec2(x, y) / screen_dpi_scale()));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.wheel += y;
    }
}
