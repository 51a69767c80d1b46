//! The state of the player's devices, as a view reads it.

use std::collections::HashSet;
use std::time::Duration;

use macroquad::input::is_mouse_button_down;
use macroquad::miniquad::TouchPhase;

use super::events::{ButtonEvent, Events, TouchEvent};
use super::hints::{Device, Hints};
use super::pointer::Pointer;
use super::presses::Press;
use crate::settings::Settings;
use macroquad::input::{KeyCode, MouseButton};
use macroquad::math::{Vec2, vec2};

/// The keys that a pad's buttons stand for: south, east, west, north and start.
const PAD_KEYS: [KeyCode; 5] =
    [KeyCode::Enter, KeyCode::Escape, KeyCode::Tab, KeyCode::Space, KeyCode::Escape];
/// A stick that leans this far counts as an arrow key, in a menu.
const FLICK: f32 = 0.6;

/// The mouse, the keys, the touch screen and the gamepads.
///
/// In [`View::input`](super::View::input), places are as of the moment that the frame was due, and
/// presses, clicks and the wheel count since the last input. Elsewhere they count since the last drawn
/// frame. So each is seen once in either.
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
    pads: Vec<Pad>,
    held: HashSet<KeyCode>,
    buttons: HashSet<MouseButton>,
    mouse_press: Option<DragStart>,
    settings: Settings,
    /// The time at which places are sampled.
    pub(crate) moment: Duration,
    pub(crate) events: Events,
    /// Those of the drawn frame; or, while an input is asked for, those since the last.
    pub(crate) presses: Vec<Press>,
    /// The presses of the left button, and of each finger, that have just ended.
    pub(crate) taps: Vec<Tap>,
    pub(crate) hints: Hints,
}

/// A press that has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tap {
    pub start: Vec2,
    pub end: Vec2,
    pub began: Duration,
}

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finger {
    /// No other touch since the window opened has this number.
    pub id: u64,
    /// Where it came down.
    pub start: Vec2,
    /// Where it is.
    pub at: Vec2,
}

/// Where and when the left button or a finger went down.
#[derive(Clone, Copy)]
struct DragStart {
    at: Vec2,
    time: Duration,
}

