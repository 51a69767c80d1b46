use std::collections::HashSet;
use std::time::Duration;

use macroquad::input::utils::repeat_all_miniquad_input;
use macroquad::input::{get_keys_down, is_mouse_button_down};
use macroquad::miniquad::TouchPhase;

use super::events::Events;
use super::pointer::Pointer;
use super::presses::Press;
use super::{KeyCode, MouseButton, Vec2, vec2};
use crate::settings::Settings;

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
#[derive(Default)]
pub struct Controls {
    mouse: Pointer,
    touches: Vec<Touch>,
    pads: Vec<Pad>,
    held: HashSet<KeyCode>,
    buttons: HashSet<MouseButton>,
    /// Where and when the left button or a finger last went down.
    press: Option<(Vec2, Duration)>,
    settings: Settings,
    /// The time at which places are sampled.
    pub(crate) moment: Duration,
    pub(crate) events: Events,
    /// Those of the drawn frame; or, while an input is asked for, those since the last.
    pub(crate) presses: Vec<Press>,
    /// A press that has just ended: where and when it began, and where it ended.
    pub(crate) tap: Option<(Vec2, Duration, Vec2)>,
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

struct Touch {
    /// The system's number, which the next finger may have again.
    system_id: u64,
    id: u64,
    start: Vec2,
    track: Pointer,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pad {
    /// The left stick and the cross together, with y down.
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
        let place = |touch: &Touch| touch.track.at(self.moment).unwrap_or(touch.start);
        self.touches.iter().map(move |it| Finger { id: it.id, start: it.start, at: place(it) })
    }

    /// How far ahead of a finger the player likes their piece to be, so as to see it.
    pub fn finger_lead(&self) -> f32 {
        self.settings.finger_lead
    }

    /// Whether a key is down.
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
        self.ways(1).map(|(_, way)| way).sum::<Vec2>().clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The way that one of so many `people` steers: of length 1 at most, times the speed that the
    /// player has set. Of two, the first has the arrow keys and the second has W, A, S and D; a lone
    /// pad is the second's, as the first has the mouse.
    pub fn stick(&self, person: usize, people: usize) -> Vec2 {
        let own = self.ways(people).filter(|(owner, _)| people == 1 || *owner == person);
        own.map(|(_, way)| way).sum::<Vec2>().clamp_length_max(1.0) * self.settings.stick_speed
    }

    /// Whether a button is down. A finger counts as the left one.
    pub fn is_down(&self, button: MouseButton) -> bool {
        self.buttons.contains(&button) || button == MouseButton::Left && !self.touches.is_empty()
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
        let (start, _) = self.press.filter(|_| self.is_down(MouseButton::Left))?;
        Some((start, self.pointer().unwrap_or(start)))
    }

    /// Takes in the window's events. Call it once for each drawn frame. `outside` is given whether
    /// the mouse has moved in the window, and gives its place if it has moved beyond that.
    pub(crate) fn read(
        &mut self,
        subscriber: usize,
        pads: Vec<Pad>,
        outside: impl FnOnce(bool) -> Option<Vec2>,
        now: Duration,
    ) {
        let mut events = Events::default();
        repeat_all_miniquad_input(&mut events, subscriber);
        events.reports.extend(outside(!events.reports.is_empty()));
        let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        self.buttons = buttons.into_iter().filter(|it| is_mouse_button_down(*it)).collect();
        // macroquad lets go of every key when the window loses the focus.
        self.held = get_keys_down();
        self.take_in(events, pads, now);
    }

    pub(crate) fn follow(&mut self, settings: &Settings) {
        self.settings.clone_from(settings);
    }

    /// For a window that is not being drawn, and so cannot tell when a key comes up.
    pub(crate) fn let_go(&mut self) {
        (self.held, self.buttons, self.pads, self.touches, self.events, self.presses) =
            Default::default();
    }

    /// Makes a new match ignore the mouse until it moves.
    pub(crate) fn forget_mouse(&mut self) {
        self.mouse.forget_position();
    }

    fn take_in(&mut self, events: Events, pads: Vec<Pad>, now: Duration) {
        (self.events, self.moment, self.tap) = (events, now, None);
        self.mouse.poll(now, &self.events.reports);
        self.take_in_touches(now);
        for &(_, is_down, at) in self.events.buttons.iter().filter(|it| it.0 == MouseButton::Left) {
            let before = std::mem::replace(&mut self.press, is_down.then_some((at, now)));
            self.tap =
                before.filter(|_| !is_down).map(|(start, since)| (start, since, at)).or(self.tap);
        }
        for (index, pad) in pads.iter().enumerate() {
            let before = self.pads.get(index).copied().unwrap_or_default();
            let new_keys = pad.keys().filter(|key| !before.keys().any(|old| old == *key));
            self.events.keys.extend(new_keys.map(|key| (key, false)));
        }
        (self.pads, self.presses) = (pads, self.events.presses().collect());
    }

    fn take_in_touches(&mut self, now: Duration) {
        for (order, &(phase, system_id, at)) in self.events.touches.iter().enumerate() {
            if phase != TouchPhase::Moved {
                self.touches.retain(|touch| touch.system_id != system_id);
            }
            match phase {
                TouchPhase::Started => {
                    let id = now.as_micros() as u64 + order as u64;
                    self.touches.push(Touch {
                        system_id,
                        id,
                        start: at,
                        track: Pointer::default(),
                    });
                    self.events.buttons.push((MouseButton::Left, true, at));
                }
                TouchPhase::Ended => self.events.buttons.push((MouseButton::Left, false, at)),
                TouchPhase::Moved | TouchPhase::Cancelled => {}
            }
        }
        self.touches.retain(|_| !self.events.has_lost_focus);
        for touch in &mut self.touches {
            let own = self.events.touches.iter().filter(|(_, id, _)| *id == touch.system_id);
            let mut reports: Vec<_> =
                own.rev().take_while(|it| it.0 != TouchPhase::Ended).map(|it| it.2).collect();
            reports.reverse();
            touch.track.poll(now, &reports);
        }
    }

    /// Where each set of keys and each pad points, with the one of so many people whose it is.
    fn ways(&self, people: usize) -> impl Iterator<Item = (usize, Vec2)> {
        use KeyCode::{A, D, Down, Left, Right, S, Up, W};
        let axis = |more, less| f32::from(self.is_held(more)) - f32::from(self.is_held(less));
        let keys = [vec2(axis(Right, Left), axis(Down, Up)), vec2(axis(D, A), axis(S, W))];
        let first_with_pad = people.saturating_sub(self.pads.len());
        keys.into_iter()
            .enumerate()
            .chain((first_with_pad..).zip(self.pads.iter().map(|pad| self.lean(pad))))
    }

    /// Past the dead zone the lean starts from nothing, so that there is no jump at its edge.
    fn lean(&self, pad: &Pad) -> Vec2 {
        let dead_zone = self.settings.dead_zone;
        let share = (pad.stick.length() - dead_zone) / (1.0 - dead_zone);
        pad.stick.normalize_or_zero() * share.clamp(0.0, 1.0)
    }
}

impl Pad {
    fn keys(&self) -> impl Iterator<Item = KeyCode> {
        let Vec2 { x, y } = self.stick;
        let arrows = [KeyCode::Right, KeyCode::Left, KeyCode::Down, KeyCode::Up];
        let flicks = arrows.into_iter().zip([x, -x, y, -y].map(|lean| lean > FLICK));
        flicks
            .chain(PAD_KEYS.into_iter().zip(self.buttons))
            .filter_map(|(key, is_on)| is_on.then_some(key))
    }
}

#[cfg(test)]
mod tests;
