//! What a step reports.

use bitstep_core::{Fixed, Vec2};

use crate::body::BodyId;

/// An event between two bodies, reported once however many shapes they have.
///
/// Each begin event has exactly one end event, which may refer to a removed body. Falling asleep
/// ends nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies touch, or come within 5 mm.
    #[non_exhaustive]
    ContactBegan {
        /// The two bodies. The second is dynamic.
        bodies: [BodyId; 2],
        /// For each body, the index of the shape that touched first.
        shapes: [usize; 2],
        /// The contact point, in world coordinates.
        point: Vec2,
        /// The contact normal, from the first body toward the second.
        normal: Vec2,
        /// The closing speed along the normal, in m/s.
        speed: Fixed,
    },
    /// Two bodies are now over 2 cm apart, or no longer collide for another reason.
    #[non_exhaustive]
    ContactEnded {
        /// The two bodies, as in the begin event.
        bodies: [BodyId; 2],
    },
    /// A solid shape of a non-static body has begun to overlap a sensor.
    #[non_exhaustive]
    SensorEntered {
        /// The body that has the sensor.
        sensor: BodyId,
        /// The body that entered.
        visitor: BodyId,
        /// The indices of the sensor's shape, and of the visitor's shape that entered it.
        shapes: [usize; 2],
    },
    /// A body no longer overlaps a sensor.
    #[non_exhaustive]
    SensorLeft {
        /// The body that has the sensor.
        sensor: BodyId,
        /// The body that left.
        visitor: BodyId,
    },
    /// This step reached a contact limit and dropped any further contacts, so bodies may pass
    /// through each other or be missed by sensors.
    #[non_exhaustive]
    ContactLimitReached {
        /// Two bodies that have 256 contacts with each other. `None` if the whole world has 262,144
        /// contacts, or as many overlaps with sensors.
        bodies: Option<[BodyId; 2]>,
    },
}
