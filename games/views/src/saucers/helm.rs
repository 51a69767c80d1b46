//! A person's controls in a crew: a stick under one thumb, or keys, and a bar that says how they fly.

use bitstep_games::saucers::{Helmsman, Input, RADIUS, Saucers, State, Stick};
use bitstep_view::{
    Align, Color, Controls, Device, MouseButton, Outline, Painter, Rect, Scene, Vec2, theme,
    to_fixed, to_float, vec2,
};

use super::camera::Camera;
use super::dashboard::saving;
use crate::actions::MOVE;
use crate::actions::saucers::BY_HAND;
use crate::buttons::{self, BarButton};
use crate::text::{Pen, steering};

/// How far a thumb moves for the full stick, and how far before it counts, in pixels.
const THROW: f32 = 60.0;
const DEAD_ZONE: f32 = 8.0;
/// The height of the bar's two lines of text, in the view's units.
const READING_HEIGHT: f32 = 56.0;
/// A saucer this many metres from its place is shown the way there.
const OUT_OF_PLACE: f32 = 1.0;

#[derive(Default)]
pub struct Helm {
    /// Where the thumb or the mouse went down, and where it is.
    grip: Option<(Vec2, Vec2)>,
    /// Whether the help lets the saucer hit others.
    may_ram: bool,
}

impl Helm {
    pub fn bar(scene: &Scene<Saucers>) -> Rect {
        let (whole, unit) = (scene.stage.area, scene.stage.unit());
        let height = READING_HEIGHT * unit + buttons::row_height(unit);
        Rect { y: whole.bottom() - height, h: height, ..whole }
    }

    pub fn react(&mut self, scene: &Scene<Saucers>, controls: &Controls, camera: &Camera) {
        let finger = controls.fingers().find(|finger| camera.area.contains(finger.start));
        let mouse = controls.mouse().filter(|_| controls.is_down(MouseButton::Left));
        let pressed = self.grip.map(|(start, _)| start).or(controls.click(MouseButton::Left));
        let dragged = pressed.filter(|start| camera.area.contains(*start)).zip(mouse);
        self.grip = finger.map(|finger| (finger.start, finger.at)).or(dragged);
        self.may_ram ^= buttons::pressed(&[self.ram_button(scene)], controls).is_some();
    }

    pub fn input(
        &mut self,
        game: &Saucers,
        state: &State,
        seat: u8,
        controls: &Controls,
        camera: &Camera,
    ) -> Input {
        // Online, the race continues under a card, where `react` is not called to let go.
        if !super::cockpit::is_held(controls) {
            self.grip = None;
        }
        let pull = self.grip.map(|(start, at)| at - start).filter(|it| it.length() > DEAD_ZONE);
        let way = pull.map_or(controls.anyone().direction(MOVE), |pull| pull / THROW);
        let stick = match to_fixed(camera.turned(way.clamp_length_max(1.0))) {
            Some(way) if way != bitstep_core::Vec2::ZERO => {
                if self.may_ram {
                    Stick::Ramming(way)
                } else {
                    Stick::Steering(way)
                }
            }
            _ => Stick::Released,
        };
        Helmsman::new(game, state, seat).input(stick)
    }

    pub fn draw(
        &self,
        painter: &Painter,
        scene: &Scene<Saucers>,
        camera: &Camera,
        help: &Helmsman,
    ) {
        let (unit, bar) = (scene.stage.unit(), Self::bar(scene));
        let way = way_to_place(scene.current, help);
        if let (Some(way), Some(index)) = (way, help.steered()) {
            let from = super::craft::place(scene, index);
            let [from, to] = [from, from + way].map(|place| camera.to_screen(place));
            painter.stroke(&Outline::line(from, to), 1.5 * unit, theme::GOOD.with_alpha(0.5));
            painter.stroke(
                &Outline::circle(to, RADIUS.to_f32() * camera.scale),
                2.5 * unit,
                theme::GOOD,
            );
        }
        if let Some((start, at)) = self.grip {
            let colour = theme::TEXT.with_alpha(0.35);
            painter.stroke(&Outline::circle(start, THROW), 2.0, colour);
            painter
                .fill(&Outline::circle(start + (at - start).clamp_length_max(THROW), 18.0), colour);
        }
        painter.fill(&Outline::rounded(bar, 0.0), theme::PANEL);
        let pen = Pen::new(painter, unit, Align::Centre);
        let line = |row: f32| vec2(bar.center().x, bar.y + row * READING_HEIGHT * unit);
        pen.write(&reading(scene, help), line(0.3), 17.0, 0.96 * bar.w, theme::TEXT);
        let (advice, colour) = self.advice(scene, help, way.is_some());
        pen.write(&advice, line(0.75), 17.0, 0.96 * bar.w, colour);
        self.ram_button(scene).draw(painter, scene.stage.hints, unit);
    }

    fn ram_button(&self, scene: &Scene<Saucers>) -> BarButton<()> {
        let (bar, unit) = (Self::bar(scene), scene.stage.unit());
        let height = buttons::row_height(unit);
        let mut buttons = [BarButton::new(
            if self.may_ram { "Ramming: on" } else { "Ramming: off" },
            (),
            BY_HAND,
        )];
        buttons::lay_out(&mut buttons, Rect { y: bar.bottom() - height, h: height, ..bar }, unit);
        let [button] = buttons;
        button
    }

    fn advice(
        &self,
        scene: &Scene<Saucers>,
        help: &Helmsman,
        is_out_of_place: bool,
    ) -> (String, Color) {
        let how = how_to_steer(scene.stage.hints);
        let text = match help.rank() {
            _ if help.steered().is_none() => "Your crew flies on without you.",
            _ if self.may_ram => {
                return (
                    "Steering burns at full flow, and a crash ends both.".to_owned(),
                    theme::WARNING,
                );
            }
            None => "Your tank is empty. Glide to a landing.",
            _ if is_out_of_place => {
                return (format!("{how} to reach the green ring, then let go."), theme::GOOD);
            }
            Some((0, 1)) => "You are alone. A pale wake saves fuel.",
            Some((0, _)) => "You lead, and tow the others. Slow down to hand over.",
            Some((rank, length)) if rank + 1 == length => {
                "You are sheltered, and will fly the farthest."
            }
            Some(_) => "You are held in the wake. Your turn in front will come.",
        };
        (text.to_owned(), theme::QUIET)
    }
}

pub fn how_to_steer(hints: &bitstep_view::Hints) -> String {
    match hints.device {
        Device::Touch => "Drag a thumb".to_owned(),
        _ => format!("Use {}", steering(hints)),
    }
}

/// The way from the steered saucer to its place in the line, if it is not there.
fn way_to_place(state: &State, help: &Helmsman) -> Option<Vec2> {
    let way = to_float(help.place()? - state.saucers[help.steered()?].position);
    (way.length() > OUT_OF_PLACE).then_some(way)
}

fn reading(scene: &Scene<Saucers>, help: &Helmsman) -> String {
    let Some(index) = help.steered() else {
        let own = scene.game.saucers_of(scene.current, scene.stage.viewpoint).map(|(_, it)| it);
        let farthest = own.max_by_key(|saucer| saucer.position.x);
        return farthest
            .map(|it| format!("You are down: {}", super::craft::fate(it)))
            .unwrap_or_default();
    };
    let saucer = &scene.current.saucers[index];
    let (speed, fuel) = (saucer.velocity.length().to_f32(), saucer.fuel.to_f32());
    let saved = saving(scene.game.drag_shares(scene.current)[index].to_f32());
    format!("{speed:.1} m/s, {fuel:.1} cm³ left, {saved}")
}
