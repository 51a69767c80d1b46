//! What a step reports.

use bitstep_core::{Fixed, Vec2};

use crate::body::BodyId;

/// Something that has happened between two bodies, however many shapes they have.
///
/// Each beginning has exactly one end, which may name a body that has been removed. Sleep ends nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// They touch, or come within 5 mm.
    #[non_exhaustive]
    ContactBegan {
        /// The second is dynamic.
        bodies: [BodyId; 2],
        /// For each, the index of the shape that touched first.
        shapes: [usize; 2],
        /// Where.
        point: Vec2,
        /// From the first toward the second.
        normal: Vec2,
        /// At which they met along the normal, in m/s.
        speed: Fixed,
    },
    /// They are over 2 cm apart, or no longer meet for another reason.
    #[non_exhaustive]
    ContactEnded {
        /// As in the beginning.
        bodies: [BodyId; 2],
    },
    /// A solid shape of a body that is not static overlaps a sensor.
    #[non_exhaustive]
    SensorEntered {
        /// The body that has the sensor.
        sensor: BodyId,
        /// The other.
        visitor: BodyId,
    },
    /// It no longer does.
    #[non_exhaustive]
    SensorLeft {
        /// The body that has the sensor.
        sensor: BodyId,
        /// The other.
        visitor: BodyId,
    },
    /// This step has as many contacts as it can, and leaves out any more, so bodies may pass through
    /// each other or go unsensed.
    #[non_exhaustive]
    ContactLimitReached {
        /// Two bodies that have 256 contacts with each other. `None` if the whole world has 262,144
        /// contacts, or as many overlaps with sensors.
        bodies: Option<[BodyId; 2]>,
    },
}
