//! The puck's trail, and the rings and sparks of hits and goals.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use bitstep::view::{Color, Outline, Painter, Vec2, theme, to_float};
use bitstep_games::hockey::{Config, Event, State};

use super::layout::Layout;

/// In seconds.
const TRAIL_TIME: f32 = 0.16;
/// A longer stride than any puck's in a second, in metres: that is a serve.
const JUMP_SPEED: f32 = 60.0;
const TRAIL: Color = Color::from_hex(0x5b7db8);
/// When nothing is drawn for a while, no more than these wait.
const MOST_BURSTS: usize = 8;

#[derive(Default)]
pub struct Effects {
    /// The puck's drawn places with their ages, newest first.
    trail: VecDeque<(Vec2, f32)>,
    bursts: VecDeque<Burst>,
}

struct Burst {
    at: Vec2,
    colour: Color,
    /// In metres.
    reach: f32,
    sparks: u8,
    /// In seconds.
    age: f32,
    life: f32,
}

impl Effects {
    pub fn add(&mut self, event: &Event, state: &State) {
        let puck = to_float(state.puck.position);
        let force = |speed: bitstep_core::Fixed| (speed.to_f32() / 8.0).min(1.0);
        let (at, colour, reach, sparks, life) = match *event {
            Event::Wall { speed } if force(speed) > 0.15 => {
                (puck, TRAIL, 0.03 + 0.05 * force(speed), 0, 0.2)
            }
            Event::Hit { seat, speed } => {
                let mallet = to_float(state.mallets[usize::from(seat)].position);
                (
                    mallet,
                    theme::seat(seat),
                    0.07 + 0.09 * force(speed),
                    (force(speed) * 10.0) as u8,
                    0.28,
                )
            }
            Event::Goal { scorer, speed } => {
                (puck, theme::seat(scorer), 0.35 + 0.25 * force(speed), 28, 0.8)
            }
            _ => return,
        };
        self.bursts.truncate(MOST_BURSTS);
        self.bursts.push_front(Burst { at, colour, reach, sparks, age: 0.0, life });
    }

    /// `seconds` have passed since the last call.
    pub fn draw(
        &mut self,
        painter: &Painter,
        layout: &Layout,
        config: &Config,
        puck: Vec2,
        seconds: f32,
    ) {
        if self
            .trail
            .front()
            .is_some_and(|(last, _)| last.distance(puck) > (JUMP_SPEED * seconds).min(0.45))
        {
            self.trail.clear();
        }
        self.trail.retain_mut(|(_, age)| {
            *age += seconds;
            *age < TRAIL_TIME
        });
        self.trail.push_front((puck, 0.0));
        for ((from, age), (to, _)) in self.trail.iter().zip(self.trail.iter().skip(1)) {
            let left = 1.0 - age / TRAIL_TIME;
            let line = Outline::line(layout.to_screen(*from), layout.to_screen(*to));
            painter.stroke(
                &line,
                1.8 * layout.pixels(config.puck_radius) * left,
                TRAIL.with_alpha(0.35 * left),
            );
        }
        self.bursts.retain_mut(|burst| {
            burst.age += seconds;
            burst.age < burst.life
        });
        self.bursts.iter().for_each(|burst| burst.draw(painter, layout));
    }
}

impl Burst {
    fn draw(&self, painter: &Painter, layout: &Layout) {
        let left = 1.0 - self.age / self.life;
        let (centre, colour) = (layout.to_screen(self.at), self.colour.with_alpha(left));
        let radius = self.reach * layout.scale * (1.0 - left.powi(3));
        painter.stroke(&Outline::circle(centre, radius), 0.8 * layout.unit() * left, colour);
        for spark in 0..self.sparks {
            // The golden ratio scatters them evenly with no chance.
            let scatter = (f32::from(spark) * 0.618).fract();
            let way = Vec2::from_angle(
                TAU * f32::from(spark) / f32::from(self.sparks) + self.at.x * 50.0,
            ) * radius
                * (0.7 + 0.7 * scatter);
            painter.stroke(
                &Outline::line(centre + way * (1.0 - 0.25 * left), centre + way),
                0.45 * layout.unit(),
                colour,
            );
        }
    }
}
