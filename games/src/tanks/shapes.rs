//! The collision rectangle of each object on the field.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use super::angles::direction;
use super::constants::TANKS;
use super::{Config, Field, Shell, State, Tank, Tanks};

/// Thicker than any tank can drive into in a tick.
const WALL_THICKNESS: Fixed = Fixed::int(4000);

/// Each tank's hull, by its id.
pub type Hulls = [Block; TANKS];

/// The obstacle if there is one, and then the walls.
pub fn solids(config: &Config) -> Vec<Block> {
    let Field { width, height, obstacle, .. } = config.field;
    let size = Vec2::new(width, height);
    let mut solids = Vec::new();
    if config.format.players() == 2 {
        solids.push(Block::level(size / 2, Vec2::new(obstacle, obstacle)));
    }
    for outward in [-Vec2::X, Vec2::X, -Vec2::Y, Vec2::Y] {
        let centre = size / 2 + outward * (size.dot(outward).abs() + WALL_THICKNESS) / 2;
        let half = Vec2::new(WALL_THICKNESS / 2, WALL_THICKNESS * 2);
        solids.push(Block { centre, heading: outward, half });
    }
    solids
}

impl Tanks {
    pub(super) fn hulls(&self, state: &State) -> Hulls {
        std::array::from_fn(|id| self.hull(&state.tanks[id]))
    }

    fn hull(&self, tank: &Tank) -> Block {
        let half = self.config.model(tank.kind).size() / 2;
        Block { centre: tank.position, heading: direction(tank.angle), half }
    }

    pub(super) fn shell_block(&self, shell: &Shell) -> Block {
        let ammunition = self.config.ammunition(shell.kind);
        let half = Vec2::new(ammunition.width, ammunition.height) / 2;
        Block { centre: shell.position, heading: direction(shell.angle), half }
    }

    pub(super) fn bonus_block(&self, position: Vec2) -> Block {
        let size = self.config.bonuses.size;
        Block::level(position, Vec2::new(size, size))
    }
}
