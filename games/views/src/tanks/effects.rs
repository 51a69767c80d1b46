//! Flashes and sounds.

use std::sync::LazyLock;

use bitstep_games::tanks::{Effect, Event, Tanks};
use bitstep_view::{Color, Painter, Scene, Sound, Sounds, Vec2, theme, to_float};

use super::field::{CREW, PREMIUM};
use super::layout::Layout;
use crate::synth::{mix, noise, tone};

static SHOT: LazyLock<Sound> =
    LazyLock::new(|| mix(0.4, &[tone(70.0, 0.45, 0.06), tone(140.0, 0.2, 0.04), noise(0.3, 0.03)]));
static CLANG: LazyLock<Sound> = LazyLock::new(|| {
    mix(0.35, &[tone(210.0, 0.35, 0.05), tone(570.0, 0.22, 0.04), noise(0.3, 0.012)])
});
static PING: LazyLock<Sound> =
    LazyLock::new(|| mix(0.4, &[tone(1900.0, 0.3, 0.06), tone(2870.0, 0.15, 0.04)]));
static CHIME: LazyLock<Sound> =
    LazyLock::new(|| mix(0.5, &[tone(660.0, 0.3, 0.06), tone(990.0, 0.3, 0.07).after(0.08)]));
static BLAST: LazyLock<Sound> = LazyLock::new(|| {
    mix(1.3, &[tone(48.0, 0.45, 0.2), noise(0.35, 0.16), tone(75.0, 0.2, 0.12).after(0.1)])
});

#[derive(Default)]
pub struct Effects {
    flashes: Vec<Flash>,
}

/// A flash, which lasts a frame for each two points of its radius.
struct Flash {
    at: Vec2,
    radius: f32,
    colour: Color,
    start_frame: u32,
}

impl Effects {
    pub fn add(&mut self, event: &Event, frame: u32, sounds: &mut Sounds) {
        let flash =
            |at, radius, colour| Flash { at: to_float(at), radius, colour, start_frame: frame };
        let (flash, sound, loudness) = match *event {
            Event::Shot(at) => (flash(at, 20.0, theme::WARNING), &SHOT, 0.5),
            Event::Hit(at, Effect::Ricochet) => (flash(at, 18.0, theme::TEXT), &PING, 0.5),
            Event::Hit(at, Effect::Dent) | Event::Ram(at) => {
                (flash(at, 30.0, theme::WARNING), &CLANG, 0.5)
            }
            Event::Hit(at, Effect::Pierce) => (flash(at, 48.0, PREMIUM), &CLANG, 0.9),
            Event::Burst(at) => (flash(at, 22.0, theme::QUIET), &CLANG, 0.15),
            Event::Taken(at) => (flash(at, 40.0, CREW), &CHIME, 0.5),
            Event::Kill(at, _) => (flash(at, 120.0, PREMIUM), &BLAST, 1.0),
            _ => return,
        };
        sounds.play(sound, loudness);
        self.flashes.retain(|older| older.age(frame as f32) < 1.0);
        self.flashes.push(flash);
    }

    pub fn draw(&self, painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
        for flash in &self.flashes {
            let age = flash.age(scene.current.frame as f32 + scene.blend);
            if (0.0..1.0).contains(&age) {
                let shape = layout.circle(flash.at, flash.radius * (0.5 + 0.5 * age.sqrt()));
                let middle = theme::mix(flash.colour, theme::TEXT, 0.6);
                let edge = flash.colour.with_alpha(0.1);
                painter.faint(1.0 - age, || painter.shade(&shape, middle, edge));
            }
        }
    }
}

impl Flash {
    /// The flash's age, as a share of its lifetime.
    fn age(&self, frame: f32) -> f32 {
        (frame - self.start_frame as f32) / (self.radius / 2.0)
    }
}
