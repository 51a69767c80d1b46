//! One frame of straight flight, with each impact at its exact time.
//!
//! A saucer is moved only when it is hit, and keeps its own clock until the frame's end. So an
//! impact costs work only among its neighbours, and leaves no rounding anywhere else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitstep_core::physics::{Disc, NearPairs, RESTING_SPEED};
use bitstep_core::{Fixed, Vec2};

use super::constants::DIAMETER;
use super::wake::flying_pairs;
use super::{Cause, Event, RADIUS, Saucer};

/// Saucers that close faster than this crash.
const CRASH_SPEED: Fixed = Fixed::ONE;
/// A saucer that has bounced this often has no more impacts until the next frame.
const MOST_IMPACTS: u8 = 16;

/// The order of impacts, compared field by field. It is the same for an impact and its mirror image.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// Seconds into the frame.
    time: Fixed,
    /// At one instant, impacts within a team go first.
    is_between_teams: bool,
    /// Each saucer's index within its team, the lower first.
    indices_in_teams: [u16; 2],
}

/// An impact that will happen unless another comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    priority: Priority,
    pair: [usize; 2],
    /// Each saucer's count of impacts so far. A further impact makes this forecast stale.
    impacts: [u8; 2],
}

/// How far a saucer has got through the frame.
struct Progress {
    /// The time at which the saucer is at its `position`.
    time: Fixed,
    impacts: u8,
    index_in_team: u16,
}

/// The buffers that [`advance`] reuses from frame to frame.
#[derive(Default)]
pub struct Scratch {
    progress: Vec<Progress>,
    forecasts: BinaryHeap<Reverse<Forecast>>,
    /// Each near pair both ways round, sorted.
    neighbours: Vec<(usize, usize)>,
    /// The saucers whose impacts must be forecast again.
    just_hit: Vec<usize>,
}

/// Finds and resolves the impacts of one frame.
struct Solver<'a> {
    saucers: &'a mut [Saucer],
    progress: &'a mut [Progress],
    forecasts: &'a mut BinaryHeap<Reverse<Forecast>>,
    step: Fixed,
}

/// Advances every saucer by `step` seconds, bouncing or crashing those that meet.
pub fn advance(
    saucers: &mut [Saucer],
    step: Fixed,
    near: &mut NearPairs,
    scratch: &mut Scratch,
    events: &mut Vec<Event>,
) {
    let Scratch { progress, forecasts, neighbours, just_hit } = scratch;
    reset_progress(saucers, progress);
    let pairs = flying_pairs(saucers, reach(saucers, step), near);
    let mut solver = Solver { saucers, progress, forecasts, step };
    for (a, b) in pairs.clone() {
        solver.forecast([a, b], Fixed::ZERO);
    }
    if !solver.forecasts.is_empty() {
        neighbours.clear();
        neighbours.extend(pairs.flat_map(|(a, b)| [(a, b), (b, a)]));
        neighbours.sort_unstable();
        solver.resolve_all(neighbours, just_hit, events);
    }
    for index in 0..solver.saucers.len() {
        solver.bring_to(index, step);
    }
}

fn reset_progress(saucers: &[Saucer], progress: &mut Vec<Progress>) {
    progress.clear();
    progress.reserve(saucers.len());
    let mut next_indices = [0, 0];
    for saucer in saucers {
        let next_index = &mut next_indices[usize::from(saucer.team)];
        progress.push(Progress { time: Fixed::ZERO, impacts: 0, index_in_team: *next_index });
        *next_index += 1;
    }
}

/// How far apart two saucers can be and still meet in this frame. A bounce changes a velocity by
/// no more than the crash speed.
fn reach(saucers: &[Saucer], step: Fixed) -> Fixed {
    let spread = |component: fn(&Saucer) -> Fixed| {
        let values = saucers.iter().filter(|saucer| saucer.is_flying()).map(component);
        values.clone().max().unwrap_or_default() - values.min().unwrap_or_default()
    };
    let closing = spread(|saucer| saucer.velocity.x) + spread(|saucer| saucer.velocity.y);
    let gained_in_bounces = CRASH_SPEED * (2 * i32::from(MOST_IMPACTS));
    DIAMETER + (closing + gained_in_bounces) * step
}

