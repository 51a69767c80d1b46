//! Which bodies overlap which sensors.

use crate::body::BodyId;
use crate::broad_phase::{Among, BroadPhase};
use crate::collide::for_near_parts;
use crate::constants::{MILLIMETRE, MOST_CONTACTS};
use crate::event::Event;
use crate::gap::gap;
use crate::math::{ONE, arc};
use crate::part::Part;
use crate::proxy::Role;
use crate::state::State;
use crate::sweep::{Advance, Sweep, advance, for_passing_parts};

/// A body that passes within a step has entered a sensor if it gets this deep.
const DEPTH: i64 = MILLIMETRE / 10;

#[derive(Default)]
pub struct Sensors {
    overlaps: Vec<[BodyId; 2]>,
    /// The indices of the sensor's shape and the visitor's, for each overlap.
    shapes: Vec<[usize; 2]>,
    /// `[sensor, visitor]`, for those that may have crossed.
    candidates: Vec<[u16; 2]>,
}

impl Sensors {
    /// Brings the state's overlaps up to date, and reports each change.
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, events: &mut Vec<Event>) {
        self.overlaps.clear();
        self.shapes.clear();
        for &sensor in &broad.sensors {
            for visitor in broad.find(Among::NotStatic, &broad.proxy(sensor).bounds.to_fine()) {
                if visitor != sensor
                    && self.overlaps.len() < MOST_CONTACTS
                    && let Some(shapes) = overlap(broad, sensor, visitor)
                {
                    self.overlaps.push([state.id_of(sensor), state.id_of(visitor)]);
                    self.shapes.push(shapes);
                }
            }
        }
        let left = state.overlaps.iter().filter(|old| self.overlaps.binary_search(old).is_err());
        events.extend(left.map(|&[sensor, visitor]| Event::SensorLeft { sensor, visitor }));
        for (&[sensor, visitor], &shapes) in self.overlaps.iter().zip(&self.shapes) {
            if state.overlaps.binary_search(&[sensor, visitor]).is_err() {
                events.push(Event::SensorEntered { sensor, visitor, shapes });
            }
        }
        std::mem::swap(&mut state.overlaps, &mut self.overlaps);
    }

    /// Reports what has entered a sensor during this step, where it is fast or the sensor moves. It may
    /// have left again, which the next update reports.
    pub fn add_crossings(
        &mut self,
        state: &mut State,
        broad: &BroadPhase,
        fast: &[Sweep],
        events: &mut Vec<Event>,
    ) {
        if broad.sensors.is_empty() {
            return;
        }
        self.find_candidates(state, broad, fast);
        let count = state.overlaps.len();
        for &pair in &self.candidates {
            let [sensor, visitor] = pair.map(|body| state.id_of(body));
            if state.overlaps.len() < MOST_CONTACTS
                && state.overlaps[..count].binary_search(&[sensor, visitor]).is_err()
                && let Some(shapes) = crossing(state, broad, pair)
            {
                state.overlaps.push([sensor, visitor]);
                events.push(Event::SensorEntered { sensor, visitor, shapes });
            }
        }
        state.overlaps.sort();
    }

    fn find_candidates(&mut self, state: &State, broad: &BroadPhase, fast: &[Sweep]) {
        self.candidates.clear();
        let moving_sensors =
            broad.sensors.iter().copied().filter(|body| broad.proxy(*body).slot != 0);
        let fast_visitors =
            fast.iter().map(|it| it.body).filter(|body| !broad.design(*body).has_sensor);
        for body in moving_sensors.chain(fast_visitors) {
            let area = whole_sweep(state, broad, body).bounds(broad);
            let has_sensor = broad.design(body).has_sensor;
            let crossers = if has_sensor { fast } else { &[] };
            let crossers =
                crossers.iter().filter(|it| it.bounds(broad).overlaps(&area)).map(|it| it.body);
            for other in broad.find(Among::All, &area).into_iter().chain(crossers) {
                if other == body || self.candidates.len() >= MOST_CONTACTS {
                    continue;
                }
                self.candidates.extend(broad.design(other).has_sensor.then_some([other, body]));
                let can_visit = has_sensor && broad.proxy(other).role != Role::Static;
                self.candidates.extend(can_visit.then_some([body, other]));
            }
        }
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }
}

fn can_sense(sensing: &Part, solid: &Part) -> bool {
    sensing.surface.is_sensor
        && !solid.surface.is_sensor
        && sensing.surface.filter.meets(solid.surface.filter)
}

/// The first two shapes that overlap. The visitor is A, as it may have a tile map or a chain.
fn overlap(broad: &BroadPhase, sensor: u16, visitor: u16) -> Option<[usize; 2]> {
    let sensor_in_visitor = broad.proxy(visitor).pose().sees(&broad.proxy(sensor).pose());
    let mut shapes = None;
    for_near_parts(broad, visitor, sensor, &sensor_in_visitor, |solid, sensing| {
        if shapes.is_none() && can_sense(sensing, solid) {
            let placed = sensing.hull.placed(&solid.sees(sensing, &sensor_in_visitor));
            shapes = gap(&solid.hull, &placed, 0).map(|_| [sensing.id.shape(), solid.id.shape()]);
        }
    });
    shapes
}

/// The two shapes that have met first in this step.
fn crossing(state: &State, broad: &BroadPhase, [sensor, visitor]: [u16; 2]) -> Option<[usize; 2]> {
    let (a, b) = (Sweep::of(state, broad, visitor), whole_sweep(state, broad, sensor));
    let (mut shapes, mut limit) = (None, ONE);
    for_passing_parts(broad, &a, &b, |solid, sensing| {
        if can_sense(sensing, solid)
            && let Advance::Hit(time, _) =
                advance([(&a, solid), (&b, sensing)], &sensing.hull, b.arc, DEPTH, limit)
        {
            (shapes, limit) = (Some([sensing.id.shape(), solid.id.shape()]), time);
        }
    });
    shapes
}

/// A sweep whose arc covers the sensors too, which a body's reach leaves out.
fn whole_sweep(state: &State, broad: &BroadPhase, body: u16) -> Sweep {
    let (sweep, design) = (Sweep::of(state, broad, body), broad.design(body));
    if !design.has_sensor {
        return sweep;
    }
    let reach = design.core.most.max(-design.core.least).rough_length();
    Sweep { arc: arc(sweep.turn, reach.min(1 << 31)).abs(), ..sweep }
}
