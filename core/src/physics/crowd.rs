//! Many discs among walls, with each impact at its exact time.
//!
//! A disc's position is updated only when it is hit, and at the end, so each disc has its own time.
//! An impact therefore involves only the neighbours. Impacts are ordered by time and then by index,
//! independently of the grid.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::grid::Grid;
use super::{Disc, Impact, Wall};
use crate::{Fixed, Vec2, trace};

// Changing these constants changes the checksums of every game that calls `play_discs`.
/// After this many impacts in one call, a disc bounces off other discs elastically. Otherwise a
/// heap could need infinitely many impacts, each slower than the last.
const LOSSY_IMPACTS: u8 = 32;
/// After this many impacts in one call, a disc counts as wedged: it stops and becomes immovable.
const MOST_IMPACTS: u8 = 200;
/// The neighbour search covers speeds up to this multiple of the fastest disc's. If a disc exceeds
/// that, the search is repeated.
const SPEED_MARGIN: Fixed = Fixed::ratio(3, 2);
/// A length added to the reach of every disc, so that rounding can't cause a missed neighbour.
const REACH_MARGIN: Fixed = Fixed::ratio(1, 1024);

/// An impact in [`play_discs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bump {
    /// The index of a disc.
    pub disc: usize,
    /// The index of the other disc; `None` for a wall.
    pub other: Option<usize>,
    /// The closing speed.
    pub speed: Fixed,
}

/// Advances discs of equal mass by `duration`. They bounce off each other and off the walls with no
/// friction, keeping the fraction `restitution` of their closing speed.
///
/// Within one call, a disc bounces elastically off other discs after its 32nd impact. After its
/// 200th it counts as wedged, and stops.
///
/// The cost is linear in the number of discs, as long as none is far larger than the rest, lies far
/// from them all, or crosses many of them in one call. Buffers are reused per thread, so a step
/// allocates nothing.
#[cfg_attr(debug_assertions, track_caller)]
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
    trace::operation("play_discs", || (discs.to_vec(), duration, restitution));
    let mut memory = SPARE.take();
    memory.progress.clear();
    memory.progress.resize(discs.len(), Progress::default());
    let mut crowd = Crowd { discs, walls, duration, restitution, memory: &mut memory };
    let mut now = Fixed::ZERO;
    while let Some(restart) = crowd.play_from(now, &mut notice) {
        crowd.bring_all_to(restart);
        now = restart;
    }
    crowd.bring_all_to(duration);
    SPARE.set(memory);
}

/// The buffers that a thread keeps from one call to the next.
#[derive(Default)]
struct Memory {
    grid: Grid,
    pairs: Vec<[u32; 2]>,
    /// For each wall, a box outside which a disc cannot meet it.
    wall_bounds: Vec<Bounds>,
    progress: Vec<Progress>,
    forecasts: Forecasts,
}

/// A priority queue that pops the earliest forecast first.
type Forecasts = BinaryHeap<Reverse<Forecast>>;

/// How far one disc has been simulated.
#[derive(Clone, Copy, Default)]
struct Progress {
    /// The time at which the disc is at its `position`.
    since: Fixed,
    impacts: u8,
}

/// An impact that will happen unless another comes first. The order of the fields is the order
/// in which impacts are played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    time: Fixed,
    /// The lower index is first. Wall indices follow the disc indices.
    pair: [u32; 2],
    /// The impact count of each when the forecast was made. The forecast is stale if either
    /// changes.
    impacts: [u8; 2],
    /// Points toward the first of the pair.
    normal: [Fixed; 2],
}

struct Crowd<'a> {
    discs: &'a mut [Disc],
    walls: &'a [Wall],
    duration: Fixed,
    restitution: Fixed,
    memory: &'a mut Memory,
}

/// The greater of a disc's speeds along x and along y.
#[inline]
fn axis_speed(disc: &Disc) -> Fixed {
    disc.velocity.x.abs().max(disc.velocity.y.abs())
}

