//! A touch screen's sticks and buttons, made from a game's actions.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::miniquad::TouchPhase;

use crate::actions::{Action, Kind};
use crate::events::TouchEvent;
use crate::outline::Outline;
use crate::pad::PRESSED;
use crate::painter::{Align, Painter};
use crate::presses::Press;

// In pixels.
const STICK_RADIUS: f32 = 56.0;
const BUTTON_RADIUS: f32 = 36.0;
const GAP: f32 = 14.0;
/// A touch that misses a control by up to this fraction of its radius still hits it.
const REACH: f32 = 0.5;
/// The fractions of a stick's radius at which it starts to respond, and reaches its full value.
const DEAD_ZONE: f32 = 0.15;
const FULL_LEAN: f32 = 0.6;

#[derive(Default)]
pub struct OnScreen {
    controls: Vec<Control>,
    grips: Vec<Grip>,
}

#[derive(Clone, Copy)]
struct Control {
    action: Action,
    centre: Vec2,
    radius: f32,
}

/// A finger that came down on a control.
struct Grip {
    system_id: u64,
    action: Action,
    direction: Vec2,
}

impl OnScreen {
    /// The first axis or stick goes under the left thumb. The rest fill rows from the lower right.
    pub fn lay_out(&mut self, actions: &[Action], area: Rect) {
        self.controls.clear();
        let mut left_edge = area.x;
        let mut corner = vec2(area.right(), area.bottom());
        let mut row_height: f32 = 0.0;
        let mut shown: Vec<Action> = actions.iter().copied().filter(|it| it.is_on_screen).collect();
        // Smaller on a narrow screen, so that a stick and two buttons fit side by side.
        let scale = (area.w / 340.0).clamp(0.65, 1.0);
        let gap = GAP * scale;

        if let Some(index) = shown.iter().position(|action| action.kind != Kind::Button) {
            let radius = STICK_RADIUS * scale;
            let centre = vec2(area.x + gap + radius, area.bottom() - gap - radius);
            self.controls.push(Control { action: shown.remove(index), centre, radius });
            left_edge = centre.x + radius;
        }
        for action in shown {
            let radius =
                scale * if action.kind == Kind::Button { BUTTON_RADIUS } else { STICK_RADIUS };
            let side = 2.0 * radius + gap;
            let is_row_full = corner.x - side < left_edge.max(area.right() - 4.0 * side);
            if is_row_full {
                corner = vec2(area.right(), corner.y - row_height);
                row_height = 0.0;
            }
            self.controls.push(Control { action, centre: corner - gap - radius, radius });
            corner.x -= side;
            row_height = row_height.max(side);
        }
    }

    /// Removes the events of fingers on the controls from `touches`, and returns their presses.
    pub fn take_touches(&mut self, touches: &mut Vec<TouchEvent>) -> Vec<Press> {
        let mut presses = Vec::new();
        touches.retain(|touch| !self.take_touch(*touch, &mut presses));
        presses
    }

    pub fn let_go(&mut self) {
        self.grips.clear();
    }

    pub fn direction(&self, action: Action) -> Vec2 {
        let own = self.grips.iter().filter(|grip| grip.action.name == action.name);
        own.map(|grip| grip.direction).sum()
    }

    pub fn draw(&self, painter: &Painter, released: Color, pressed: Color, text: Color) {
        for &Control { action, centre, radius } in &self.controls {
            let direction = self.direction(action).clamp_length_max(1.0);
            let is_pressed = action.kind == Kind::Button && direction != Vec2::ZERO;
            let outline = Outline::circle(centre, radius);
            let colour = if is_pressed { pressed } else { released };
            painter.fill(&outline, colour.with_alpha(0.4));
            painter.stroke(&outline, 2.0, text.with_alpha(0.5));
            let mut middle = centre;
            if action.kind != Kind::Button {
                middle += direction * radius / 2.0;
                painter.fill(&Outline::circle(middle, radius / 2.0), text.with_alpha(0.25));
            }
            painter.fitted_text(action.name, middle, 14.0, 1.7 * radius, Align::Centre, text);
        }
    }

    /// Returns whether the finger is on a control.
    fn take_touch(&mut self, touch: TouchEvent, presses: &mut Vec<Press>) -> bool {
        let TouchEvent { phase, system_id, at } = touch;
        let before = self.grips.extract_if(.., |grip| grip.system_id == system_id).last();
        let control = match (phase, &before) {
            (TouchPhase::Started, _) => self.nearest(at),
            (TouchPhase::Moved, Some(grip)) => self.after_move(grip.action, at),
            (_, before) => return before.is_some(),
        };
        let Some(control) = control else { return false };

        let action = control.action;
        let direction = control.direction_at(at);
        let earlier = before.filter(|grip| grip.action == action).map(|grip| grip.direction);
        for way in action.parts().map(|part| part.direction()) {
            if direction.dot(way) > PRESSED && earlier.unwrap_or_default().dot(way) <= PRESSED {
                presses.push(Press::OnScreen { action: action.name, direction: way });
            }
        }
        self.grips.push(Grip { system_id, action, direction });
        true
    }

    fn nearest(&self, at: Vec2) -> Option<Control> {
        let miss = |control: &Control| control.centre.distance(at) / control.radius - 1.0;
        let nearest = self.controls.iter().min_by(|a, b| miss(a).total_cmp(&miss(b)));
        nearest.copied().filter(|control| miss(control) < REACH)
    }

    /// A thumb keeps a stick wherever it goes, and may slide from one button to another.
    fn after_move(&self, held: Action, at: Vec2) -> Option<Control> {
        let is_button = |action: Action| action.kind == Kind::Button;
        let next = self.nearest(at).filter(|next| is_button(held) && is_button(next.action));
        next.or(self.controls.iter().copied().find(|control| control.action == held))
    }
}

impl Control {
    fn direction_at(&self, at: Vec2) -> Vec2 {
        let offset = match self.action.kind {
            Kind::Button => return Vec2::X,
            Kind::Axis => vec2(at.x - self.centre.x, 0.0),
            Kind::Stick => at - self.centre,
        };
        let share = (offset.length() / self.radius - DEAD_ZONE) / (FULL_LEAN - DEAD_ZONE);
        offset.normalize_or_zero() * share.clamp(0.0, 1.0)
    }
}

#[test]
fn controls_lie_apart_and_within_any_phones_screen() {
    let buttons = ["A", "B", "C", "D", "E"].map(Action::button);
    let actions = [&buttons[..], &[Action::MOVE, Action::stick("Aim")]].concat();
    for (width, height) in [(240.0, 376.0), (320.0, 524.0), (568.0, 276.0), (1024.0, 724.0)] {
        let mut screen = OnScreen::default();
        screen.lay_out(&actions, Rect::new(0.0, 0.0, width, height));
        assert_eq!(screen.controls.len(), actions.len());
        for (index, Control { centre, radius, .. }) in screen.controls.iter().enumerate() {
            assert!(2.0 * radius >= super::LEAST_TARGET);
            assert!(centre.min(vec2(width, height) - *centre).min_element() >= *radius);
            for other in &screen.controls[..index] {
                assert!(other.centre.distance(*centre) > other.radius + radius, "{width}");
            }
        }
    }
}
