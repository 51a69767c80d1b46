//! The puck's trail, and the rings and sparks of hits and goals.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use bitstep_games::hockey::{Config, Event, State};
use bitstep_view::{Color, Outline, Painter, Vec2, theme, to_float};

use super::layout::Layout;

/// In seconds.
const TRAIL_TIME: f32 = 0.16;
/// A puck that seems to move faster than this, in m/s, has been served, and leaves no trail.
const JUMP_SPEED: f32 = 60.0;
/// The same for a puck that moves farther than this between two drawn frames, in metres.
const JUMP_DISTANCE: f32 = 0.45;
const TRAIL: Color = Color::from_hex(0x5b7db8);
/// The most bursts kept, since they pile up while nothing is drawn.
const MOST_BURSTS: usize = 8;

#[derive(Default)]
pub struct Effects {
    /// Newest first.
    trail: VecDeque<TrailPoint>,
    bursts: VecDeque<Burst>,
}

struct TrailPoint {
    at: Vec2,
    /// In seconds.
    age: f32,
}

struct Burst {
    at: Vec2,
    colour: Color,
    /// In metres.
    reach: f32,
    sparks: u8,
    /// In seconds.
    age: f32,
    lifetime: f32,
}

impl Effects {
    pub fn add<const N: usize>(&mut self, event: &Event, state: &State<N>) {
        if let Some(burst) = Burst::of(event, state) {
            self.bursts.truncate(MOST_BURSTS);
            self.bursts.push_front(burst);
        }
    }

    /// `seconds` is the time since the last call.
    pub fn draw<const N: usize>(
        &mut self,
        painter: &Painter,
        layout: &Layout,
        config: &Config<N>,
        puck: Vec2,
        seconds: f32,
    ) {
        self.extend_trail(puck, seconds);
        self.draw_trail(painter, layout, config);
        for burst in &mut self.bursts {
            burst.age += seconds;
        }
        self.bursts.retain(|burst| burst.age < burst.lifetime);
        for burst in &self.bursts {
            burst.draw(painter, layout);
        }
    }

    fn extend_trail(&mut self, puck: Vec2, seconds: f32) {
        let longest_stride = (JUMP_SPEED * seconds).min(JUMP_DISTANCE);
        if self.trail.front().is_some_and(|newest| newest.at.distance(puck) > longest_stride) {
            self.trail.clear();
        }
        for point in &mut self.trail {
            point.age += seconds;
        }
        self.trail.retain(|point| point.age < TRAIL_TIME);
        self.trail.push_front(TrailPoint { at: puck, age: 0.0 });
    }

    fn draw_trail<const N: usize>(&self, painter: &Painter, layout: &Layout, config: &Config<N>) {
        for (newer, older) in self.trail.iter().zip(self.trail.iter().skip(1)) {
            let strength = 1.0 - newer.age / TRAIL_TIME;
            let line = Outline::line(layout.to_screen(newer.at), layout.to_screen(older.at));
            let width = 1.8 * layout.pixels(config.puck_radius) * strength;
            painter.stroke(&line, width, TRAIL.with_alpha(0.35 * strength));
        }
    }
}

impl Burst {
    fn of<const N: usize>(event: &Event, state: &State<N>) -> Option<Self> {
        let puck = to_float(state.puck.position);
        let force = |speed: bitstep_core::Fixed| (speed.to_f32() / 8.0).min(1.0);
        match *event {
            Event::Wall { speed } if force(speed) > 0.15 => Some(Self {
                at: puck,
                colour: TRAIL,
                reach: 0.03 + 0.05 * force(speed),
                sparks: 0,
                age: 0.0,
                lifetime: 0.2,
            }),
            Event::Hit { seat, speed } => Some(Self {
                at: to_float(state.mallets[usize::from(seat)].position),
                colour: theme::seat(seat % 2),
                reach: 0.07 + 0.09 * force(speed),
                sparks: (force(speed) * 10.0) as u8,
                age: 0.0,
                lifetime: 0.28,
            }),
            Event::Goal { scorer, speed } => Some(Self {
                at: puck,
                colour: theme::seat(scorer),
                reach: 0.35 + 0.25 * force(speed),
                sparks: 28,
                age: 0.0,
                lifetime: 0.8,
            }),
            _ => None,
        }
    }

    fn draw(&self, painter: &Painter, layout: &Layout) {
        let strength = 1.0 - self.age / self.lifetime;
        let centre = layout.to_screen(self.at);
        let colour = self.colour.with_alpha(strength);
        let radius = self.reach * layout.scale * (1.0 - strength.powi(3));
        painter.stroke(&Outline::circle(centre, radius), 0.8 * layout.unit() * strength, colour);
        for spark in 0..self.sparks {
            // The golden ratio scatters the sparks evenly, with no random numbers.
            let scatter = (f32::from(spark) * 0.618).fract();
            let angle = TAU * f32::from(spark) / f32::from(self.sparks) + self.at.x * 50.0;
            let tip = Vec2::from_angle(angle) * radius * (0.7 + 0.7 * scatter);
            let line = Outline::line(centre + tip * (1.0 - 0.25 * strength), centre + tip);
            painter.stroke(&line, 0.45 * layout.unit(), colour);
        }
    }
}