struct Touch {
    /// The system's number, which the next finger may have again.
    system_id: u64,
    id: u64,
    start: DragStart,
    track: Pointer,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pad {
    /// The left stick and the D-pad together, with y down.
    pub stick: Vec2,
    /// As in [`PAD_KEYS`].
    pub buttons: [bool; 5],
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

    /// The fingers on the screen, oldest first.
    pub fn fingers(&self) -> impl Iterator<Item = Finger> {
        self.touches.iter().map(|touch| Finger {
            id: touch.id,
            start: touch.start.at,
            at: touch.track.at(self.moment).unwrap_or(touch.start.at),
        })
    }

    /// How far ahead of a finger the player likes their piece to be, so as to see it.
    pub fn finger_lead(&self) -> f32 {
        self.settings.finger_lead
    }

    /// Whether a key is down. A key is named by its place on a US keyboard.
    pub fn is_held(&self, key: KeyCode) -> bool {
        self.held.contains(&key)
    }

    /// Whether a key has just gone down. A pad's south, west and north buttons count as Enter, Tab and
    /// Space.
    pub fn was_pressed(&self, key: KeyCode) -> bool {
        self.presses.contains(&Press::Key(key))
    }

    /// The way that the arrow keys, or W, A, S and D, or a pad point on the screen.
    pub fn arrows(&self) -> Vec2 {
        self.steering(0, 1).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The way that one of so many `people` steers: of length 1 at most, times the speed that the
    /// player has set. Of two, the first has the arrow keys and the second has W, A, S and D; a lone
    /// pad is the second's, as the first has the mouse.
    pub fn stick(&self, person: usize, people: usize) -> Vec2 {
        self.steering(person, people).clamp_length_max(1.0) * self.settings.stick_speed
    }

    /// Whether a button is down. A finger counts as the left one.
    pub fn is_down(&self, button: MouseButton) -> bool {
        self.buttons.contains(&button) || (button == MouseButton::Left && !self.touches.is_empty())
    }

    /// Where a button, or for the left one a finger, has just gone down.
    pub fn click(&self, button: MouseButton) -> Option<Vec2> {
        self.presses.iter().rev().find_map(|press| match *press {
            Press::Click(clicked, at) if clicked == button => Some(at),
            _ => None,
        })
    }

    /// The way that the wheel has just turned: 1 away from the player, -1 toward them, or 0. Systems
    /// differ too much in how far for more than that.
    pub fn wheel(&self) -> f32 {
        let way = |press: &Press| if let Press::Wheel(way) = *press { Some(way) } else { None };
        self.presses.iter().rev().find_map(way).unwrap_or(0.0)
    }

    /// How often a key has gone down, or repeated, since the last drawn frame.
    pub(crate) fn times_typed(&self, key: KeyCode) -> usize {
        self.events.keys.iter().filter(|(typed, _)| *typed == key).count()
    }

    /// Where a press that still lasts began, and where it is now.
    pub(crate) fn drag(&self) -> Option<(Vec2, Vec2)> {
        let by_mouse = self.mouse_press.filter(|_| self.buttons.contains(&MouseButton::Left));
        let start = self.touches.first().map(|touch| touch.start).or(by_mouse)?.at;
        Some((start, self.pointer().unwrap_or(start)))
    }

    /// Takes in the window's events and the keys that are held. Call it once for each drawn frame.
    /// The player's bindings hold only `in_play`, so that no menu loses its keys.
    pub(crate) fn read(
        &mut self,
        mut events: Events,
        held: HashSet<KeyCode>,
        pads: Vec<Pad>,
        in_play: bool,
        now: Duration,
    ) {
        let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        self.buttons = buttons.into_iter().filter(|&button| is_mouse_button_down(button)).collect();
        self.hints.symbols.extend(events.lone_symbol());
        let meant = |key| if in_play { self.settings.keys.usual_for(key) } else { key };
        self.held = held.into_iter().map(meant).collect();
        for (key, _) in &mut events.keys {
            *key = meant(*key);
        }
        self.take_in(events, pads, now);
    }

    /// A browser's Back counts as Esc, and as a key of its own for a screen that Esc does not leave.
    pub(crate) fn press_back(&mut self) {
        for key in [KeyCode::Back, KeyCode::Escape] {
            self.events.keys.push((key, false));
            self.presses.push(Press::Key(key));
        }
    }

    pub(crate) fn follow(&mut self, settings: &Settings) {
        self.settings.clone_from(settings);
        self.hints.bindings.clone_from(&settings.keys);
    }

    /// For a window that is not being drawn, and so cannot tell when a key comes up. Fingers stay:
    /// nothing would bring one back until it is lifted, and its lifting is never missed.
    pub(crate) fn let_go(&mut self) {
        self.held.clear();
        self.buttons.clear();
        // A pad's buttons stay, or each that is still held would count as pressed again.
        for pad in &mut self.pads {
            pad.stick = Vec2::ZERO;
        }
        self.events = Events::default();
        self.presses.clear();
    }

    /// Makes a new match ignore the mouse until it moves.
    pub(crate) fn forget_mouse(&mut self) {
        self.mouse.forget_position();
    }

    fn take_in(&mut self, events: Events, pads: Vec<Pad>, now: Duration) {
        self.events = events;
        self.moment = now;
        self.mouse.poll(now, &self.events.reports);
        self.taps.clear();
        if !self.events.keys.is_empty() || self.events.buttons.iter().any(|it| it.is_down) {
            self.hints.device = Device::Keyboard;
        }
        self.find_mouse_taps(now);
        self.take_in_touches(now);
        self.take_in_pads(pads);
        self.presses = self.events.presses();
    }

    /// Follows the fingers, and adds their landing to the events of the left button.
    fn take_in_touches(&mut self, now: Duration) {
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
                    self.hints.device = Device::Touch;
                }
                (TouchPhase::Ended, Some(touch)) => self.taps.push(touch.start.ending_at(at)),
                _ => {}
            }
        }
        if self.events.has_lost_focus {
            self.touches.clear();
        }
        for touch in &mut self.touches {
            touch.track.poll(now, &reports_of(touch.system_id, &self.events.touches));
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

    /// Adds a key press for each of a pad's buttons and flicks that is new.
    fn take_in_pads(&mut self, pads: Vec<Pad>) {
        for (index, pad) in pads.iter().enumerate() {
            let before = self.pads.get(index).copied().unwrap_or_default();
            let new_keys = pad.keys().filter(|key| !before.keys().any(|old| old == *key));
            for key in new_keys {
                let is_repeat = false;
                self.events.keys.push((key, is_repeat));
                self.hints.device = Device::Pad;
            }
        }
        self.pads = pads;
    }

    /// The sum of the keys and pads that belong to one of so many people. A lone person has all.
    fn steering(&self, person: usize, people: usize) -> Vec2 {
        use KeyCode::{A, D, Down, Left, Right, S, Up, W};
        let is_theirs = |owner: usize| people == 1 || owner == person;
        let axis = |more, less| f32::from(self.is_held(more)) - f32::from(self.is_held(less));

        let mut sum = Vec2::ZERO;
        if is_theirs(0) {
            sum += vec2(axis(Right, Left), axis(Down, Up));
        }
        if is_theirs(1) {
            sum += vec2(axis(D, A), axis(S, W));
        }
        // With fewer pads than people, the last people get them.
        let first_with_pad = people.saturating_sub(self.pads.len());
        for (index, pad) in self.pads.iter().enumerate() {
            if is_theirs(first_with_pad + index) {
                sum += self.lean(pad);
            }
        }
        sum
    }

    /// Past the dead zone the lean starts from nothing, so that there is no jump at its edge.
    fn lean(&self, pad: &Pad) -> Vec2 {
        let dead_zone = self.settings.dead_zone;
        let share = (pad.stick.length() - dead_zone) / (1.0 - dead_zone);
        pad.stick.normalize_or_zero() * share.clamp(0.0, 1.0)
    }
}

/// The places that the events give for the finger that has this number now.
fn reports_of(system_id: u64, events: &[TouchEvent]) -> Vec<Vec2> {
    let mut reports = Vec::new();
    for event in events.iter().filter(|event| event.system_id == system_id) {
        if event.phase == TouchPhase::Ended {
            // Those so far were of an earlier finger with the same number.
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

impl Pad {
    /// The keys that its stick and its buttons stand for now.
    fn keys(&self) -> impl Iterator<Item = KeyCode> {
        let Vec2 { x, y } = self.stick;
        let arrows = [
            (KeyCode::Right, x > FLICK),
            (KeyCode::Left, x < -FLICK),
            (KeyCode::Down, y > FLICK),
            (KeyCode::Up, y < -FLICK),
        ];
        let buttons = PAD_KEYS.into_iter().zip(self.buttons);
        arrows.into_iter().chain(buttons).filter_map(|(key, is_down)| is_down.then_some(key))
    }
}

#[cfg(test)]
mod tests;
