//! The state of the player's devices, as a view reads it.

use std::collections::HashSet;
use std::time::Duration;

use macroquad::input::is_mouse_button_down;
use macroquad::miniquad::TouchPhase;

use crate::actions::{Keymap, Source};
use crate::events::{ButtonEvent, Events, TouchEvent};
use crate::hints::{Device, Hints};
use crate::on_screen::OnScreen;
use crate::pad::{self, Pad};
use crate::pointer::Pointer;
use crate::presses::Press;
use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Rect, Vec2};

/// The mouse, the keys, the touch screen and the gamepads.
///
/// In [`View::input`](crate::View::input), positions are sampled at the time the frame was due, and
/// presses, clicks and the wheel count since the last input. Elsewhere they count since the last drawn
/// frame. So each press is seen once by `input`, and once by the other methods.
///
/// ```
/// use bitstep::view::{Controls, KeyCode, MouseButton};
///
/// fn wants_to_fire(controls: &Controls) -> bool {
///     controls.was_pressed(KeyCode::Space) || controls.click(MouseButton::Left).is_some()
/// }
/// ```
#[derive(Default)]
pub struct Controls {
    mouse: Pointer,
    touches: Vec<Touch>,
    pub(crate) pads: Vec<Pad>,
    held: HashSet<KeyCode>,
    pub(crate) buttons: HashSet<MouseButton>,
    mouse_press: Option<DragStart>,
    pub(crate) sensitivity: Sensitivity,
    /// The seats of the people at this window.
    pub(crate) people: Vec<u8>,
    /// Whether a person is steering, with no card over the match.
    is_in_play: bool,
    #[doc(hidden)]
    pub on_screen: OnScreen,
    /// The time at which positions are sampled.
    #[doc(hidden)]
    pub moment: Duration,
    #[doc(hidden)]
    pub events: Events,
    /// The presses of the drawn frame or, during `View::input`, those since the last input.
    #[doc(hidden)]
    pub presses: Vec<Press>,
    /// The presses of the left button, and of each finger, that have just ended.
    #[doc(hidden)]
    pub taps: Vec<Tap>,
    #[doc(hidden)]
    pub hints: Hints,
}

/// The player's settings for sticks and fingers.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Sensitivity {
    /// How fast keys and sticks steer, as a multiple of the usual speed.
    pub stick_speed: f32,
    /// The fraction of a stick's travel that does nothing.
    pub dead_zone: f32,
    /// How far ahead of a finger its piece is, in logical pixels.
    pub finger_lead: f32,
}

impl Default for Sensitivity {
    fn default() -> Self {
        Self { stick_speed: 1.0, dead_zone: 0.15, finger_lead: 40.0 }
    }
}

/// A press that has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Tap {
    pub start: Vec2,
    pub end: Vec2,
    pub began: Duration,
}

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finger {
    /// A number that no other touch has had since the window opened.
    pub id: u64,
    /// Where the finger came down.
    pub start: Vec2,
    /// Where the finger is now.
    pub at: Vec2,
    /// Its last report, as for [`Controls::newest_mouse`].
    pub newest: Vec2,
}

/// Where and when the left button or a finger went down.
#[derive(Clone, Copy)]
struct DragStart {
    at: Vec2,
    time: Duration,
}

struct Touch {
    /// The system's id for the finger, which the next finger may reuse.
    system_id: u64,
    id: u64,
    start: DragStart,
    track: Pointer,
}

impl Controls {
    /// Where the first finger is, or else the mouse.
    pub fn pointer(&self) -> Option<Vec2> {
        self.fingers().next().map(|finger| finger.at).or(self.mouse())
    }

    /// Where the mouse is; `None` until it has moved in this match.
    pub fn mouse(&self) -> Option<Vec2> {
        self.mouse.at(self.moment)
    }

    /// The mouse's last report. Draw a cursor there: [`mouse`](Self::mouse) is about one report older,
    /// so that it moves evenly from one input to the next.
    pub fn newest_mouse(&self) -> Option<Vec2> {
        self.mouse.newest()
    }

    /// The fingers on the screen, oldest first.
    pub fn fingers(&self) -> impl Iterator<Item = Finger> {
        self.touches.iter().map(|touch| Finger {
            id: touch.id,
            start: touch.start.at,
            at: touch.track.at(self.moment).unwrap_or(touch.start.at),
            newest: touch.track.newest().unwrap_or(touch.start.at),
        })
    }

