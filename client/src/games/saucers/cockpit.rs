//! From a person's keys and pointer to orders for the autopilot.

use std::time::Duration;

use bitstep::view::{Color, Controls, KeyCode, MouseButton, Scene, Vec2, theme, to_float};
use bitstep_core::Fixed;
use bitstep_games::saucers::{Control, Input, Orders, Pilot, Saucers, State, Tuning};

use super::camera::Camera;
use super::craft;
use super::dashboard::Dashboard;

/// How fast one saucer turns by key and by pointer, in degrees a second.
const KEY_TURN: f32 = 70.0;
const POINTER_TURN: f32 = 240.0;
/// How fast the formation moves across the track, in m/s.
const DRIFT: f32 = 1.2;
/// The formation's speed, from closed throttle to open, as shares of the best.
const PACES: (f32, f32) = (0.4, 1.9);
/// The share of its travel that the throttle moves in a second of a key, and at a click of the wheel.
const KEY_THROTTLE: f32 = 0.6;
const WHEEL_THROTTLE: f32 = 0.05;
/// A click this many metres from a saucer's centre picks it.
const PICK_REACH: f32 = 1.5;
const STALL_WARNING: f32 = 2.0;

pub struct Cockpit {
    /// The saucer that the person flies alone, by its index in the state.
    pub selected: Option<usize>,
    pilot: Option<Pilot>,
    best_speed: f32,
    /// The throttles of the formation and of the selected saucer, from 0 to 1.
    pace: f32,
    flow: f32,
    /// Toward +y, from -1 to 1.
    key_steer: f32,
    /// The point of the track that the pointer is held on.
    aim: Option<Vec2>,
    grip: Grip,
    reacted_at: Option<Duration>,
}

/// What the pointer went down on.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Nothing,
    Sky,
    Throttle,
}

impl Cockpit {
    pub fn new(game: &Saucers) -> Self {
        Self {
            selected: None,
            pilot: None,
            best_speed: game.best_speed().to_f32(),
            pace: (1.0 - PACES.0) / (PACES.1 - PACES.0),
            flow: 0.0,
            key_steer: 0.0,
            aim: None,
            grip: Grip::Nothing,
            reacted_at: None,
        }
    }

    pub fn react(
        &mut self,
        scene: &Scene<Saucers>,
        controls: &Controls,
        camera: &Camera,
        dashboard: &Dashboard,
    ) {
        let now = scene.stage.now;
        let seconds = now.abs_diff(self.reacted_at.replace(now).unwrap_or(now)).as_secs_f32();
        self.pick(scene, controls, camera, dashboard);

        let arrows = camera.turned(controls.arrows());
        self.key_steer = arrows.y;
        let held = controls.pointer().filter(|_| controls.is_down(MouseButton::Left));
        self.aim = held.filter(|_| self.grip == Grip::Sky).map(|at| camera.to_track(at));
        let nudged = arrows.x * KEY_THROTTLE * seconds + controls.wheel() * WHEEL_THROTTLE;
        let dragged = held.filter(|_| self.grip == Grip::Throttle);
        let dragged = dragged.map(|at| (at.x - dashboard.throttle.x) / dashboard.throttle.w);
        let throttle = dragged.unwrap_or(self.throttle() + nudged).clamp(0.0, 1.0);
        *(if self.selected.is_some() { &mut self.flow } else { &mut self.pace }) = throttle;
    }

