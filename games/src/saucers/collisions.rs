//! One frame of straight flight, with each impact at its exact time.
//!
//! A saucer is moved only when it is hit, and keeps its own clock until the frame's end. So an
//! impact costs work only among its neighbours, and leaves no rounding anywhere else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitstep_core::physics::{Disc, NearPairs, RESTING_SPEED};
use bitstep_core::{Fixed, Vec2};

use super::wake::flying_pairs;
use super::{Cause, DIAMETER, Event, RADIUS, Saucer};

/// Saucers that close faster than this crash.
const CRASH_SPEED: Fixed = Fixed::ONE;
/// A saucer that has bounced this often meets nothing more until the next frame.
const MOST_IMPACTS: u8 = 16;

/// When an impact happens, and its turn among those of that instant: within a team first, then by
/// the two indices within their teams. It is the same for an impact and its mirror image.
type Turn = (Fixed, bool, [u16; 2]);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    turn: Turn,
    pair: [usize; 2],
    /// Each saucer's impacts so far. Another one makes this forecast stale.
    impacts: [u8; 2],
}

#[derive(Clone, Default)]
struct Course {
    /// The time at which the saucer is at its `position`.
    since: Fixed,
    impacts: u8,
    index_in_team: u16,
}

/// What [`advance`] works in.
#[derive(Default)]
pub struct Memory {
    courses: Vec<Course>,
    forecasts: BinaryHeap<Reverse<Forecast>>,
    /// Each near pair both ways round, sorted.
    neighbours: Vec<(usize, usize)>,
    hit: Vec<usize>,
}

struct Sky<'a> {
    saucers: &'a mut [Saucer],
    courses: &'a mut [Course],
    forecasts: &'a mut BinaryHeap<Reverse<Forecast>>,
    step: Fixed,
}

pub fn advance(
    saucers: &mut [Saucer],
    step: Fixed,
    near: &mut NearPairs,
    Memory { courses, forecasts, neighbours, hit }: &mut Memory,
    events: &mut Vec<Event>,
) {
    let mut counts = [0, 0];
    courses.clear();
    courses.extend(saucers.iter().map(|saucer| {
        let count = &mut counts[usize::from(saucer.team)];
        *count += 1;
        Course { index_in_team: *count - 1, ..Course::default() }
    }));
    let pairs = flying_pairs(saucers, reach(saucers, step), near);
    let mut sky = Sky { saucers, courses, forecasts, step };
    pairs.clone().for_each(|(a, b)| sky.forecast([a, b], Fixed::ZERO));
    if !sky.forecasts.is_empty() {
        neighbours.clear();
        neighbours.extend(pairs.flat_map(|(a, b)| [(a, b), (b, a)]));
        neighbours.sort_unstable();
        sky.play(neighbours, hit, events);
    }
    (0..sky.saucers.len()).for_each(|index| sky.bring_to(index, step));
}

/// How far apart two saucers can be and still meet in this frame. A bounce changes a velocity by
/// no more than the crash speed.
fn reach(saucers: &[Saucer], step: Fixed) -> Fixed {
    let spread = |part: fn(&Saucer) -> Fixed| {
        let parts = saucers.iter().filter(|saucer| saucer.is_flying()).map(part);
        parts.clone().max().unwrap_or_default() - parts.min().unwrap_or_default()
    };
    let closing = spread(|it| it.velocity.x) + spread(|it| it.velocity.y);
    DIAMETER + (closing + CRASH_SPEED * (2 * i32::from(MOST_IMPACTS))) * step
}

impl Sky<'_> {
    /// Plays until no forecast is left.
    fn play(
        &mut self,
        neighbours: &[(usize, usize)],
        hit: &mut Vec<usize>,
        events: &mut Vec<Event>,
    ) {
        while let Some(&Reverse(Forecast { turn, .. })) = self.forecasts.peek() {
            // Two impacts that share a turn share no saucer. Both happen before anything that
            // follows from either, or one team's would go first.
            while let Some(&Reverse(next)) = self.forecasts.peek().filter(|it| it.0.turn == turn) {
                self.forecasts.pop();
                if next.impacts == next.pair.map(|index| self.courses[index].impacts) {
                    self.collide(next.pair, turn.0, events);
                    hit.extend(next.pair);
                }
            }
            for index in hit.drain(..) {
                let from = neighbours.partition_point(|(first, _)| *first < index);
                let own = neighbours[from..].iter().take_while(|(first, _)| *first == index);
                own.for_each(|&(a, b)| self.forecast([a, b], turn.0));
            }
        }
    }

    fn forecast(&mut self, pair: [usize; 2], now: Fixed) {
        let impacts = pair.map(|index| self.courses[index].impacts);
        let [a, b] = pair.map(|index| &self.saucers[index]);
        if !a.is_flying() || !b.is_flying() || impacts.contains(&MOST_IMPACTS) {
            return;
        }
        let [disc, other] = pair.map(|index| self.disc_at(index, now));
        let Some(impact) = disc.sweep(&other, self.step - now) else { return };
        let [first, second] = pair.map(|index| self.courses[index].index_in_team);
        let turn = (now + impact.time, a.team != b.team, [first.min(second), first.max(second)]);
        self.forecasts.push(Reverse(Forecast { turn, pair, impacts }));
    }

    /// Equal masses, perfectly elastic: they swap their velocities along the line of centres.
    fn collide(&mut self, pair @ [a, b]: [usize; 2], now: Fixed, events: &mut Vec<Event>) {
        for index in pair {
            self.bring_to(index, now);
            self.courses[index].impacts += 1;
        }
        let offset = self.saucers[b].position - self.saucers[a].position;
        let line = offset.unit().unwrap_or(Vec2::X);
        let closing = (self.saucers[a].velocity - self.saucers[b].velocity).dot(line);
        if closing > CRASH_SPEED + RESTING_SPEED {
            events.extend(pair.map(|index| self.saucers[index].retire(Some(Cause::Collision))));
        } else {
            self.saucers[a].velocity -= line * closing;
            self.saucers[b].velocity += line * closing;
            events.push(Event::Bump { position: self.saucers[a].position + offset / 2 });
        }
    }

    fn disc_at(&self, index: usize, time: Fixed) -> Disc {
        let Saucer { position, velocity, .. } = self.saucers[index];
        let position = position + velocity * (time - self.courses[index].since);
        Disc { position, velocity, radius: RADIUS }
    }

    fn bring_to(&mut self, index: usize, time: Fixed) {
        self.saucers[index].position = self.disc_at(index, time).position;
        self.courses[index].since = time;
    }
}
