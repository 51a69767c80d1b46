//! Bodies: their definitions, handles and per-step state.

use bitstep_core::{Angle, Fixed, Vec2};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::shape::Shape;

/// A handle to a body. It becomes invalid when the body is removed, even if the index is reused.
///
/// Store it in the game's state. A handle stored elsewhere may refer to another body after a
/// rollback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId {
    pub(crate) index: u16,
    pub(crate) generation: u32,
}

impl BodyId {
    /// The body's index in the state's `bodies`. No two bodies have the same index at the same
    /// time.
    pub fn index(self) -> usize {
        self.index.into()
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Never moves.
    Static,
    /// Moves only by its own velocity. It pushes dynamic bodies, and passes through all others.
    Kinematic,
    /// Moved by gravity, forces, contacts and joints.
    Dynamic,
}

/// The definition of a body to add to a world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodyDef {
    /// Whether the body is static, kinematic or dynamic.
    pub kind: BodyKind,
    /// The position of the body's origin, up to 1,000 km along each axis.
    pub position: Vec2,
    /// The rotation, anticlockwise.
    pub angle: Angle,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: Vec2,
    /// The angular velocity, in radians per second.
    pub spin: Fixed,
    /// Up to 64 shapes. Only a dynamic body must have one.
    pub shapes: Vec<Shape>,
    /// The decay rate of the velocity, per second, up to 1,000.
    pub damping: Fixed,
    /// The decay rate of the spin, with the same unit and limit.
    pub spin_damping: Fixed,
    /// A multiplier for gravity, from -100 to 100. The default is 1.
    pub gravity_scale: Fixed,
    /// Whether the body's rotation is locked.
    pub has_fixed_rotation: bool,
    /// Whether to prevent tunnelling through moving bodies too. Tunnelling through static bodies is
    /// always prevented.
    pub is_bullet: bool,
    /// Any number, for the game to identify the body by.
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

    /// A kinematic body, with no shape yet.
    pub fn kinematic(position: Vec2) -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::fixed(position) }
    }

    /// A dynamic body, with no shape yet.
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
    /// The centre of mass; the origin for a body that is not dynamic.
    pub centre: Vec2,
    pub velocity: Vec2,
    pub spin: Fixed,
    pub angle: Angle,
    /// How many bodies have had this index before.
    pub generation: u32,
    /// How many consecutive steps the body has been at rest.
    pub rest: u16,
    /// The lowest body index in its sleeping island, or [`NO_ISLAND`].
    pub island: u16,
    /// As in [`BodyDef`].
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

/// The accelerations that applied forces give a body in the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Push {
    /// In m/s².
    pub acceleration: Vec2,
    /// In radians/s².
    pub spin_acceleration: Fixed,
}

/// Each component of a [`Push`] is clamped to this.
pub const HARDEST_PUSH: Fixed = Fixed::int(40_000);
