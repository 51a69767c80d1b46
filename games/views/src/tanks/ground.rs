//! The battlefield: its earth and its walls, and the marks that tracks and blasts leave on it.

use std::collections::VecDeque;

use bitstep_games::tanks::{Event, State, Tanks};
use bitstep_view::{Color, Outline, Painter, Scene, Vec2, theme, to_float, vec2};

use super::layout::Layout;
use crate::scenery::scatter;

pub const EARTH: Color = Color::from_hex(0x3d3a2a);
const SAND: Color = Color::from_hex(0x655a3a);
const GRASS: Color = Color::from_hex(0x35492a);
const TUFT: Color = Color::from_hex(0x587a3c);
const CONCRETE: Color = Color::from_hex(0x7c8088);
pub const SOOT: Color = Color::from_hex(0x0c0a08);
/// The tracks are sampled this many frames apart, and so many of their marks are kept.
const TRACK_FRAMES: u32 = 12;
const MOST_TRACKS: usize = 150;
const MOST_CRATERS: usize = 24;
/// From a tank's middle to that of a track, in points.
const GAUGE: f32 = 22.0;

#[derive(Default)]
pub struct Ground {
    /// Where each tank's two tracks were at the last sample.
    last: Vec<[Vec2; 2]>,
    /// Pairs of places for the left and the right track, the newest first.
    tracks: VecDeque<[[Vec2; 2]; 2]>,
    /// Each with its radius, in points.
    craters: VecDeque<(Vec2, f32)>,
}

impl Ground {
    /// Takes a settled frame.
    pub fn follow(&mut self, state: &State, events: &[Event]) {
        for event in events {
            match *event {
                Event::Kill(at, _) => self.craters.push_front((to_float(at), 80.0)),
                Event::Hit(at, _) | Event::Burst(at) => {
                    self.craters.push_front((to_float(at), 20.0))
                }
                _ => {}
            }
        }
        self.craters.truncate(MOST_CRATERS);
        if !state.frame.is_multiple_of(TRACK_FRAMES) {
            return;
        }
        let places = state.tanks.iter().map(|tank| {
            let side = Vec2::from_angle(tank.angle.to_f32()).perp() * GAUGE;
            [side, -side].map(|side| to_float(tank.position) + side)
        });
        let last = std::mem::replace(&mut self.last, places.collect());
        for (from, to) in
            last.into_iter().zip(&self.last).filter(|(a, b)| a[0].distance(b[0]) > 2.0)
        {
            self.tracks.push_front([0, 1].map(|side| [from[side], to[side]]));
        }
        self.tracks.truncate(MOST_TRACKS);
    }

    pub fn draw(&self, painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
        let field = &scene.game.config().field;
        let size = vec2(field.width.to_f32(), field.height.to_f32());
        let outline = Outline::rounded(layout.field, 2.0);
        painter.shade(&outline, theme::mix(EARTH, SAND, 0.3), EARTH);
        draw_growth(painter, layout, size);
        for (age, marks) in self.tracks.iter().enumerate() {
            let colour = SOOT.with_alpha(0.26 * (1.0 - age as f32 / MOST_TRACKS as f32));
            for [from, to] in marks {
                painter.stroke(&layout.line(*from, *to), 11.0 * layout.scale, colour);
            }
        }
        for &(at, radius) in &self.craters {
            let radius = radius.min(at.min(size - at).min_element());
            painter.shade(&layout.circle(at, radius), SOOT.with_alpha(0.7), SOOT.with_alpha(0.0));
        }
        painter.glow(&outline, -22.0 * layout.scale, SOOT.with_alpha(0.55));
        painter.stroke(&outline, 4.0 * layout.unit, CONCRETE);
        if let Some(obstacle) = scene.game.obstacle() {
            let block = |share: f32| {
                layout.block(
                    to_float(obstacle.centre),
                    Vec2::X,
                    to_float(obstacle.half) * 2.0 * share,
                )
            };
            painter.glow(&block(1.0), 18.0 * layout.scale, SOOT.with_alpha(0.6));
            painter.fill(&block(1.0), theme::mix(CONCRETE, SOOT, 0.35));
            painter.shade(&block(0.8), CONCRETE, theme::mix(CONCRETE, SOOT, 0.15));
        }
    }
}

/// Patches of sand and grass, and tufts.
fn draw_growth(painter: &Painter, layout: &Layout, size: Vec2) {
    let place = |index, margin: f32| {
        margin + (size - 2.0 * margin) * vec2(scatter(index, 0, 1), scatter(index, 0, 2))
    };
    for index in 0..22 {
        let radius = size.min_element() * (0.07 + 0.13 * scatter(index, 0, 3));
        let colour = if index % 3 == 0 { SAND } else { GRASS };
        let patch = layout.circle(place(index, radius), radius);
        painter.shade(&patch, colour.with_alpha(0.9), colour.with_alpha(0.0));
    }
    for index in 100..145 {
        let root = place(index, 20.0);
        for blade in [vec2(-5.0, -7.0), vec2(0.0, -10.0), vec2(6.0, -7.0)] {
            painter.stroke(&layout.line(root, root + blade), 2.0 * layout.scale, TUFT);
        }
    }
}
