//! Bodies: how one is described, its handle, and what changes about it.

use bitstep_core::{Angle, Fixed, Vec2};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::shape::Shape;

/// Names a body. Once that has been removed, it names none, even if its index is used again.
///
/// Keep it in the game's state. One that is kept elsewhere may name another body after a rollback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId {
    pub(crate) index: u16,
    pub(crate) generation: u32,
}

impl BodyId {
    /// Its place in the state's `bodies`. No two bodies have one index at the same time.
    pub fn index(self) -> usize {
        self.index.into()
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Nothing.
    Static,
    /// Only its own velocity. It pushes dynamic bodies, and passes through all others.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

/// A body that is to be added to a world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodyDef {
    /// What moves it.
    pub kind: BodyKind,
    /// Of its origin, up to 1,000 km along each axis.
    pub position: Vec2,
    /// Anticlockwise.
    pub angle: Angle,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec2,
    /// In radians a second.
    pub spin: Fixed,
    /// Up to 64. Only a dynamic body needs any.
    pub shapes: Vec<Shape>,
    /// The rate at which its velocity decays, a second, up to 1,000.
    pub damping: Fixed,
    /// The same for its spin.
    pub spin_damping: Fixed,
    /// From -100 to 100. The default is 1.
    pub gravity_scale: Fixed,
    /// Whether nothing can turn it.
    pub has_fixed_rotation: bool,
    /// However fast a body is, it passes no static one. A bullet passes no moving one either.
    pub is_bullet: bool,
    /// Any number, by which the game knows what the body is.
    pub tag: u32,
}

impl BodyDef {
    /// A static body, with no shape yet.
    pub fn fixed(position: Vec2) -> Self {
        Self {
            kind: BodyKind::Static,
            position,
            angle: Angle::ZERO,
            velocity: Vec2::ZERO,
            spin: Fixed::ZERO,
            shapes: Vec::new(),
            damping: Fixed::ZERO,
            spin_damping: Fixed::ZERO,
            gravity_scale: Fixed::ONE,
            has_fixed_rotation: false,
            is_bullet: false,
            tag: 0,
        }
    }

    /// A kinematic one.
    pub fn kinematic(position: Vec2) -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::fixed(position) }
    }

    /// A dynamic one.
    pub fn dynamic(position: Vec2) -> Self {
        Self { kind: BodyKind::Dynamic, ..Self::fixed(position) }
    }

    /// Adds a shape.
    pub fn with_shape(mut self, shape: Shape) -> Self {
        self.shapes.push(shape);
        self
    }

    /// Sets [`angle`](Self::angle).
    pub fn with_angle(self, angle: Angle) -> Self {
        Self { angle, ..self }
    }

    /// Sets [`velocity`](Self::velocity).
    pub fn with_velocity(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`spin`](Self::spin).
    pub fn with_spin(self, spin: Fixed) -> Self {
        Self { spin, ..self }
    }

    /// Sets [`is_bullet`](Self::is_bullet).
    pub fn bullet(self) -> Self {
        Self { is_bullet: true, ..self }
    }
}

/// The `island` of a body that is not asleep.
pub const NO_ISLAND: u16 = u16::MAX;

/// What changes about a body from step to step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct BodyState {
    /// Of its mass. For a body that is not dynamic, this is its origin.
    pub centre: Vec2,
    pub velocity: Vec2,
    pub spin: Fixed,
    pub angle: Angle,
    /// How many bodies have had this index before.
    pub generation: u32,
    /// For how many steps it has hardly moved.
    pub rest: u16,
    /// The least index of those that it sleeps with.
    pub island: u16,
    /// The game's own number for it.
    pub tag: u32,
}

impl BodyState {
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.island != NO_ISLAND
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == Vec2::ZERO && self.spin == Fixed::ZERO
    }
}

/// What the forces on a body will do to it in the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Push {
    /// In m/s².
    pub acceleration: Vec2,
    /// In radians a second, a second.
    pub spin_acceleration: Fixed,
}

/// Each part of a [`Push`] is held to this.
pub const HARDEST_PUSH: Fixed = Fixed::int(40_000);
