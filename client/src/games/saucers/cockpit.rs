//! From a person's keys and pointer to orders for the autopilot.

use bitstep::view::{Color, Controls, KeyCode, MouseButton, Scene, Vec2, theme, to_float};
use bitstep_core::Fixed;
use bitstep_games::saucers::{Control, Input, Orders, Pilot, Saucers, State, Tuning};

use super::camera::Camera;
use super::craft;
use super::dashboard_layout::DashboardLayout;
use crate::games::stopwatch::Stopwatch;

/// How fast one saucer turns by key and by pointer, in degrees a second.
const KEY_TURN: f32 = 70.0;
const POINTER_TURN: f32 = 240.0;
/// How fast the formation moves across the track, in m/s.
const DRIFT: f32 = 1.2;
/// The formation's speed, from closed throttle to open, as shares of the best.
const SLOWEST_PACE: f32 = 0.4;
const FASTEST_PACE: f32 = 1.9;
/// The share of its travel that the throttle moves while a key is held for a second.
const KEY_THROTTLE: f32 = 0.6;
/// The same for a click of the wheel.
const WHEEL_THROTTLE: f32 = 0.05;
/// A click this many metres from a saucer's centre picks it.
const PICK_REACH: f32 = 1.5;
/// A powered saucer slower than this, in m/s, is said to be stalling.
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
    stopwatch: Stopwatch,
}

/// What the pointer went down on.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Nothing,
    Track,
    Throttle,
}

impl Cockpit {
    pub fn new(game: &Saucers) -> Self {
        Self {
            selected: None,
            pilot: None,
            best_speed: game.best_speed().to_f32(),
            pace: (1.0 - SLOWEST_PACE) / (FASTEST_PACE - SLOWEST_PACE),
            flow: 0.0,
            key_steer: 0.0,
            aim: None,
            grip: Grip::Nothing,
            stopwatch: Stopwatch::default(),
        }
    }

    pub fn react(
        &mut self,
        scene: &Scene<Saucers>,
        controls: &Controls,
        camera: &Camera,
        dashboard: &DashboardLayout,
    ) {
        let seconds = self.stopwatch.lap(scene.stage.now).unwrap_or(0.0);
        self.pick(scene, controls, camera, dashboard);

        let arrows = camera.turned(controls.arrows());
        self.key_steer = arrows.y;
        let held = controls.pointer().filter(|_| controls.is_down(MouseButton::Left));
        self.aim = match held {
            Some(at) if self.grip == Grip::Track => Some(camera.to_track(at)),
            _ => None,
        };
        let throttle = match held {
            Some(at) if self.grip == Grip::Throttle => {
                (at.x - dashboard.throttle.x) / dashboard.throttle.w
            }
            _ => {
                let nudge = arrows.x * KEY_THROTTLE * seconds + controls.wheel() * WHEEL_THROTTLE;
                self.throttle() + nudge
            }
        };
        self.set_throttle(throttle.clamp(0.0, 1.0));
    }

    fn pick(
        &mut self,
        scene: &Scene<Saucers>,
        controls: &Controls,
        camera: &Camera,
        dashboard: &DashboardLayout,
    ) {
        let before = self.selected;
        if let Some(click) = controls.click(MouseButton::Left) {
            self.click(click, scene, camera, dashboard);
        } else if controls.was_pressed(KeyCode::Tab) {
            // After the last saucer comes the formation.
            self.selected =
                own_flying(scene).find(|&index| before.is_none_or(|before| index > before));
        } else if controls.was_pressed(KeyCode::Space) {
            self.selected = None;
        }

        let Some(index) = self.selected else { return };
        let saucer = &scene.current.saucers[index];
        if !saucer.is_flying() {
            self.selected = None;
        } else if self.selected != before {
            self.flow = saucer.flow.to_f32();
        }
    }

    fn click(
        &mut self,
        at: Vec2,
        scene: &Scene<Saucers>,
        camera: &Camera,
        dashboard: &DashboardLayout,
    ) {
        self.grip = Grip::Nothing;
        if camera.area.contains(at) {
            let distance = |index| craft::place(scene, index).distance(camera.to_track(at));
            match own_flying(scene).find(|&index| distance(index) < PICK_REACH) {
                Some(index) => self.selected = Some(index),
                None => self.grip = Grip::Track,
            }
        } else if let Some(button) =
            dashboard.buttons.iter().find(|button| button.place.contains(at))
        {
            self.selected = button.saucer;
        } else if dashboard.throttle.contains(at) {
            self.grip = Grip::Throttle;
        }
    }

