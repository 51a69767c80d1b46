//! The solver's data about a contact, valid for one step.

use bytemuck::{Pod, Zeroable};

use crate::contact::Contact;
use crate::math::Point;
use crate::simd::{Lanes, Quad, Scalar, Simd, Vector};

/// The default fills an empty lane.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// How far B and its rim have moved in A's frame since the contact was found.
    pub moved: [i32; 2],
    pub turned: i32,
    /// Q30.
    pub share_a: i32,
    /// The cosine and the sine of A's angle.
    pub rotation: [i32; 2],
    /// The agilities of A and B, in Q27.
    pub agilities: [i32; 2],
}

/// The solver's slots of a constraint's A and B.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Slots {
    pub moving: [u16; 2],
    /// The same, with 0 for a body that is not dynamic.
    pub dynamic: [u16; 2],
}

/// A contact at the start of a step.
pub struct Present<S: Simd> {
    /// In world coordinates.
    pub normal: Vector<S>,
    /// Q26.
    pub separations: [Lanes<S>; 2],
}

impl Link {
    #[inline(always)]
    pub fn quads(&self) -> &[Quad; 2] {
        bytemuck::cast_ref(self)
    }

    /// The normal in world coordinates, and each point's separation in Q26.
    #[inline]
    pub fn present(&self, contact: &Contact) -> (Point, [i64; 2]) {
        let Present { normal, separations } = Present::of(Scalar, |_| contact, |_| self);
        let value = |lanes: Lanes<Scalar>| i64::from(lanes.as_slice()[0]);
        (Point::new(value(normal.x), value(normal.y)), separations.map(value))
    }
}

impl<S: Simd> Present<S> {
    #[inline(always)]
    pub fn of<'a>(
        simd: S,
        contact: impl Fn(usize) -> &'a Contact,
        link: impl Fn(usize) -> &'a Link,
    ) -> Self {
        let [_, _, x, y] = simd.gather(|lane| contact(lane).quads()[1]);
        let [moved_x, moved_y, turned, _] = simd.gather(|lane| link(lane).quads()[0]);
        let [cos, sin, ..] = simd.gather(|lane| link(lane).quads()[1]);
        let normal = Vector::new(x, y);
        let apart = Vector::new(moved_x, moved_y).dot(normal);
        let mut separations = [x; 2];
        for (point, present) in separations.iter_mut().enumerate() {
            let [separation, _, arm_b, _] = simd.gather(|lane| contact(lane).quads()[2 + point]);
            *present = separation + (apart + turned * arm_b).round(26);
        }
        Self { normal: normal.rotated(Vector::new(cos, sin)), separations }
    }
}
