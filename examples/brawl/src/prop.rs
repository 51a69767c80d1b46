//! Crates, which stack and can be thrown at a fighter, and barrels, which explode.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2};
use bitstep_world::{BodyDef, BodyId, Event as WorldEvent, Filter, Shape, World};
use serde::{Deserialize, Serialize};

use crate::category::{self, FIGHTER, PROP};
use crate::event::{Event, EventKind};
use crate::fighter::Blow;
use crate::level::{Level, Tile, centre_of};
use crate::rules::FRAME_RATE;
use crate::state::State;

/// In kg/m².
const DENSITY: Fixed = Fixed::int(14);
/// A lost prop respawns from the sky after this many frames.
const RETURN_FRAMES: u16 = 8 * FRAME_RATE as u16;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PropKind {
    Crate,
    Barrel,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prop {
    pub kind: PropKind,
    /// Refers to a removed body while the prop is lost.
    pub body: BodyId,
    /// Frames until a barrel that has been hit explodes.
    pub fuse: Option<u8>,
    /// The seat that last struck the prop, which gets the credit for what it hits.
    struck_by: Option<u8>,
    column: u8,
    frames_lost: u16,
}

impl Prop {
    /// Its width and height.
    pub const SIDE: Fixed = Fixed::ratio(96, 100);

    pub(crate) fn add_all(level: &Level, world: &mut World) -> Result<Vec<Self>, ConfigError> {
        let crates = level.find(Tile::Crate).map(|place| (PropKind::Crate, place));
        let barrels = level.find(Tile::Barrel).map(|place| (PropKind::Barrel, place));
        crates.chain(barrels).map(|(kind, place)| Self::add(kind, place, world)).collect()
    }

    fn add(kind: PropKind, place: [i32; 2], world: &mut World) -> Result<Self, ConfigError> {
        let shape = Shape::rectangle(Vec2::new(Self::SIDE, Self::SIDE))
            .with_density(DENSITY)
            .with_filter(Filter { categories: PROP, mask: u32::MAX });
        let body = world.add_body(BodyDef::dynamic(centre_of(place)).with_shape(shape))?;
        Ok(Self { kind, body, fuse: None, struck_by: None, column: place[0] as u8, frames_lost: 0 })
    }

    /// Advances the fuse and the respawn timer by a frame. Returns the position if the prop explodes.
    fn age(&mut self, level: &Level, world: &mut World) -> Option<Vec2> {
        let Some(body) = world.body(self.body) else {
            self.frames_lost = self.frames_lost.saturating_add(1);
            if self.frames_lost >= RETURN_FRAMES {
                *self = Self::add(self.kind, [self.column.into(), level.height + 6], world).ok()?;
            }
            return None;
        };
        let at = body.position();
        if body.is_asleep() {
            self.struck_by = None;
        }
        if level.is_out(at) {
            world.remove_body(self.body);
            return None;
        }
        self.fuse = self.fuse?.checked_sub(1);
        if self.fuse.is_some() {
            return None;
        }
        world.remove_body(self.body);
        Some(at)
    }
}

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
