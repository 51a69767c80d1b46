//! A person drives one tank, and fires its gun. The expert AI has their other tanks, and turns their
//! turret while they aim at nothing.

use bitstep_core::{Controller, Fixed};
use bitstep_games::tanks::{Expert, Fire, Input, Move, State, Tanks};
use bitstep_view::{
    Controls, Device, Hints, LEAST_TARGET, MouseButton, Painter, Rect, Scene, Vec2, theme, to_fixed,
};

use super::gunner::Target;
use super::layout::Layout;
use super::tank::Pose;
use crate::actions::MOVE;
use crate::actions::tanks::{FIRE, GUN, NEXT_TANK, PREMIUM};
use crate::text::{draw_notice, input_name};

/// How many frames a fire press stays buffered while the gun reloads.
const TRIGGER_FRAMES: u32 = 20;
/// How many frames a tapped shot waits for the turret, once the gun is loaded.
const AIMING_FRAMES: u32 = 200;
/// After the gun has been loaded for this many frames, the player is told how to fire.
const REMINDER_FRAMES: u32 = 150;
/// How far the line of fire is shown, in points.
const SIGHT_LENGTH: f32 = 420.0;
const SIGHT_DOTS: u8 = 12;
/// A tap within this many points of a tank's centre is meant for it.
const TAP_REACH: f32 = 60.0;

