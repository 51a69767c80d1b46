//! Which bodies overlap which sensors.

use crate::body::BodyId;
use crate::broad_phase::BroadPhase;
use crate::collide::for_near_parts;
use crate::constants::MOST_CONTACTS;
use crate::event::Event;
use crate::gap::gap;
use crate::part::Part;
use crate::state::State;

#[derive(Default)]
pub struct Sensors {
    overlaps: Vec<[BodyId; 2]>,
    found: Vec<u16>,
}

impl Sensors {
    /// Brings the state's overlaps up to date, and reports each change.
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, events: &mut Vec<Event>) {
        self.overlaps.clear();
        for &sensor in &broad.sensors {
            broad.find_unless_static(
                &broad.proxies[usize::from(sensor)].bounds.to_fine(),
                &mut self.found,
            );
            for &visitor in &self.found {
                if visitor != sensor
                    && self.overlaps.len() < MOST_CONTACTS
                    && senses(broad, sensor, visitor)
                {
                    self.overlaps.push([state.id_of(sensor), state.id_of(visitor)]);
                }
            }
        }
        let left = state.overlaps.iter().filter(|old| self.overlaps.binary_search(old).is_err());
        events.extend(left.map(|&[sensor, visitor]| Event::SensorLeft { sensor, visitor }));
        let entered = self.overlaps.iter().filter(|new| state.overlaps.binary_search(new).is_err());
        events.extend(entered.map(|&[sensor, visitor]| Event::SensorEntered { sensor, visitor }));
        std::mem::swap(&mut state.overlaps, &mut self.overlaps);
    }
}

fn senses(broad: &BroadPhase, sensor: u16, visitor: u16) -> bool {
    let pose = |body: u16| &broad.proxies[usize::from(body)].pose;
    // The visitor is A, as it may have a tile map or a chain. A sensor's shapes are convex.
    let sensor_in_visitor = pose(visitor).sees(pose(sensor));
    let mut is_overlapping = false;
    for_near_parts(broad, visitor, sensor, &sensor_in_visitor, |solid: &Part, sensing: &Part| {
        let can_meet = sensing.surface.is_sensor
            && !solid.surface.is_sensor
            && sensing.surface.filter.meets(solid.surface.filter);
        if can_meet && !is_overlapping {
            let placed = sensing.hull.placed(&solid.sees(sensing, &sensor_in_visitor));
            is_overlapping = gap(&solid.hull, &placed, 0).is_some();
        }
    });
    is_overlapping
}
