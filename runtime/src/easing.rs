//! Hides a rollback's corrections, by drawing each object where it was and letting that offset fade.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

/// In seconds: how long a correction takes to shrink to 37%.
const EASING_TIME: f32 = 0.08;
const UNSEEN: f32 = 0.001;

/// How far from its true pose an object is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Offset {
    /// Along x, y and z.
    pub shift: [f32; 3],
    /// About those axes, in radians.
    pub turn: [f32; 3],
}

/// The offsets of the corrected objects, by their ids.
#[derive(Clone, Debug)]
pub struct Easing<Id> {
    offsets: HashMap<Id, Offset>,
    faded_at: Duration,
}

impl<Id> Default for Easing<Id> {
    fn default() -> Self {
        Self { offsets: HashMap::new(), faded_at: Duration::ZERO }
    }
}

impl<Id: Eq + Hash> Easing<Id> {
    /// Adds an `error`: an object's drawn pose less its corrected one. Past the `longest` shift, the
    /// object jumps instead, since easing would draw it through walls.
    pub fn correct(&mut self, id: Id, error: Offset, longest: f32) {
        let offset = self.offsets.remove(&id).unwrap_or_default().plus(error, 1.0);
        if offset.is_seen() && length(offset.shift) < longest {
            self.offsets.insert(id, offset);
        }
    }

    /// Shrinks the offsets by the time since the last call.
    pub fn fade(&mut self, now: Duration) {
        let passed = now.saturating_sub(std::mem::replace(&mut self.faded_at, now));
        let kept = (-passed.as_secs_f32() / EASING_TIME).exp();
        self.offsets.retain(|_, offset| {
            *offset = Offset::default().plus(*offset, kept);
            offset.is_seen()
        });
    }

    /// `None` for an object that is drawn where it is.
    pub fn offset(&self, id: &Id) -> Option<Offset> {
        self.offsets.get(id).copied()
    }
}

impl Offset {
    fn plus(self, other: Self, share: f32) -> Self {
        let sum = |a: [f32; 3], b: [f32; 3]| std::array::from_fn(|axis| a[axis] + b[axis] * share);
        Self { shift: sum(self.shift, other.shift), turn: sum(self.turn, other.turn) }
    }

    fn is_seen(self) -> bool {
        length(self.shift) > UNSEEN || length(self.turn) > UNSEEN
    }
}

fn length([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y + z * z).sqrt()
}
