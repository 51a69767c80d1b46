//! Many discs among walls, with each impact at its exact time.
//!
//! A disc is moved only when it is hit, and keeps its own clock until the end. So an impact costs work
//! only among its neighbours. Impacts go in order of time and then of index, whatever the grid does.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::Grid;
use super::{Disc, Wall};
use crate::{Fixed, Vec2};

// Changing any of these changes the bits of every game that calls `play_discs`.
/// After so many impacts in one call, a disc bounces off others with no loss. Otherwise a heap could
/// need infinitely many, each slower than the last.
const LOSSY_IMPACTS: u8 = 32;
/// After so many it is wedged: it stops, and nothing moves it.
const MOST_IMPACTS: u8 = 200;
/// Neighbours are found for speeds up to this times the fastest. Past it, all start again.
const SPEED_MARGIN: Fixed = Fixed::ratio(3, 2);

/// An impact in [`play_discs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bump {
    /// The index of a disc.
    pub disc: usize,
    /// That of the other; `None` for a wall.
    pub other: Option<usize>,
    /// How fast they closed.
    pub speed: Fixed,
}

/// Moves discs of equal mass on by `duration`. They bounce off each other and off the walls with no
/// friction, keeping the share `restitution` of their closing speed.
///
/// Within one call, a disc loses nothing to other discs after its 32nd impact, and after its 200th it
/// is taken to be wedged, and stops.
///
/// The work grows with the discs, as long as none is far larger than the rest, lies far from them all,
/// or crosses many of them in one call. Each thread keeps its working memory, so a step allocates
/// nothing.
pub fn play_discs(
    discs: &mut [Disc],
    walls: &[Wall],
    duration: Fixed,
    restitution: Fixed,
    mut notice: impl FnMut(Bump),
) {
    thread_local! {
        static SPARE: RefCell<Memory> = RefCell::default();
    }
    let mut memory = SPARE.take();
    memory.courses.clear();
    memory.courses.resize(discs.len(), Course::default());
    let mut crowd = Crowd { discs, walls, duration, restitution, memory: &mut memory };
    let mut start = Some(Fixed::ZERO);
    while let Some(now) = start {
        start = crowd.play_from(now, &mut notice);
        let until = start.unwrap_or(duration);
        (0..crowd.discs.len()).for_each(|index| crowd.bring_to(index, until));
    }
    SPARE.set(memory);
}

#[derive(Default)]
struct Memory {
    grid: Grid,
    pairs: Vec<[u32; 2]>,
    /// For each wall, a box outside which a disc cannot meet it.
    reaches: Vec<[Vec2; 2]>,
    courses: Vec<Course>,
    forecasts: BinaryHeap<Reverse<Forecast>>,
}

#[derive(Clone, Copy, Default)]
struct Course {
    /// The time at which the disc is at its `position`.
    since: Fixed,
    impacts: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    time: Fixed,
    /// The lesser index first. Walls are numbered on from the discs.
    pair: [u32; 2],
    /// Each one's impacts so far. Another makes this forecast stale.
    impacts: [u8; 2],
    /// Toward the first.
    normal: [Fixed; 2],
}

struct Crowd<'a> {
    discs: &'a mut [Disc],
    walls: &'a [Wall],
    duration: Fixed,
    restitution: Fixed,
    memory: &'a mut Memory,
}

