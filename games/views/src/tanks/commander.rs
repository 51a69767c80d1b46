//! A person drives one tank. The expert AI drives their other tanks, and works their gun unless
//! they take it over.

use bitstep_core::{Controller, Fixed};
use bitstep_games::tanks::{Expert, Fire, Input, Move, State, Tanks};
use bitstep_view::{Controls, LEAST_TARGET, MouseButton, Painter, Scene, Vec2, theme, to_fixed};

use super::layout::Layout;
use super::tank::Pose;
use crate::actions::MOVE;
use crate::actions::tanks::{FIRE, GUN, NEXT_TANK, PREMIUM};

/// How many frames a fire press stays buffered while the gun reloads.
const TRIGGER_FRAMES: u32 = 20;
/// How far the line of fire is shown, in points.
const SIGHT_LENGTH: f32 = 420.0;
const SIGHT_DOTS: u8 = 12;
/// A tap within this many points of a tank's centre selects it.
const TAP_REACH: f32 = 60.0;

#[derive(Default)]
pub struct Commander {
    expert: Option<Expert>,
    /// The id of the tank that was last selected.
    taken: usize,
    aims_by_mouse: bool,
    trigger: Option<Trigger>,
}

/// A press that waits for the gun to be loaded.
struct Trigger {
    fire: Fire,
    last_frame: u32,
}

impl Commander {
    /// The selected tank, or else the next living one.
    fn driven_tank(&self, state: &State, seat: u8) -> Option<usize> {
        let mut living = state.team(seat).filter(|(_, tank)| tank.is_alive()).map(|(id, _)| id);
        living.clone().find(|&id| id >= self.taken).or(living.next())
    }

    pub fn react(&mut self, scene: &Scene<Tanks>, layout: &Layout, controls: &Controls) {
        let Some(&seat) = scene.stage.people.first() else { return };
        if let Some(id) = tapped_tank(scene, seat, layout, controls) {
            self.taken = id;
        } else if controls.player(seat).was_pressed(NEXT_TANK)
            && let Some(id) = self.driven_tank(scene.current, seat)
        {
            self.taken = id + 1;
        }
        self.react_with_gun(scene.current.frame, layout, controls);
    }

    fn react_with_gun(&mut self, frame: u32, layout: &Layout, controls: &Controls) {
        // A tap also comes as a click, but it only drives.
        let is_touched = is_touched(controls);
        let is_clicked = |button| !is_touched && click_on_field(button, layout, controls).is_some();
        let left = is_clicked(MouseButton::Left);
        let right = is_clicked(MouseButton::Right);
        if is_touched {
            self.aims_by_mouse = false;
        } else if left || right {
            self.aims_by_mouse = true;
        }
        if controls.anyone().was_pressed(GUN) {
            self.aims_by_mouse = !self.aims_by_mouse;
        }

        let last_frame = frame + TRIGGER_FRAMES;
        if right || controls.anyone().was_pressed(PREMIUM) {
            self.trigger = Some(Trigger { fire: Fire::PremiumPreferred, last_frame });
        } else if left || controls.anyone().was_pressed(FIRE) {
            self.trigger = Some(Trigger { fire: Fire::Regular, last_frame });
        }
    }

    /// Consumes the buffered press. Returns what it fires, unless it has expired.
    fn pull_trigger(&mut self, frame: u32) -> Option<Fire> {
        let trigger = self.trigger.take()?;
        (frame <= trigger.last_frame).then_some(trigger.fire)
    }

    pub fn input(
        &mut self,
        game: &Tanks,
        state: &State,
        seat: u8,
        controls: &Controls,
        layout: Option<&Layout>,
    ) -> Input {
        let mut input = self.expert.get_or_insert_with(|| Expert::new(seat)).input(game, state);
        let Some(id) = self.driven_tank(state, seat) else { return input };
        let tank = &state.tanks[id];
        let order = &mut input.tanks[id % usize::from(game.config().format.team_size())];
        let on_field = |pixel| to_fixed(layout?.to_field(pixel));

        let finger = controls.fingers().next().and_then(|finger| on_field(finger.at));
        let tracks = match finger {
            Some(place) => tank.tracks_to(place),
            None => tracks_for(controls.anyone().direction(MOVE)),
        };

        let mouse = controls.mouse().filter(|_| self.aims_by_mouse).and_then(on_field);
        let is_held = controls.player(seat).is_held(FIRE)
            || (mouse.is_some() && controls.is_down(MouseButton::Left));
        let pressed = if tank.reload == 0 { self.pull_trigger(state.frame) } else { None };
        let fire = pressed.or(is_held.then_some(Fire::Regular));
        *order = match mouse {
            Some(place) => Move::new(tracks, tank.turret_turn_to(place), fire.unwrap_or_default()),
            None => Move::new(tracks, order.turret(), fire.unwrap_or(order.fire)),
        };
        input
    }

    /// Draws a ring around the driven tank, and a dotted line of fire.
    pub fn draw(&self, painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
        let Some(&seat) = scene.stage.people.first() else { return };
        let Some(id) = self.driven_tank(scene.current, seat) else { return };
        let pose = Pose::blended(scene, id);
        let tank = &scene.current.tanks[id];
        let model = scene.game.config().model(tank.kind);
        let colour = theme::seat(seat);
        let ring = layout.circle(pose.at, 0.72 * model.width.to_f32());
        painter.stroke(&ring, 1.5 * layout.unit, colour.with_alpha(0.6));

        let dot_colour = colour.with_alpha(if tank.reload == 0 { 0.9 } else { 0.3 });
        for dot in 1..=SIGHT_DOTS {
            let from_muzzle = SIGHT_LENGTH * f32::from(dot) / f32::from(SIGHT_DOTS);
            let at = pose.at + pose.gun * (model.gun_length.to_f32() + from_muzzle);
            if layout.field.contains(layout.to_screen(at)) {
                painter.fill(&layout.circle(at, 2.5), dot_colour);
            }
        }
    }
}

fn is_touched(controls: &Controls) -> bool {
    controls.fingers().next().is_some()
}

fn click_on_field(button: MouseButton, layout: &Layout, controls: &Controls) -> Option<Vec2> {
    controls.click(button).filter(|at| layout.field.contains(*at))
}

/// The seat's tank that a finger has just tapped.
fn tapped_tank(
    scene: &Scene<Tanks>,
    seat: u8,
    layout: &Layout,
    controls: &Controls,
) -> Option<usize> {
    if !is_touched(controls) {
        return None;
    }
    let tap = layout.to_field(click_on_field(MouseButton::Left, layout, controls)?);
    let reach = TAP_REACH.max(LEAST_TARGET / 2.0 / layout.scale);
    let mut team = scene.current.team(seat).map(|(id, _)| id);
    team.find(|&id| Pose::blended(scene, id).at.distance(tap) < reach)
}

/// The power of the left and right tracks. Up, which is -y, drives both forward.
fn tracks_for(arrows: Vec2) -> [Fixed; 2] {
    let powers = [arrows.x - arrows.y, -arrows.x - arrows.y];
    powers.map(|power| Fixed::from_f64(power.into()).unwrap_or_default())
}
