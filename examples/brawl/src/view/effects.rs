//! What events look and sound like. None of it is in the state, so it needs no rollback.

use std::f32::consts::TAU;

use bitstep::view::{Camera, Color, Sounds, Vec2, theme, to_float};
use brawl::{Event, EventKind};

use super::art::{Art, Thing};
use super::canvas::Canvas;

const DIRT: Color = Color::from_hex(0x956443);
const FOAM: Color = Color::from_hex(0xd5f2ff);
const FLAME: Color = Color::from_hex(0xffa040);
/// In seconds.
const LIFE: f32 = 0.7;
const RAY_LIFE: f32 = 0.2;

/// The recent events, each with its time. An effect is drawn from its age alone.
#[derive(Default)]
pub struct Effects(Vec<(Event, f32)>);

/// Particles that fly out of one point.
struct Burst {
    thing: Thing,
    colour: Color,
    count: u8,
    /// `size` is in metres, and `speed` and `lift` are in m/s.
    size: f32,
    speed: f32,
    lift: f32,
}

impl Effects {
    pub fn add(&mut self, event: Event, time: f32) {
        self.0.retain(|(_, began)| time - began < LIFE);
        self.0.push((event, time));
    }

    /// The screen shake's offset, in metres.
    pub fn shake(&self, time: f32) -> Vec2 {
        let blasts = self.0.iter().filter(|(event, _)| event.kind == EventKind::Exploded);
        let strength = blasts.map(|(_, began)| 1.0 - (time - began) / LIFE).fold(0.0, f32::max);
        Vec2::from_angle(45.0 * time) * 3.0 * strength.min(1.0).powi(2)
    }

    pub fn draw(&self, canvas: &Canvas) {
        for (event, began) in &self.0 {
            let age = (canvas.time - began).max(0.0);
            let at = to_float(event.at);
            let burst = |thing, colour, count, size, speed, lift| Burst {
                thing,
                colour,
                count,
                size,
                speed,
                lift,
            };
            match event.kind {
                EventKind::Shot { seat, to, is_charged } => {
                    let width = (1.0 - age / RAY_LIFE) * if is_charged { 0.55 } else { 0.18 };
                    if width > 0.0 {
                        let to = to_float(to);
                        let muzzle = at + (to - at).clamp_length_max(0.7);
                        canvas.line(muzzle, to, width, theme::seat(seat));
                        canvas.line(muzzle, to, width / 2.5, theme::TEXT);
                    }
                }
                EventKind::Jumped { .. } => burst(Thing::Puff, FOAM, 4, 0.3, 1.5, 0.0).draw(
                    canvas,
                    at - Vec2::Y * 0.6,
                    2.0 * age,
                ),
                EventKind::Hurt { seat } => {
                    burst(Thing::Chip, theme::seat(seat), 8, 0.25, 6.0, 3.0).draw(canvas, at, age)
                }
                EventKind::Took { .. } => {
                    burst(Thing::Puff, theme::WARNING, 8, 0.3, 3.0, 5.0).draw(canvas, at, age)
                }
                EventKind::Fell { .. } => {
                    burst(Thing::Puff, FOAM, 18, 0.7, 4.0, 13.0).draw(canvas, at, age)
                }
                EventKind::Crumbled => {
                    burst(Thing::Chip, DIRT, 5, 0.45, 3.0, 3.0).draw(canvas, at, age)
                }
                EventKind::Exploded => {
                    burst(Thing::Puff, FLAME, 20, 1.8, 7.0, 4.0).draw(canvas, at, age)
                }
                EventKind::Thudded => {}
            }
        }
    }
}

impl Burst {
    fn draw(&self, canvas: &Canvas, from: Vec2, age: f32) {
        let left = 1.0 - age / LIFE;
        if left <= 0.0 {
            return;
        }
        for index in 0..self.count {
            // Steps of the golden ratio scatter evenly, with no random numbers to keep.
            let scatter = (f32::from(index) * 0.618 + from.x).rem_euclid(1.0);
            let way = Vec2::from_angle(TAU * f32::from(index) / f32::from(self.count) + from.x);
            let velocity = way * self.speed * (0.4 + scatter) + Vec2::Y * (self.lift - 8.0 * age);
            canvas.put(
                self.thing,
                canvas.square(from + velocity * age, self.size * left).tinted(self.colour),
            );
        }
    }
}

pub fn sound(event: &Event, art: &Art, camera: &Camera, sounds: &mut Sounds) {
    let (sound, loudness) = match event.kind {
        EventKind::Jumped { .. } => (&art.jump, 0.15),
        EventKind::Shot { is_charged: false, .. } => (&art.zap, 0.3),
        EventKind::Shot { is_charged: true, .. } => (&art.blast, 0.6),
        EventKind::Hurt { .. } => (&art.hurt, 0.5),
        EventKind::Took { .. } => (&art.gift, 0.35),
        EventKind::Fell { .. } => (&art.splash, 0.8),
        EventKind::Exploded => (&art.boom, 0.9),
        EventKind::Thudded => (&art.thud, 0.25),
        EventKind::Crumbled => return,
    };
    sounds.play_panned(sound, loudness, pan_of(to_float(event.at), camera));
}

pub fn pan_of(at: Vec2, camera: &Camera) -> f32 {
    let visible = camera.visible();
    1.4 * (at.x - visible.center().x) / visible.w
}
