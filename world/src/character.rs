//! A character controller: a box that walks up slopes and steps, stands on one-way platforms and
//! rides moving ones.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2, check_range, trace};
use serde::{Deserialize, Serialize};

use crate::body::BodyId;
use crate::hull::Hull;
use crate::math::{Point, length_of};
use crate::probe::Probe;
use crate::query::{Hit, QueryFilter};
use crate::settings::{check_position, check_vector};
use crate::walker::{LONGEST_MOTION, Walker};
use crate::world::World;

/// The size of a character, and what it can walk on. Up is +y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterShape {
    /// The box's width and height, each from 0.05 to 20 m.
    pub size: Vec2,
    /// The steepest walkable slope, under 90°. The default is 50°.
    pub steepest_slope: Angle,
    /// The highest step that it walks up, and the deepest that it walks down without falling. The
    /// default is a quarter of its height.
    pub step_height: Fixed,
    /// The shapes that block the character.
    pub filter: QueryFilter,
    /// Whether the character falls through one-way shapes. Once it is 1 cm inside one it goes on
    /// falling, so a few steps are enough.
    pub drops_through: bool,
}

/// A character's state. A character is not a body, so it does not affect the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    /// The centre of the character's box.
    pub position: Vec2,
    ground: Option<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Ground {
    body: BodyId,
    /// The point that the character stands on, in the body's coordinates and in world coordinates
    /// as of the last move.
    local: Vec2,
    world: Vec2,
}

impl CharacterShape {
    /// A box of this width and height.
    pub fn new(size: Vec2) -> Self {
        let steepest_slope = Angle::from_degrees(Fixed::int(50));
        Self {
            size,
            steepest_slope,
            step_height: size.y / 4,
            filter: QueryFilter::default(),
            drops_through: false,
        }
    }
}

impl Character {
    /// Creates an airborne character.
    pub fn new(position: Vec2) -> Self {
        Self { position, ground: None }
    }

    /// The body that the character stands on, if any.
    pub fn ground(&self) -> Option<BodyId> {
        self.ground.map(|ground| ground.body)
    }
}

impl World {
    /// Carries a character along with its ground, and then moves it as far as it can go. `motion`
    /// is one step's displacement, including any fall. Returns everything that the character hit,
    /// and what [is crushing](Hit::is_crushing) it.
    ///
    /// # Errors
    /// If the shape or the position is out of range, or the motion is over 100 m along an axis.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn move_character(
        &self,
        character: &mut Character,
        shape: &CharacterShape,
        motion: Vec2,
    ) -> Result<Vec<Hit>, ConfigError> {
        trace::operation("World::move_character", || {
            (character.position, shape.size, shape.drops_through, motion)
        });
        for side in [shape.size.x, shape.size.y] {
            check_range("size", side, Fixed::ratio(5, 100)..=Fixed::int(20))?;
        }
        check_range(
            "steepest_slope",
            shape.steepest_slope.degrees(),
            Fixed::ZERO..=Fixed::int(89),
        )?;
        check_range("step_height", shape.step_height, Fixed::ZERO..=shape.size.y)?;
        check_position("position", character.position)?;
        check_vector("motion", motion, LONGEST_MOTION)?;

        let (cache, hull) = (self.cache(), Hull::rectangle(Point::of(shape.size / 2)));
        let probe = Probe::new(&self.state, &cache.broad, &hull, shape.filter);
        let mut walker = Walker::new(probe, shape, Point::of(character.position));
        let ground = character.ground.and_then(|ground| Some((ground, self.body(ground.body)?)));
        if let Some((ground, body)) = ground {
            let carried = Point::of(body.to_world(ground.local)) - Point::of(ground.world);
            walker.be_carried(carried.within(length_of(LONGEST_MOTION)), ground.body);
        }
        walker.meet_lifts(ground.map(|(ground, _)| ground.body));
        walker.get_clear();
        let step_height = if ground.is_some() && motion.y <= Fixed::ZERO {
            length_of(shape.step_height)
        } else {
            0
        };
        walker.walk(length_of(motion.x), step_height);
        let landing = walker.rise_or_fall(length_of(motion.y), step_height);

        character.position = walker.position.in_metres();
        character.ground = landing.and_then(|hit| {
            let body = self.body(hit.body)?;
            let local = body.to_local(hit.point);
            Some(Ground { body: hit.body, local, world: body.to_world(local) })
        });
        Ok(walker.hits)
    }
}
