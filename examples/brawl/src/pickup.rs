//! Gifts that appear now and then, and help whoever gets there first.

use bitstep_core::{Fixed, Rng, Vec2};
use serde::{Deserialize, Serialize};

use crate::event::{Event, EventKind};
use crate::fighter::Fighter;
use crate::pace::FRAME_RATE;

/// The shortest and longest wait between two gifts at one place, in seconds.
const WAIT: [u32; 2] = [8, 24];
const REACH: Fixed = Fixed::ONE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gift {
    /// Takes all damage away.
    Repair,
    Shield,
    SuperShots,
}

/// A place where gifts appear.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pickup {
    pub at: Vec2,
    gift: Gift,
    frames_to_wait: u16,
}

impl Pickup {
    pub(crate) fn new(at: Vec2, rng: &mut Rng) -> Self {
        let gift = [Gift::Repair, Gift::Shield, Gift::SuperShots][rng.below(3) as usize];
        let seconds = WAIT[0] + rng.below(WAIT[1] - WAIT[0]);
        Self { at, gift, frames_to_wait: seconds as u16 * FRAME_RATE as u16 }
    }

    /// The gift that lies here now, if any.
    pub fn gift(&self) -> Option<Gift> {
        (self.frames_to_wait == 0).then_some(self.gift)
    }

    pub(crate) fn offer(
        &mut self,
        fighters: &mut [Fighter],
        rng: &mut Rng,
        events: &mut Vec<Event>,
    ) {
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        let Some(gift) = self.gift() else { return };
        let distance = |fighter: &Fighter| (fighter.position() - self.at).length();
        let in_reach =
            (0..).zip(fighters).filter(|(_, it)| it.is_fighting() && distance(it) < REACH);
        let Some((seat, fighter)) = in_reach.min_by_key(|(_, fighter)| distance(fighter)) else {
            return;
        };
        match gift {
            Gift::Repair => fighter.damage = 0,
            Gift::Shield => fighter.shield_frames = 6 * FRAME_RATE as u16,
            Gift::SuperShots => fighter.gun.super_shots = 3,
        }
        events.push(EventKind::Took { seat }.at(self.at));
        *self = Self::new(self.at, rng);
    }
}
