//! Tells a tap from a drag and from a pinch.

use bitstep_view::{Controls, MouseButton, Rect, Vec2};

use super::actions::{ZOOM_IN, ZOOM_OUT};

/// A press that stays within this many pixels of its start is a tap.
const SLOP: f32 = 9.0;
/// The zoom factor for one wheel notch or key press.
const ZOOM_STEP: f32 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Tap(Vec2),
    /// `from` is the position at the previous `Drag`, or `start` for the first.
    Drag {
        start: Vec2,
        from: Vec2,
        to: Vec2,
    },
    /// Moves the point at `from` to `to`, and scales by `factor`.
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
    /// No gesture. Also covers a press that began outside the area, and the finger left after a pinch.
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
    /// Call this once per drawn frame. Only a press that begins in the `area` counts.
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

    /// Advances the state machine. A quick tap can have `landed` and be out of contact in the same frame.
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
            // The mouse's smoothed position lags behind a click that follows a jump of the pointer.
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

/// Zooms around the mouse for the wheel, or around the centre for the keys.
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