    pub fn input(&mut self, game: &Saucers, state: &State, seat: u8) -> Input {
        let orders = match self.selected {
            Some(index) => self.saucer_orders(game, state, index),
            None => self.formation_orders(state, seat),
        };
        let pilot = self.pilot.get_or_insert_with(|| Pilot::new(seat, Tuning::EXPERT));
        pilot.obey(game, state, orders)
    }

    fn saucer_orders(&self, game: &Saucers, state: &State, index: usize) -> Orders {
        let saucer = &state.saucers[index];
        let frame_seconds = f32::from(game.config().step_ms) / 1e3;
        let turn = match self.aim {
            Some(aim) => {
                let to_aim = aim - to_float(saucer.position);
                let bearing = to_float(saucer.velocity).angle_between(to_aim).to_degrees();
                let sharpest = POINTER_TURN * frame_seconds;
                bearing.clamp(-sharpest, sharpest)
            }
            None => self.key_steer * KEY_TURN * frame_seconds,
        };
        Orders::Saucer { index, control: Control::new(fixed(self.flow), fixed(turn)) }
    }

    fn formation_orders(&self, state: &State, seat: u8) -> Orders {
        let powered = state.team(seat).filter(|(_, saucer)| saucer.is_powered());
        let leader = powered.map(|(_, saucer)| saucer.position).max_by_key(|position| position.x);
        let steer = match (self.aim, leader) {
            (Some(aim), Some(leader)) => (aim.y - leader.y.to_f32()).clamp(-1.0, 1.0),
            _ => self.key_steer,
        };
        Orders::Formation { speed: fixed(self.speed()), drift: fixed(steer * DRIFT) }
    }

    fn speed(&self) -> f32 {
        self.best_speed * (SLOWEST_PACE + (FASTEST_PACE - SLOWEST_PACE) * self.pace)
    }

    pub fn throttle(&self) -> f32 {
        if self.selected.is_some() { self.flow } else { self.pace }
    }

    fn set_throttle(&mut self, throttle: f32) {
        if self.selected.is_some() {
            self.flow = throttle;
        } else {
            self.pace = throttle;
        }
    }

    pub fn throttle_label(&self) -> String {
        match self.selected {
            Some(_) => format!("Flow {:.2} cm³/s", self.flow),
            None => format!("Speed {:.1} m/s", self.speed()),
        }
    }

    /// How the selected saucer or the formation is doing.
    pub fn reading(&self, scene: &Scene<Saucers>) -> (String, Color) {
        let state = scene.current;
        let drag_shares = scene.game.drag_shares(scene.current);
        let Some(index) = self.selected else {
            let powered =
                state.team(scene.stage.viewpoint).filter(|(_, saucer)| saucer.is_powered());
            let towed = powered.clone().filter(|(index, _)| drag_shares[*index] < Fixed::ONE);
            return (format!("{} of {} in tow", towed.count(), powered.count()), craft::VORTEX);
        };
        let saucer = &state.saucers[index];
        let drag = drag_shares[index].to_f32();
        let speed = saucer.velocity.length().to_f32();
        if speed < STALL_WARNING && saucer.is_powered() {
            return ("Stalling!".to_owned(), theme::WARNING);
        }
        let text = format!("{speed:.1} m/s, {:.1} cm³, drag ×{drag}", saucer.fuel.to_f32());
        match drag {
            ..1.0 => (text, craft::VORTEX),
            1.0 => (text, theme::TEXT),
            _ => (text, craft::JET),
        }
    }
}

/// The indices of the viewer's saucers that still fly.
fn own_flying(scene: &Scene<Saucers>) -> impl Iterator<Item = usize> {
    let team = scene.current.team(scene.stage.viewpoint);
    team.filter(|(_, saucer)| saucer.is_flying()).map(|(index, _)| index)
}

fn fixed(number: f32) -> Fixed {
    Fixed::from_f64(number.into()).unwrap_or_default()
}