impl Crowd<'_> {
    /// Plays to the end, or gives the time at which a disc became faster than its neighbours allow for.
    fn play_from(&mut self, now: Fixed, notice: &mut impl FnMut(Bump)) -> Option<Fixed> {
        let along_an_axis = |disc: &Disc| disc.velocity.x.abs().max(disc.velocity.y.abs());
        let widen = |(speed, radius): (Fixed, Fixed), disc: &Disc| {
            (speed.max(along_an_axis(disc)), radius.max(disc.radius))
        };
        let (fastest, largest) = self.discs.iter().fold(Default::default(), widen);
        let speed_limit = fastest * SPEED_MARGIN;
        let reach = largest + speed_limit * (self.duration - now) + Fixed::ratio(1, 1024);

        let Memory { grid, pairs, reaches, forecasts, .. } = &mut *self.memory;
        grid.fill(self.discs.iter().map(|disc| disc.position), reach * 2);
        grid.pairs(pairs);
        forecasts.clear();
        reaches.clear();
        let margin = Vec2::new(reach, reach);
        reaches.extend(
            self.walls
                .iter()
                .map(Wall::bounds)
                .map(|[least, most]| [least - margin, most + margin]),
        );
        let mut forecasts = std::mem::take(forecasts);
        for &[a, b] in &self.memory.pairs {
            forecasts.extend(self.forecast(a.min(b), a.max(b), now));
        }
        (0..self.discs.len()).for_each(|index| self.forecast_walls(index, now, &mut forecasts));

        let mut restart = None;
        while let Some(Reverse(next)) = forecasts.pop().filter(|_| restart.is_none()) {
            if next.impacts != next.pair.map(|index| self.impacts(index)) {
                continue;
            }
            notice(self.collide(&next));
            for index in next.pair.into_iter().filter(|&index| (index as usize) < self.discs.len())
            {
                restart = restart
                    .or((along_an_axis(&self.discs[index as usize]) > speed_limit)
                        .then_some(next.time));
                let others = self.memory.grid.near(index);
                forecasts.extend(others.filter_map(|other| {
                    self.forecast(index.min(other), index.max(other), next.time)
                }));
                self.forecast_walls(index as usize, next.time, &mut forecasts);
            }
        }
        self.memory.forecasts = forecasts;
        restart
    }

    #[inline]
    fn forecast(&self, a: u32, b: u32, now: Fixed) -> Option<Reverse<Forecast>> {
        let impact = self
            .disc_at(a as usize, now)
            .sweep(&self.disc_at(b as usize, now), self.duration - now)?;
        let impacts = [self.impacts(a), self.impacts(b)];
        Some(Reverse(Forecast {
            time: now + impact.time,
            pair: [a, b],
            impacts,
            normal: impact.normal.into(),
        }))
    }

    #[inline]
    fn forecast_walls(
        &self,
        index: usize,
        now: Fixed,
        forecasts: &mut BinaryHeap<Reverse<Forecast>>,
    ) {
        let Vec2 { x, y } = self.discs[index].position;
        for (number, [least, most]) in self.memory.reaches.iter().enumerate() {
            if (least.x <= x) & (x <= most.x) & (least.y <= y) & (y <= most.y)
                && let Some(impact) =
                    self.walls[number].sweep(&self.disc_at(index, now), self.duration - now)
            {
                let (pair, impacts) = (
                    [index, self.discs.len() + number].map(|it| it as u32),
                    [self.impacts(index as u32), 0],
                );
                forecasts.push(Reverse(Forecast {
                    time: now + impact.time,
                    pair,
                    impacts,
                    normal: impact.normal.into(),
                }));
            }
        }
    }

    fn collide(&mut self, &Forecast { time, pair, impacts, normal }: &Forecast) -> Bump {
        let ([disc, second], normal) = (pair.map(|it| it as usize), Vec2::from(normal));
        let other = (second < self.discs.len()).then_some(second);
        let relative =
            self.discs[disc].velocity - other.map_or(Vec2::ZERO, |it| self.discs[it].velocity);
        let speed = -relative.dot(normal);
        // Two that can both move share the change.
        let movers = if other.is_some() && !impacts.contains(&MOST_IMPACTS) { 2 } else { 1 };
        let kept = if impacts.iter().all(|&it| it < LOSSY_IMPACTS) {
            self.restitution
        } else {
            Fixed::ONE
        };
        let change = match other {
            Some(_) => normal * ((speed + speed * kept) / movers),
            None => {
                self.walls[second - self.discs.len()].rebound(relative, normal, self.restitution)
                    - relative
            }
        };
        for (index, change) in [(disc, change)].into_iter().chain(other.map(|it| (it, -change))) {
            self.bring_to(index, time);
            let (impacts, velocity) =
                (&mut self.memory.courses[index].impacts, &mut self.discs[index].velocity);
            *impacts = MOST_IMPACTS.min(*impacts + 1);
            *velocity = if *impacts == MOST_IMPACTS { Vec2::ZERO } else { *velocity + change };
        }
        Bump { disc, other, speed }
    }

    /// A wall has had none.
    fn impacts(&self, index: u32) -> u8 {
        self.memory.courses.get(index as usize).map_or(0, |course| course.impacts)
    }

    #[inline]
    fn disc_at(&self, index: usize, time: Fixed) -> Disc {
        let (disc, passed) = (self.discs[index], time - self.memory.courses[index].since);
        if passed == Fixed::ZERO {
            disc
        } else {
            Disc { position: disc.position_after(passed), ..disc }
        }
    }

    #[inline]
    fn bring_to(&mut self, index: usize, time: Fixed) {
        (self.discs[index], self.memory.courses[index].since) = (self.disc_at(index, time), time);
    }
}
