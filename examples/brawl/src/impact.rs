//! How blows, flying props and explosions affect fighters and props.

use bitstep_core::{Angle, Fixed, Vec2};
use bitstep_world::{BodyId, Event as WorldEvent, Shape};

use crate::category::{self, FIGHTER, PROP};
use crate::event::{Event, EventKind};
use crate::fighter::Blow;
use crate::level::Level;
use crate::prop::{DENSITY, Prop, PropKind};
use crate::state::State;

const FUSE_FRAMES: u8 = 20;
/// In metres.
const BLAST_RADIUS: Fixed = Fixed::ratio(7, 2);
const CRATER: Fixed = Fixed::ratio(23, 10);
// In m/s.
const BLAST_THROW: Fixed = Fixed::int(13);
const HARMFUL_SPEED: Fixed = Fixed::int(8);
const AUDIBLE_SPEED: Fixed = Fixed::int(4);
/// A blow gives a prop this many times the speed that it gives a fighter.
const LIGHTNESS: i32 = 2;

impl State {
    /// Applies a blow at a point of a fighter's or a prop's body.
    pub(crate) fn strike(&mut self, body: BodyId, at: Vec2, blow: Blow, events: &mut Vec<Event>) {
        for (seat, fighter) in (0..).zip(&mut self.fighters) {
            if fighter.body == body && fighter.is_fighting() && fighter.shield_frames == 0 {
                fighter.take(blow);
                events.push(EventKind::Hurt { seat }.at(fighter.position()));
            }
        }
        let Some(prop) = self.props.iter_mut().find(|prop| prop.body == body) else { return };
        prop.struck_by = blow.by;
        if prop.kind == PropKind::Barrel {
            prop.fuse.get_or_insert(FUSE_FRAMES);
        }
        let mass = DENSITY * Prop::SIDE * Prop::SIDE;
        if let Some(mut body) = self.world.body_mut(body) {
            body.apply_impulse(blow.velocity * mass * LIGHTNESS, Some(at));
        }
    }

    /// Handles a contact. A prop that flies into a fighter deals a blow.
    pub(crate) fn follow_contact(&mut self, contact: WorldEvent, events: &mut Vec<Event>) {
        let WorldEvent::ContactBegan { bodies: [other, moving], point, normal, speed, .. } =
            contact
        else {
            return;
        };
        if speed > AUDIBLE_SPEED {
            events.push(EventKind::Thudded.at(point));
        }
        let is_on_fighter = self.fighters.iter().any(|fighter| fighter.body == other);
        if let Some(prop) = self.props.iter().find(|prop| prop.body == moving)
            && is_on_fighter
            && speed > HARMFUL_SPEED
        {
            let blow = Blow { velocity: -normal * HARMFUL_SPEED, damage: 15, by: prop.struck_by };
            self.strike(other, point, blow, events);
        }
    }

    pub(crate) fn age_props(&mut self, level: &Level, events: &mut Vec<Event>) {
        for index in 0..self.props.len() {
            if let Some(at) = self.props[index].age(level, &mut self.world) {
                self.explode(at, self.props[index].struck_by, level, events);
            }
        }
    }

    fn explode(&mut self, at: Vec2, by: Option<u8>, level: &Level, events: &mut Vec<Event>) {
        events.push(EventKind::Exploded.at(at));
        self.terrain.crumble(level, &mut self.world, at, CRATER, events);
        let blast = Shape::circle(BLAST_RADIUS).geometry;
        let caught =
            self.world.overlapping(&blast, at, Angle::ZERO, category::only(PROP | FIGHTER));
        for id in caught.unwrap_or_default() {
            let Some(centre) = self.world.body(id).map(|body| body.centre()) else { continue };
            let away = (centre - at).unit().unwrap_or(Vec2::Y);
            self.strike(id, centre, Blow { velocity: away * BLAST_THROW, damage: 25, by }, events);
        }
    }
}
