//! Who flies in whose wake.

use bitstep_core::physics::NearPairs;
use bitstep_core::{Fixed, Vec2};

use super::{Saucer, Saucers, State};

/// The jet reaches this many degrees from dead astern.
pub const JET_ANGLE: Fixed = Fixed::int(20);
/// The vortex reaches from the jet to this many degrees.
pub const VORTEX_ANGLE: Fixed = Fixed::int(40);

/// The tangents of those angles.
const JET_SLOPE: Fixed = Fixed::ratio(363_970_234_266, 1_000_000_000_000);
const VORTEX_SLOPE: Fixed = Fixed::ratio(839_099_631_177, 1_000_000_000_000);
const HALF: Fixed = Fixed::ratio(1, 2);

impl Saucers {
    /// Each saucer's drag, as a share of the usual: a half less for each vortex that it is in, a
    /// half more for each jet, and never under 0.
    pub fn drag_shares(&self, state: &State) -> Vec<Fixed> {
        let mut shares = Vec::new();
        self.find_drag_shares(&state.saucers, &mut NearPairs::default(), &mut shares);
        shares
    }

    pub(super) fn find_drag_shares(
        &self,
        saucers: &[Saucer],
        near: &mut NearPairs,
        shares: &mut Vec<Fixed>,
    ) {
        shares.clear();
        shares.resize(saucers.len(), Fixed::ONE);
        for (a, b) in flying_pairs(saucers, self.config.wake_reach, near) {
            let offset = saucers[b].position - saucers[a].position;
            shares[b] -= HALF * wake_at(offset, saucers[a].velocity);
            shares[a] -= HALF * wake_at(-offset, saucers[b].velocity);
        }
        for share in shares {
            *share = Fixed::ZERO.max(*share);
        }
    }
}

/// The wake at `offset` from a saucer with this velocity: -1 in its jet, 1 in its vortex, else 0.
fn wake_at(offset: Vec2, velocity: Vec2) -> i32 {
    let astern = -offset.dot(velocity);
    if astern <= Fixed::ZERO {
        return 0;
    }
    let aside = offset.cross(velocity).abs();
    if aside <= astern * JET_SLOPE {
        -1
    } else if aside <= astern * VORTEX_SLOPE {
        1
    } else {
        0
    }
}

/// The indices of the flying saucers that are within `reach` of each other.
pub fn flying_pairs<'a>(
    saucers: &[Saucer],
    reach: Fixed,
    near: &'a mut NearPairs,
) -> impl Iterator<Item = (usize, usize)> + Clone + use<'a> {
    let flying = (0..).zip(saucers).filter(|(_, saucer)| saucer.is_flying());
    let pairs = near.find(flying.map(|(index, saucer)| (index, saucer.position)), reach);
    pairs.iter().map(|&(a, b)| (a as usize, b as usize))
}