    fn pick(
        &mut self,
        scene: &Scene<Saucers>,
        controls: &Controls,
        camera: &Camera,
        dashboard: &Dashboard,
    ) {
        let (state, before) = (scene.current, self.selected);
        let flying = state.team(scene.stage.viewpoint).filter(|(_, saucer)| saucer.is_flying());
        let mut flying = flying.map(|(index, _)| index);
        if let Some(click) = controls.click(MouseButton::Left) {
            let distance = |index| super::place(scene, index).distance(camera.to_track(click));
            let saucer = flying.clone().find(|&index| distance(index) < PICK_REACH).map(Some);
            let button = dashboard.buttons.iter().find(|(place, _)| place.contains(click));
            let is_on_sky = camera.sky.contains(click);
            let picked = if is_on_sky { saucer } else { button.map(|(_, index)| *index) };
            self.selected = picked.unwrap_or(before);
            self.grip = match picked {
                None if is_on_sky => Grip::Sky,
                None if dashboard.throttle.contains(click) => Grip::Throttle,
                _ => Grip::Nothing,
            };
        } else if controls.was_pressed(KeyCode::Tab) {
            self.selected = flying.find(|&index| Some(index) > before);
        } else if controls.was_pressed(KeyCode::Space) {
            self.selected = None;
        }
        self.selected = self.selected.filter(|&index| state.saucers[index].is_flying());
        if let Some(index) = self.selected.filter(|_| self.selected != before) {
            self.flow = state.saucers[index].flow.to_f32();
        }
    }

    pub fn input(&mut self, game: &Saucers, state: &State, seat: u8) -> Input {
        let fixed = |number: f32| Fixed::from_f64(number.into()).unwrap_or_default();
        let orders = match self.selected {
            Some(index) => {
                let (saucer, step) =
                    (&state.saucers[index], f32::from(game.config().step_ms) / 1e3);
                let to_aim = self.aim.map(|aim| aim - to_float(saucer.position));
                let bearing = to_aim.map(|way| to_float(saucer.velocity).angle_between(way));
                let most = POINTER_TURN * step;
                let by_pointer = bearing.map(|angle| angle.to_degrees().clamp(-most, most));
                let turn = by_pointer.unwrap_or(self.key_steer * KEY_TURN * step);
                Orders::Saucer { index, control: Control::new(fixed(self.flow), fixed(turn)) }
            }
            None => {
                let powered = state.team(seat).filter(|(_, saucer)| saucer.is_powered());
                let head = powered.map(|(_, saucer)| saucer.position).max_by_key(|it| it.x);
                let to_aim = self.aim.zip(head).map(|(aim, head)| aim.y - head.y.to_f32());
                let steer = to_aim.map_or(self.key_steer, |way| way.clamp(-1.0, 1.0));
                Orders::Formation { speed: fixed(self.speed()), drift: fixed(steer * DRIFT) }
            }
        };
        self.pilot.get_or_insert_with(|| Pilot::new(seat, Tuning::EXPERT)).obey(game, state, orders)
    }

    fn speed(&self) -> f32 {
        self.best_speed * (PACES.0 + (PACES.1 - PACES.0) * self.pace)
    }

    pub fn throttle(&self) -> f32 {
        if self.selected.is_some() { self.flow } else { self.pace }
    }

    pub fn throttle_label(&self) -> String {
        match self.selected {
            Some(_) => format!("Flow {:.2} cm³/s", self.flow),
            None => format!("Speed {:.1} m/s", self.speed()),
        }
    }

    /// How the selected saucer or the formation is doing.
    pub fn reading(&self, scene: &Scene<Saucers>) -> (String, Color) {
        let (state, drag_shares) = (scene.current, scene.game.drag_shares(scene.current));
        let Some(index) = self.selected else {
            let powered = state.team(scene.stage.viewpoint).filter(|(_, it)| it.is_powered());
            let towed = powered.clone().filter(|(index, _)| drag_shares[*index] < Fixed::ONE);
            return (format!("{} of {} in tow", towed.count(), powered.count()), craft::VORTEX);
        };
        let (saucer, drag) = (&state.saucers[index], drag_shares[index].to_f32());
        let speed = saucer.velocity.length().to_f32();
        let text = format!("{speed:.1} m/s, {:.1} cm³, drag ×{drag}", saucer.fuel.to_f32());
        match drag {
            _ if speed < STALL_WARNING && saucer.is_powered() => {
                ("Stalling!".to_owned(), theme::WARNING)
            }
            ..1.0 => (text, craft::VORTEX),
            1.0 => (text, theme::TEXT),
            _ => (text, craft::JET),
        }
    }
}
