//! Tells a tap from a drag and from a pinch.

use bitstep_view::{Controls, MouseButton, Rect, Vec2};

use super::actions::{ZOOM_IN, ZOOM_OUT};

/// A press that stays within so many pixels of its start is a tap.
const SLOP: f32 = 9.0;
/// The zoom for a click of the wheel, or a key.
const ZOOM_STEP: f32 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Tap(Vec2),
    /// `from` is where it was at the last such gesture, or where it began.
    Drag {
        start: Vec2,
        from: Vec2,
        to: Vec2,
    },
    /// What was at `from` is to be at `to`, and larger by the factor.
    Zoom {
        from: Vec2,
        to: Vec2,
        factor: f32,
    },
}

/// What touches the screen in one drawn frame.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Contact {
    None,
    One(Vec2),
    Two(Vec2, Vec2),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gestures {
    /// Also for a press that began elsewhere, and for the finger that a pinch leaves behind.
    #[default]
    Idle,
    Pressed(Vec2),
    Dragging {
        start: Vec2,
        last: Vec2,
    },
    Pinching(Vec2, Vec2),
}

impl Gestures {
    /// Call it for each drawn frame. Only a press that begins in the `area` counts.
    pub fn read(&mut self, controls: &Controls, area: Rect) -> Option<Gesture> {
        let mut fingers = controls.fingers().filter(|finger| area.contains(finger.start));
        let contact = match (fingers.next(), fingers.next(), controls.mouse()) {
            (Some(a), Some(b), _) => Contact::Two(a.at, b.at),
            (Some(finger), None, _) => Contact::One(finger.at),
            (None, _, Some(mouse)) if controls.is_down(MouseButton::Left) => Contact::One(mouse),
            _ => Contact::None,
        };
        let landed = controls.click(MouseButton::Left).filter(|at| area.contains(*at));
        self.follow(landed, contact).or_else(|| zoom_by_steps(controls, area))
    }

    /// A quick tap has `landed`, and is no longer in contact, within one frame.
    fn follow(&mut self, landed: Option<Vec2>, contact: Contact) -> Option<Gesture> {
        if let Some(at) = landed {
            *self = Self::Pressed(at);
        }
        let (next, gesture) = match (*self, contact) {
            (Self::Pinching(a, b), Contact::Two(c, d)) => {
                let factor = c.distance(d).max(1.0) / a.distance(b).max(1.0);
                let zoom = Gesture::Zoom { from: a.midpoint(b), to: c.midpoint(d), factor };
                (Self::Pinching(c, d), Some(zoom))
            }
            (_, Contact::Two(a, b)) => (Self::Pinching(a, b), None),
            (Self::Pressed(start), Contact::None) => (Self::Idle, Some(Gesture::Tap(start))),
            // The mouse's smoothed place lags behind a click that follows a jump.
            (Self::Pressed(start), Contact::One(at))
                if landed.is_some() || at.distance(start) < SLOP =>
            {
                (*self, None)
            }
            (
                Self::Pressed(start @ from) | Self::Dragging { start, last: from },
                Contact::One(to),
            ) => (Self::Dragging { start, last: to }, Some(Gesture::Drag { start, from, to })),
            _ => (Self::Idle, None),
        };
        *self = next;
        gesture
    }
}

/// By the wheel, round the mouse; or by the keys, round the middle.
fn zoom_by_steps(controls: &Controls, area: Rect) -> Option<Gesture> {
    let pressed = |action| f32::from(controls.anyone().was_pressed(action));
    let steps = pressed(ZOOM_IN) - pressed(ZOOM_OUT) + controls.wheel();
    let at = controls.mouse().filter(|_| controls.wheel() != 0.0).unwrap_or(area.center());
    (steps != 0.0).then(|| Gesture::Zoom { from: at, to: at, factor: ZOOM_STEP.powf(steps) })
}

#[cfg(test)]
mod tests {
    use super::Contact::{One, Two};
    use super::*;

    fn at(x: f32) -> Vec2 {
        Vec2::X * x
    }

    fn gestures(frames: &[(Option<f32>, Contact)]) -> Vec<Gesture> {
        let mut reader = Gestures::default();
        frames
            .iter()
            .filter_map(|&(landed, contact)| reader.follow(landed.map(at), contact))
            .collect()
    }

    #[test]
    fn a_press_is_a_tap_however_quick_or_shaky_and_a_drag_once_it_strays() {
        let (down, up) = ((Some(0.0), One(at(0.0))), (None, Contact::None));
        assert_eq!(gestures(&[(Some(0.0), Contact::None)]), [Gesture::Tap(at(0.0))]);
        assert_eq!(gestures(&[down, (None, One(at(8.0))), up]), [Gesture::Tap(at(0.0))]);
        let drag = Gesture::Drag { start: at(0.0), from: at(0.0), to: at(20.0) };
        assert_eq!(gestures(&[down, (None, One(at(20.0))), up]), [drag]);
    }

    #[test]
    fn a_pinch_only_zooms_whichever_finger_lands_or_lifts_first() {
        let pinch = gestures(&[
            (Some(0.0), One(at(0.0))),
            (Some(50.0), Two(at(0.0), at(50.0))),
            (None, Two(at(0.0), at(100.0))),
            (None, One(at(100.0))),
            (None, One(at(150.0))),
            (None, Contact::None),
        ]);
        assert_eq!(pinch, [Gesture::Zoom { from: at(25.0), to: at(50.0), factor: 2.0 }]);
    }
}