impl Crowd<'_> {
    /// Simulates to the end, or returns the time at which a disc exceeded the neighbour search's
    /// speed limit.
    fn play_from(&mut self, now: Fixed, notice: &mut impl FnMut(Bump)) -> Option<Fixed> {
        let speed_limit = self.find_neighbours(now);

        // Taken out of `self`, so that it can be filled while `self` is read.
        let mut forecasts = std::mem::take(&mut self.memory.forecasts);
        forecasts.clear();
        for &[a, b] in &self.memory.pairs {
            self.forecast_pair(a, b, now, &mut forecasts);
        }
        for index in 0..self.discs.len() {
            self.forecast_walls(index, now, &mut forecasts);
        }

        let restart = self.play_forecasts(&mut forecasts, speed_limit, notice);
        self.memory.forecasts = forecasts;
        restart
    }

    /// Finds what each disc could hit in the remaining time. Returns a speed limit: the neighbours
    /// are valid while no [`axis_speed`] exceeds it.
    fn find_neighbours(&mut self, now: Fixed) -> Fixed {
        let mut fastest = Fixed::ZERO;
        let mut largest_radius = Fixed::ZERO;
        for disc in self.discs.iter() {
            fastest = fastest.max(axis_speed(disc));
            largest_radius = largest_radius.max(disc.radius);
        }
        let speed_limit = fastest * SPEED_MARGIN;
        let reach = largest_radius + speed_limit * (self.duration - now) + REACH_MARGIN;

        let Memory { grid, pairs, wall_bounds, .. } = &mut *self.memory;
        grid.fill(self.discs.iter().map(|disc| disc.position), reach * 2);
        grid.pairs(pairs);
        wall_bounds.clear();
        wall_bounds.extend(self.walls.iter().map(|wall| wall.bounds().widened(reach)));
        speed_limit
    }

    /// Resolves all impacts in order. Stops and returns the time if one takes a disc over
    /// `speed_limit`.
    fn play_forecasts(
        &mut self,
        forecasts: &mut Forecasts,
        speed_limit: Fixed,
        notice: &mut impl FnMut(Bump),
    ) -> Option<Fixed> {
        while let Some(Reverse(next)) = forecasts.pop() {
            let is_stale = next.impacts != next.pair.map(|index| self.impacts(index));
            if is_stale {
                continue;
            }
            notice(self.collide(&next));
            for index in next.pair {
                // A wall needs no new forecasts.
                let Some(disc) = self.discs.get(index as usize) else { continue };
                if axis_speed(disc) > speed_limit {
                    return Some(next.time);
                }
                for other in self.memory.grid.near(index) {
                    self.forecast_pair(index, other, next.time, forecasts);
                }
                self.forecast_walls(index as usize, next.time, forecasts);
            }
        }
        None
    }

    #[inline]
    fn forecast_pair(&self, a: u32, b: u32, now: Fixed, forecasts: &mut Forecasts) {
        let pair = [a.min(b), a.max(b)];
        let first = self.disc_at(pair[0] as usize, now);
        let second = self.disc_at(pair[1] as usize, now);
        if let Some(impact) = first.sweep(&second, self.duration - now) {
            forecasts.push(Reverse(self.forecast(pair, now, impact)));
        }
    }

    #[inline]
    fn forecast_walls(&self, index: usize, now: Fixed, forecasts: &mut Forecasts) {
        // The bounds are widened by all the travel that is left, so an earlier position will do.
        let position = self.discs[index].position;
        for (wall, bounds) in self.memory.wall_bounds.iter().enumerate() {
            if !bounds.contains(position) {
                continue;
            }
            let disc = self.disc_at(index, now);
            if let Some(impact) = self.walls[wall].sweep(&disc, self.duration - now) {
                let pair = [index as u32, (self.discs.len() + wall) as u32];
                forecasts.push(Reverse(self.forecast(pair, now, impact)));
            }
        }
    }

    #[inline]
    fn forecast(&self, pair: [u32; 2], now: Fixed, impact: Impact) -> Forecast {
        Forecast {
            time: now + impact.time,
            pair,
            impacts: pair.map(|index| self.impacts(index)),
            normal: impact.normal.into(),
        }
    }

    fn collide(&mut self, forecast: &Forecast) -> Bump {
        let [disc, second] = forecast.pair.map(|index| index as usize);
        if second < self.discs.len() {
            self.collide_discs(disc, second, forecast)
        } else {
            self.collide_with_wall(disc, second - self.discs.len(), forecast)
        }
    }

    fn collide_discs(&mut self, disc: usize, other: usize, forecast: &Forecast) -> Bump {
        let normal = Vec2::from(forecast.normal);
        let relative_velocity = self.discs[disc].velocity - self.discs[other].velocity;
        let speed = -relative_velocity.dot(normal);

        let is_lossy = forecast.impacts.iter().all(|&count| count < LOSSY_IMPACTS);
        let restitution = if is_lossy { self.restitution } else { Fixed::ONE };
        // Two movable discs share the change in velocity.
        let is_one_wedged = forecast.impacts.contains(&MOST_IMPACTS);
        let movers = if is_one_wedged { 1 } else { 2 };
        let change = normal * ((speed + speed * restitution) / movers);

        self.deflect(disc, forecast.time, change);
        self.deflect(other, forecast.time, -change);
        Bump { disc, other: Some(other), speed }
    }

    fn collide_with_wall(&mut self, disc: usize, wall: usize, forecast: &Forecast) -> Bump {
        let normal = Vec2::from(forecast.normal);
        let velocity = self.discs[disc].velocity;
        let rebound = self.walls[wall].rebound(velocity, normal, self.restitution);
        self.deflect(disc, forecast.time, rebound - velocity);
        Bump { disc, other: None, speed: -velocity.dot(normal) }
    }

    /// Counts an impact at `time`, and adds `change` to the disc's velocity unless it is wedged.
    #[inline]
    fn deflect(&mut self, index: usize, time: Fixed, change: Vec2) {
        self.bring_to(index, time);
        let progress = &mut self.memory.progress[index];
        progress.impacts = MOST_IMPACTS.min(progress.impacts + 1);
        if progress.impacts == MOST_IMPACTS {
            self.discs[index].velocity = Vec2::ZERO;
        } else {
            self.discs[index].velocity += change;
        }
    }

    /// How many impacts a disc has had so far; 0 for a wall.
    fn impacts(&self, index: u32) -> u8 {
        self.memory.progress.get(index as usize).map_or(0, |progress| progress.impacts)
    }

    #[inline]
    fn disc_at(&self, index: usize, time: Fixed) -> Disc {
        let disc = self.discs[index];
        let elapsed = time - self.memory.progress[index].since;
        if elapsed == Fixed::ZERO {
            disc
        } else {
            Disc { position: disc.position_after(elapsed), ..disc }
        }
    }

    #[inline]
    fn bring_to(&mut self, index: usize, time: Fixed) {
        self.discs[index] = self.disc_at(index, time);
        self.memory.progress[index].since = time;
    }

    fn bring_all_to(&mut self, time: Fixed) {
        for index in 0..self.discs.len() {
            self.bring_to(index, time);
        }
    }
}
