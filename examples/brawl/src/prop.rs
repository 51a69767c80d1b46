//! Crates, which stack and can be thrown at a fighter, and barrels, which explode.

use bitstep_core::{ConfigError, Fixed, Vec2};
use bitstep_world::{BodyDef, BodyId, Filter, Shape, World};
use serde::{Deserialize, Serialize};

use crate::category::PROP;
use crate::level::{Level, Tile, centre_of};
use crate::pace::FRAME_RATE;

/// In kg/m².
pub(crate) const DENSITY: Fixed = Fixed::int(14);
/// A lost prop respawns from the sky after this many frames.
const RETURN_FRAMES: u16 = 8 * FRAME_RATE as u16;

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
    pub(crate) struck_by: Option<u8>,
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
    pub(crate) fn age(&mut self, level: &Level, world: &mut World) -> Option<Vec2> {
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