impl Solver<'_> {
    /// Resolves impacts in order, until no forecast is left.
    fn resolve_all(
        &mut self,
        neighbours: &[(usize, usize)],
        just_hit: &mut Vec<usize>,
        events: &mut Vec<Event>,
    ) {
        while let Some(&Reverse(Forecast { priority, .. })) = self.forecasts.peek() {
            // Two impacts of equal priority share no saucer. Both happen before anything that
            // follows from either, or one team's would go first.
            while let Some(forecast) = self.pop_forecast_with(priority) {
                if forecast.impacts == self.impacts(forecast.pair) {
                    self.collide(forecast.pair, priority.time, events);
                    just_hit.extend(forecast.pair);
                }
            }
            for index in just_hit.drain(..) {
                let start = neighbours.partition_point(|&(own, _)| own < index);
                let own_pairs = neighbours[start..].iter().take_while(|&&(own, _)| own == index);
                for &(_, other) in own_pairs {
                    self.forecast([index, other], priority.time);
                }
            }
        }
    }

    /// Takes the next forecast, if it has this priority.
    fn pop_forecast_with(&mut self, priority: Priority) -> Option<Forecast> {
        let &Reverse(next) = self.forecasts.peek()?;
        if next.priority != priority {
            return None;
        }
        self.forecasts.pop();
        Some(next)
    }

    fn impacts(&self, pair: [usize; 2]) -> [u8; 2] {
        pair.map(|index| self.progress[index].impacts)
    }

    /// Queues the pair's next impact, if it falls in the rest of the frame.
    fn forecast(&mut self, pair: [usize; 2], now: Fixed) {
        let impacts = self.impacts(pair);
        let [a, b] = pair.map(|index| &self.saucers[index]);
        if !a.is_flying() || !b.is_flying() || impacts.contains(&MOST_IMPACTS) {
            return;
        }
        let [disc, other] = pair.map(|index| self.disc_at(index, now));
        let Some(impact) = disc.sweep(&other, self.step - now) else { return };
        let [first, second] = pair.map(|index| self.progress[index].index_in_team);
        let priority = Priority {
            time: now + impact.time,
            is_between_teams: a.team != b.team,
            indices_in_teams: [first.min(second), first.max(second)],
        };
        self.forecasts.push(Reverse(Forecast { priority, pair, impacts }));
    }

    /// Equal masses, perfectly elastic: they swap their velocities along the line of centres.
    fn collide(&mut self, pair: [usize; 2], now: Fixed, events: &mut Vec<Event>) {
        for index in pair {
            self.bring_to(index, now);
            self.progress[index].impacts += 1;
        }
        let [a, b] = pair;
        let offset = self.saucers[b].position - self.saucers[a].position;
        let line = offset.unit().unwrap_or(Vec2::X);
        let closing = (self.saucers[a].velocity - self.saucers[b].velocity).dot(line);
        if closing > CRASH_SPEED + RESTING_SPEED {
            for index in pair {
                events.push(self.saucers[index].retire(Some(Cause::Collision)));
            }
        } else {
            self.saucers[a].velocity -= line * closing;
            self.saucers[b].velocity += line * closing;
            events.push(Event::Bump { position: self.saucers[a].position + offset / 2 });
        }
    }

    fn disc_at(&self, index: usize, time: Fixed) -> Disc {
        let Saucer { position, velocity, .. } = self.saucers[index];
        let position = position + velocity * (time - self.progress[index].time);
        Disc { position, velocity, radius: RADIUS }
    }

    fn bring_to(&mut self, index: usize, time: Fixed) {
        self.saucers[index].position = self.disc_at(index, time).position;
        self.progress[index].time = time;
    }
}
