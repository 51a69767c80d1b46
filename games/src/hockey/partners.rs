//! How partners' mallets keep out of each other in doubles. Neither ever pushes the other.
//!
//! A mallet that runs into its partner stops there. From the next frame on it slides round it.

use bitstep_core::physics::Disc;
use bitstep_core::{Fixed, Vec2};

use super::{AirHockey, State};

/// Mallets this near (1 mm) touch. It exceeds the half millimetre to which a target is given.
const SKIN: Fixed = Fixed::ratio(1, 1000);

impl<const N: usize> AirHockey<N> {
    /// The velocity that takes a seat's mallet toward a target, along its partner's rim if it
    /// presses on that.
    pub(super) fn velocity_beside_partner(&self, state: &State<N>, seat: u8, target: Vec2) -> Vec2 {
        let mallet = state.mallets[usize::from(seat)].position;
        let to_partner = state.partner_of(seat).map(|partner| partner.position - mallet);
        let touch = to_partner.filter(|way| way.is_within(self.config.mallet_radius * 2 + SKIN));
        let Some(line) = touch.and_then(Vec2::unit) else {
            return self.velocity_toward(seat, mallet, target);
        };
        let target = self.reachable(seat, target);
        let pressing = (target - mallet).dot(line).max(Fixed::ZERO);
        self.velocity_toward(seat, mallet, target - line * pressing)
    }
}

/// The time until partners next meet, if that is within `limit`, and for each side whether it is they.
pub(super) fn next_meeting(mallets: &[Disc], limit: Fixed) -> Option<(Fixed, [bool; 2])> {
    let times = [0, 1].map(|side| Some(mallets[side].sweep(mallets.get(side + 2)?, limit)?.time));
    let first = times.into_iter().flatten().min()?;
    Some((first, times.map(|time| time == Some(first))))
}

/// Slows each of a side's mallets to the speed at which the other gives way. It stays on its path,
/// and so in its half.
pub(super) fn meet(mallets: &mut [Disc], side: usize) {
    let before = [mallets[side], mallets[side + 2]];
    for (index, [own, other]) in [(side, before), (side + 2, [before[1], before[0]])] {
        let line = (other.position - own.position).unit().unwrap_or_default();
        let (pressing, retreat) =
            (own.velocity.dot(line), other.velocity.dot(line).max(Fixed::ZERO));
        if pressing > retreat {
            mallets[index].velocity = own.velocity * (retreat / pressing);
        }
    }
}