    /// The player's setting for how far ahead of a finger their piece is, so that the finger does not
    /// hide it.
    pub fn finger_lead(&self) -> f32 {
        self.sensitivity.finger_lead
    }

    /// Whether a key is down. Keys are named by their position on a US keyboard.
    pub fn is_held(&self, key: KeyCode) -> bool {
        self.held.contains(&key)
    }

    /// Whether a key has just gone down. A pad's south, west and north buttons count as Enter, Tab and
    /// Space.
    pub fn was_pressed(&self, key: KeyCode) -> bool {
        self.presses.contains(&Press::Key(key))
    }

    /// How fast the player wants keys and sticks to steer, as a multiple of the usual speed.
    pub fn stick_speed(&self) -> f32 {
        self.sensitivity.stick_speed
    }

    /// Whether a button is down. A finger counts as the left one.
    pub fn is_down(&self, button: MouseButton) -> bool {
        self.buttons.contains(&button) || (button == MouseButton::Left && !self.touches.is_empty())
    }

    /// Where a mouse button has just gone down. A finger counts as the left button.
    pub fn click(&self, button: MouseButton) -> Option<Vec2> {
        self.presses.iter().rev().find_map(|press| match *press {
            Press::Click(clicked, at) if clicked == button => Some(at),
            _ => None,
        })
    }

    /// The direction in which the wheel has just turned: 1 away from the player, -1 toward them, or 0.
    /// The distance is not reported, as it varies too much between systems.
    pub fn wheel(&self) -> f32 {
        let way = |press: &Press| if let Press::Wheel(way) = *press { Some(way) } else { None };
        self.presses.iter().rev().find_map(way).unwrap_or(0.0)
    }

    /// How many times a key has gone down or repeated since the last drawn frame.
    #[doc(hidden)]
    pub fn times_typed(&self, key: KeyCode) -> usize {
        self.events.keys.iter().filter(|(typed, _)| *typed == key).count()
    }

    /// Where the current drag began, and where it is now.
    #[doc(hidden)]
    pub fn drag(&self) -> Option<(Vec2, Vec2)> {
        let by_mouse = self.mouse_press.filter(|_| self.buttons.contains(&MouseButton::Left));
        let start = self.touches.first().map(|touch| touch.start).or(by_mouse)?.at;
        Some((start, self.pointer().unwrap_or(start)))
    }

    /// Whether a key that is bound to none of the game's actions has just gone down.
    #[doc(hidden)]
    pub fn was_spare_key_pressed(&self, key: KeyCode) -> bool {
        self.was_pressed(key) && !self.hints.keymap.is_bound(Source::Key(key))
    }

    /// Reads the window's events and the held keys. Call this once for each drawn frame.
    #[doc(hidden)]
    pub fn read(&mut self, events: Events, held: HashSet<KeyCode>, pads: Vec<Pad>, now: Duration) {
        let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        self.buttons = buttons.into_iter().filter(|&button| is_mouse_button_down(button)).collect();
        self.hints.symbols.extend(events.lone_symbol());
        self.held = held;
        self.take_in(events, pads, now);
    }

    /// Reports a browser's Back as Esc, and also as its own key, for a screen that Esc does not leave.
    #[doc(hidden)]
    pub fn press_back(&mut self) {
        for key in [KeyCode::Back, KeyCode::Escape] {
            self.events.keys.push((key, false));
            self.presses.push(Press::Key(key));
        }
    }

    /// `play_area` is where the match is shown, while a person is steering in it.
    #[doc(hidden)]
    pub fn follow(&mut self, sensitivity: Sensitivity, keymap: Keymap, play_area: Option<Rect>) {
        self.sensitivity = sensitivity;
        self.is_in_play = play_area.is_some();
        let shown = if self.is_in_play { keymap.actions } else { &[] };
        self.on_screen.lay_out(shown, play_area.unwrap_or_default());
        self.hints.keymap = keymap;
    }

    #[doc(hidden)]
    pub fn set_people(&mut self, seats: &[u8]) {
        seats.clone_into(&mut self.people);
    }

    /// Releases the keys, buttons and sticks, for a window that is not being drawn and so misses
    /// releases. Fingers stay: a dropped finger would not return until it is lifted, and a lift is
    /// never missed.
    #[doc(hidden)]
    pub fn let_go(&mut self) {
        self.held.clear();
        self.buttons.clear();
        // A pad's buttons stay, or each that is still held would count as pressed again.
        for pad in &mut self.pads {
            pad.sticks = [Vec2::ZERO; 2];
        }
        self.events = Events::default();
        self.presses.clear();
    }

