//! Finding enemies, and the nearest of some places.

use bitstep_core::Vec2;

use crate::tanks::{State, Tank};

/// Whether `other` is alive and belongs to another seat.
pub fn is_enemy(tank: &Tank, other: &Tank) -> bool {
    other.is_alive() && other.seat != tank.seat
}

pub fn enemies<'a>(state: &'a State, tank: &'a Tank) -> impl Iterator<Item = &'a Tank> {
    state.tanks.iter().filter(|other| is_enemy(tank, other))
}

/// The position of the enemy that is nearest to a tank.
pub fn nearest_enemy(state: &State, tank: &Tank) -> Option<Vec2> {
    nearest(tank.position, enemies(state, tank).map(|enemy| enemy.position))
}

pub fn nearest(from: Vec2, places: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    places.min_by_key(|&place| (place - from).dot(place - from))
}
