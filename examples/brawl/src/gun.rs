//! The ray gun. A tap gives a quick zap, and a held trigger a blast that breaks the ground.

use bitstep_core::{Fixed, Vec2};
use serde::{Deserialize, Serialize};

/// In frames.
pub const FULL_CHARGE: u8 = 45;
/// A trigger held for at most this long is a tap, and does not slow the fighter.
const TAP_FRAMES: u8 = 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gun {
    /// For how many frames the trigger has been held.
    pub charge: u8,
    /// A unit vector, while the trigger is held.
    pub aim: Vec2,
    /// How many of the next shots are fully charged at once.
    pub super_shots: u8,
    pub(crate) reload_frames: u8,
}

impl Gun {
    pub fn is_charging(&self) -> bool {
        self.charge > TAP_FRAMES
    }

    /// The charge, from 0 to 1.
    pub fn power(&self) -> Fixed {
        let charge = if self.super_shots > 0 { FULL_CHARGE } else { self.charge.min(FULL_CHARGE) };
        Fixed::ratio(charge.into(), FULL_CHARGE.into())
    }

    pub(crate) fn by_power(&self, [least, most]: [i32; 2]) -> Fixed {
        Fixed::int(least) + self.power() * (most - least)
    }
}
