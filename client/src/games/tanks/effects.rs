//! Flashes and sounds.

use std::sync::LazyLock;

use bitstep::view::{Color, Painter, Scene, Sound, Sounds, Vec2, theme, to_float};
use bitstep_games::tanks::{Effect, Event, Tanks};

use super::field::{CREW, PREMIUM};
use super::layout::Layout;
use crate::games::ringing::ring;

static SHOT: LazyLock<Sound> = LazyLock::new(|| {
    ring(0.4, &[(0.0, 70.0, 0.45, 0.06), (0.0, 140.0, 0.2, 0.04), (0.0, 0.0, 0.3, 0.03)])
});
static CLANG: LazyLock<Sound> = LazyLock::new(|| {
    ring(0.35, &[(0.0, 210.0, 0.35, 0.05), (0.0, 570.0, 0.22, 0.04), (0.0, 0.0, 0.3, 0.012)])
});
static PING: LazyLock<Sound> =
    LazyLock::new(|| ring(0.4, &[(0.0, 1900.0, 0.3, 0.06), (0.0, 2870.0, 0.15, 0.04)]));
static CHIME: LazyLock<Sound> =
    LazyLock::new(|| ring(0.5, &[(0.0, 660.0, 0.3, 0.06), (0.08, 990.0, 0.3, 0.07)]));
static BLAST: LazyLock<Sound> = LazyLock::new(|| {
    ring(1.3, &[(0.0, 48.0, 0.45, 0.2), (0.0, 0.0, 0.35, 0.16), (0.1, 75.0, 0.2, 0.12)])
});

#[derive(Default)]
pub struct Effects(Vec<Flash>);

/// It lasts a tick for each two points of its radius.
struct Flash {
    at: Vec2,
    radius: f32,
    colour: Color,
    frame: u32,
}

impl Effects {
    pub fn add(&mut self, event: &Event, frame: u32, sounds: &mut Sounds) {
        let (at, radius, colour, sound, loudness) = match *event {
            Event::Shot(at) => (at, 20.0, theme::WARNING, &SHOT, 0.5),
            Event::Hit(at, Effect::Ricochet) => (at, 18.0, theme::TEXT, &PING, 0.5),
            Event::Hit(at, Effect::Dent) | Event::Ram(at) => {
                (at, 30.0, theme::WARNING, &CLANG, 0.5)
            }
            Event::Hit(at, Effect::Pierce) => (at, 48.0, PREMIUM, &CLANG, 0.9),
            Event::Burst(at) => (at, 22.0, theme::QUIET, &CLANG, 0.15),
            Event::Taken(at) => (at, 40.0, CREW, &CHIME, 0.5),
            Event::Kill(at, _) => (at, 120.0, PREMIUM, &BLAST, 1.0),
            _ => return,
        };
        sounds.play(sound, loudness);
        self.0.retain(|flash| flash.age(frame as f32) < 1.0);
        self.0.push(Flash { at: to_float(at), radius, colour, frame });
    }

    pub fn draw(&self, painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
        for flash in &self.0 {
            let age = flash.age(scene.current.frame as f32 + scene.blend);
            if (0.0..1.0).contains(&age) {
                let shape = layout.circle(flash.at, flash.radius * (0.5 + 0.5 * age.sqrt()));
                painter.faint(1.0 - age, || {
                    painter.shade(
                        &shape,
                        theme::mix(flash.colour, theme::TEXT, 0.6),
                        flash.colour.with_alpha(0.1),
                    )
                });
            }
        }
    }
}

impl Flash {
    /// As a share of its life.
    fn age(&self, frame: f32) -> f32 {
        (frame - self.frame as f32) / (self.radius / 2.0)
    }
}
