//! One person's actions.

use macroquad::math::Vec2;

use crate::actions::{Action, InputSet, Part, Source};
use crate::controls::Controls;
use crate::pad::PRESSED;
use crate::presses::Press;

/// The [`Action`]s of one person at the window, from [`Controls::player`].
///
/// A person who plays alone has every device. With several people, the first has the keys, the mouse
/// and the touch screen, and the second has the second keys. Each has a pad. If there are too few pads,
/// they go to the last people.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    controls: &'a Controls,
    /// This person's index, and the number of people at the window.
    person: usize,
    people: usize,
}

impl Controls {
    /// The actions of the person in a seat. For a seat with no person here, this is [`anyone`](Self::anyone).
    pub fn player(&self, seat: u8) -> Player<'_> {
        match self.people.iter().position(|own| *own == seat) {
            Some(person) => Player { controls: self, person, people: self.people.len() },
            None => self.anyone(),
        }
    }

    /// The actions of all devices together, as for a camera or for people who take turns.
    pub fn anyone(&self) -> Player<'_> {
        Player { controls: self, person: 0, people: 1 }
    }
}

impl Player<'_> {
    /// Whether a button is down or has just been pressed, so that even the quickest tap counts.
    pub fn is_held(&self, action: Action) -> bool {
        self.amount(action) > PRESSED || self.was_pressed(action)
    }

    /// Whether a button has just gone down.
    pub fn was_pressed(&self, action: Action) -> bool {
        self.flick(action).is_some()
    }

    /// How far a button is down, from 0 to 1, as for a trigger. For an axis, its value from -1 to 1.
    pub fn amount(&self, action: Action) -> f32 {
        self.direction(action).x
    }

    /// A stick's direction on the screen, with y down. Each coordinate is from -1 to 1.
    pub fn direction(&self, action: Action) -> Vec2 {
        let mut sum = Vec2::ZERO;
        for part in action.parts() {
            sum += part.direction() * self.amount_of(part);
        }
        if self.owns(0) {
            sum += self.controls.on_screen.direction(action);
        }
        sum.clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The direction in which an axis or a stick has just been pressed: straight up, left, down or right.
    pub fn flick(&self, action: Action) -> Option<Vec2> {
        let is_pressed =
            |&part: &Part| self.controls.presses.iter().any(|it| self.works(*it, part));
        action.parts().find(is_pressed).map(Part::direction)
    }

    fn amount_of(&self, part: Part) -> f32 {
        let controls = self.controls;
        let is_clicked = part.action.mouse.is_some_and(|button| controls.buttons.contains(&button));
        let mut amount = f32::from(is_clicked && self.owns(0));
        for source in self.sources(part) {
            match source {
                Source::Key(key) => amount += f32::from(controls.is_held(key)),
                Source::Pad(input) => {
                    for (index, pad) in controls.pads.iter().enumerate() {
                        if self.owns_pad(index) {
                            amount += pad.amount(input, controls.sensitivity.dead_zone);
                        }
                    }
                }
            }
        }
        amount.min(1.0)
    }

    fn works(&self, press: Press, part: Part) -> bool {
        match press {
            Press::Keyboard(key) => self.sources(part).contains(&Source::Key(key)),
            Press::Mouse(button) => self.owns(0) && part.action.mouse == Some(button),
            Press::Pad { index, input } => {
                self.owns_pad(index) && self.sources(part).contains(&Source::Pad(input))
            }
            Press::OnScreen { action, direction } => {
                self.owns(0) && action == part.action.name && direction == part.direction()
            }
            Press::Key(_) | Press::Click(..) | Press::Wheel(_) => false,
        }
    }

    /// This person's keys for a part, and its inputs on any pad.
    fn sources(&self, part: Part) -> Vec<Source> {
        let keymap = &self.controls.hints.keymap;
        let mut sources = keymap.sources(part, InputSet::Pad);
        for (owner, set) in [(0, InputSet::Keys), (1, InputSet::SecondKeys)] {
            if self.owns(owner) {
                sources.extend(keymap.sources(part, set));
            }
        }
        sources
    }

    fn owns(&self, owner: usize) -> bool {
        self.people <= 1 || self.person == owner
    }

    fn owns_pad(&self, index: usize) -> bool {
        let first_with_pad = self.people.saturating_sub(self.controls.pads.len());
        self.owns(first_with_pad + index)
    }
}