#[derive(Default)]
pub struct Commander {
    expert: Option<Expert>,
    /// The id of the tank that was last selected.
    taken: usize,
    aims_by_mouse: bool,
    trigger: Option<Trigger>,
    /// What a finger last pointed at. The turret stays on it.
    target: Option<Target>,
    /// The fingers that came down to fire. Any other on the field drives.
    firing_fingers: Vec<u64>,
    /// The last frame in which the gun was reloading.
    reloaded_at: Option<u32>,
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
        let is_touch = controls.hints.device == Device::Touch;
        if let Some(tap) = click_on_field(MouseButton::Left, layout, controls).filter(|_| is_touch)
        {
            self.aims_by_mouse = false;
            return self.react_to_tap(scene, seat, layout, controls, tap);
        }
        if controls.player(seat).was_pressed(NEXT_TANK)
            && let Some(id) = self.driven_tank(scene.current, seat)
        {
            self.taken = id + 1;
        }
        self.react_with_gun(scene.current.frame, layout, controls);
    }

    /// A touch on a rival fires at it, and one on the player's other tank takes that. Any other drives,
    /// or fires at its place if a finger is driving already.
    fn react_to_tap(
        &mut self,
        scene: &Scene<Tanks>,
        seat: u8,
        layout: &Layout,
        controls: &Controls,
        tap: Vec2,
    ) {
        let (state, place) = (scene.current, layout.to_field(tap));
        let reach = TAP_REACH.max(LEAST_TARGET / 2.0 / layout.scale);
        self.firing_fingers.retain(|id| controls.fingers().any(|it| it.id == *id));
        let is_driving = self.driving_finger(layout, controls).is_some_and(|it| it.start != tap);
        let rival = Target::rival_near(state, seat, place, reach);
        let is_tapped = |&id: &usize| Pose::blended(scene, id).at.distance(place) < reach;
        if let Some(target) = rival.or(is_driving.then_some(Target::Place(place))) {
            let reload = self.driven_tank(state, seat).map_or(0, |id| state.tanks[id].reload);
            let last_frame = state.frame + u32::from(reload) + AIMING_FRAMES;
            self.trigger = Some(Trigger { fire: Fire::Regular, last_frame });
            self.target = Some(target);
            self.firing_fingers
                .extend(controls.fingers().filter(|it| it.start == tap).map(|it| it.id));
        } else if let Some(id) = state.team(seat).map(|(id, _)| id).find(is_tapped) {
            self.taken = id;
        }
    }

    fn driving_finger(&self, layout: &Layout, controls: &Controls) -> Option<bitstep_view::Finger> {
        controls
            .fingers()
            .find(|it| layout.field.contains(it.start) && !self.firing_fingers.contains(&it.id))
    }

    fn react_with_gun(&mut self, frame: u32, layout: &Layout, controls: &Controls) {
        let [left, right] = [MouseButton::Left, MouseButton::Right]
            .map(|it| click_on_field(it, layout, controls).is_some());
        self.aims_by_mouse |= left || right;
        if controls.hints.device != Device::Touch {
            self.target = None;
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

        let is_finger_firing = controls.fingers().any(|it| self.firing_fingers.contains(&it.id));
        let finger =
            layout.and_then(|it| self.driving_finger(it, controls)).and_then(|it| on_field(it.at));
        let tracks = match finger {
            Some(place) => tank.tracks_to(place),
            None => tracks_for(controls.anyone().direction(MOVE)),
        };

        let mouse = controls.mouse().filter(|_| self.aims_by_mouse).and_then(on_field);
        if matches!(self.target, Some(Target::Tank(id)) if !state.tanks[id].is_alive()) {
            (self.target, self.trigger) = (None, None);
        }
        let (turn, is_on_target) = match (mouse, self.target) {
            (Some(place), _) => (tank.turret_turn_to(place), true),
            (None, Some(target)) => target.aim(game, state, tank),
            (None, None) => (order.turret(), true),
        };
        if tank.reload > 0 {
            self.reloaded_at = Some(state.frame);
        }
        let is_held = controls.player(seat).is_held(FIRE)
            || (mouse.is_some() && controls.is_down(MouseButton::Left))
            || (self.target.is_some() && is_finger_firing);
        let pressed =
            if tank.reload == 0 && is_on_target { self.pull_trigger(state.frame) } else { None };
        // A finger that stays on a rival fires the premium shells.
        let held_fire = if is_finger_firing { Fire::PremiumPreferred } else { Fire::Regular };
        let fire = pressed.or((is_held && is_on_target).then_some(held_fire));
        *order = Move::new(tracks, turn, fire.unwrap_or_default());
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

        if let Some(target) = self.target {
            let at = target.place(scene.current);
            painter.stroke(&layout.circle(at, 52.0), 2.0, theme::WARNING);
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                painter.stroke(&layout.line(at + way * 40.0, at + way * 68.0), 2.0, theme::WARNING);
            }
        }
        if self.reloaded_at.is_none_or(|at| scene.current.frame > at + REMINDER_FRAMES) {
            let (field, size) = (layout.field, (15.0 * layout.unit).max(13.0));
            let width = (field.w - 16.0).min(30.0 * size);
            let place = Rect::new(
                field.center().x - width / 2.0,
                field.bottom() - 3.4 * size,
                width,
                2.8 * size,
            );
            draw_notice(painter, &self.how_to_fire(scene.stage.hints), place, size, theme::TEXT);
        }

        let dot_colour = colour.with_alpha(if tank.reload == 0 { 0.9 } else { 0.3 });
        for dot in 1..=SIGHT_DOTS {
            let from_muzzle = SIGHT_LENGTH * f32::from(dot) / f32::from(SIGHT_DOTS);
            let at = pose.at + pose.gun * (model.gun_length.to_f32() + from_muzzle);
            if layout.field.contains(layout.to_screen(at)) {
                painter.fill(&layout.circle(at, 2.5), dot_colour);
            }
        }
    }

    fn how_to_fire(&self, hints: &Hints) -> String {
        match hints.device {
            Device::Touch => "Tap a rival to fire at it. Hold the ground to drive.".to_owned(),
            Device::Keyboard if self.aims_by_mouse => {
                format!(
                    "You aim with the mouse: click to fire. {} lets the turret aim.",
                    input_name(hints, GUN)
                )
            }
            Device::Keyboard => {
                format!(
                    "The turret aims, and {} fires. Click to aim yourself.",
                    input_name(hints, FIRE)
                )
            }
            _ => format!("The turret aims, and {} fires.", input_name(hints, FIRE)),
        }
    }
}

fn click_on_field(button: MouseButton, layout: &Layout, controls: &Controls) -> Option<Vec2> {
    controls.click(button).filter(|at| layout.field.contains(*at))
}

/// The power of the left and right tracks. Up, which is -y, drives both forward.
fn tracks_for(arrows: Vec2) -> [Fixed; 2] {
    let powers = [arrows.x - arrows.y, -arrows.x - arrows.y];
    powers.map(|power| Fixed::from_f64(power.into()).unwrap_or_default())
}