    /// A new match ignores the mouse until it moves, and reassigns the pads.
    #[doc(hidden)]
    pub fn begin_match(&mut self) {
        self.mouse.forget_position();
        self.pads.retain(|pad| pad.id.is_some());
    }

    fn take_in(&mut self, events: Events, pads: Vec<Pad>, now: Duration) {
        self.events = events;
        self.moment = now;
        self.mouse.poll(now, &self.events.reports, self.events.pointer_age);
        self.taps.clear();
        if !self.events.keys.is_empty() || self.events.buttons.iter().any(|it| it.is_down) {
            self.hints.device = Device::Keyboard;
        }
        self.find_mouse_taps(now);
        self.presses = self.events.presses_by_device();
        self.take_in_touches(now);
        self.take_in_pads(pads);
        self.presses.extend(self.events.presses());
    }

    /// Tracks the fingers, and reports each new touch as a press of the left button.
    fn take_in_touches(&mut self, now: Duration) {
        if self.events.touches.iter().any(|touch| touch.phase == TouchPhase::Started) {
            self.hints.device = Device::Touch;
        }
        self.presses.extend(self.on_screen.take_touches(&mut self.events.touches));
        for (order, &TouchEvent { phase, system_id, at }) in self.events.touches.iter().enumerate()
        {
            if phase == TouchPhase::Moved {
                continue;
            }
            let earlier = self.touches.extract_if(.., |touch| touch.system_id == system_id).last();
            match (phase, earlier) {
                (TouchPhase::Started, _) => {
                    self.touches.push(Touch {
                        system_id,
                        id: now.as_micros() as u64 + order as u64,
                        start: DragStart { at, time: now },
                        track: Pointer::default(),
                    });
                    let button = MouseButton::Left;
                    self.events.buttons.push(ButtonEvent { button, is_down: true, at });
                }
                (TouchPhase::Ended, Some(touch)) => self.taps.push(touch.start.ending_at(at)),
                _ => {}
            }
        }
        if self.events.has_lost_focus {
            self.touches.clear();
            self.on_screen.let_go();
        }
        for touch in &mut self.touches {
            let reports = reports_of(touch.system_id, &self.events.touches);
            touch.track.poll(now, &reports, self.events.pointer_age);
        }
    }

    fn find_mouse_taps(&mut self, now: Duration) {
        for event in self.events.buttons.iter().filter(|event| event.button == MouseButton::Left) {
            if event.is_down {
                self.mouse_press = Some(DragStart { at: event.at, time: now });
            } else if let Some(start) = self.mouse_press.take() {
                self.taps.push(start.ending_at(event.at));
            }
        }
    }

    /// Records each pad's new presses, and the menu keys that they stand for.
    fn take_in_pads(&mut self, pads: Vec<Pad>) {
        let pads = pad::in_their_places(&self.pads, pads);
        for (index, pad) in pads.iter().enumerate() {
            let before = self.pads.get(index).copied().unwrap_or_default();
            let mut keys = Vec::new();
            if pad.is_start_held && !before.is_start_held {
                keys.push(KeyCode::Escape);
            }
            for input in pad.pressed_since(before) {
                self.presses.push(Press::Pad { index, input });
                self.hints.device = Device::Pad;
                let is_taken = self.is_in_play && self.hints.keymap.is_bound(Source::Pad(input));
                // A button that fires must not pause as well.
                keys.extend(
                    pad::menu_key(input).filter(|key| !is_taken || *key != KeyCode::Escape),
                );
            }
            for key in keys {
                let is_repeat = false;
                self.events.keys.push((key, is_repeat));
                self.hints.device = Device::Pad;
            }
        }
        self.pads = pads;
    }
}

/// The positions in `events` of the finger that has this id now.
fn reports_of(system_id: u64, events: &[TouchEvent]) -> Vec<Vec2> {
    let mut reports = Vec::new();
    for event in events.iter().filter(|event| event.system_id == system_id) {
        if event.phase == TouchPhase::Ended {
            // The positions so far were of an earlier finger with the same id.
            reports.clear();
        } else {
            reports.push(event.at);
        }
    }
    reports
}

impl DragStart {
    fn ending_at(self, end: Vec2) -> Tap {
        Tap { start: self.at, end, began: self.time }
    }
}

#[cfg(test)]
mod tests;
