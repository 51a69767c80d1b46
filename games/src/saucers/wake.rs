//! Who flies in whose wake.

use bitstep_core::physics::near_pairs;
use bitstep_core::{Fixed, Vec2};

use super::{Saucer, Saucers, State};

/// The jet reaches this many degrees from dead astern.
pub const JET_ANGLE: Fixed = Fixed::int(20);
/// The vortex reaches from the jet to this many degrees.
pub const VORTEX_ANGLE: Fixed = Fixed::int(40);

/// The tangents of those angles.
const JET_SLOPE: Fixed = Fixed::ratio(363_970_234_266, 1_000_000_000_000);
const VORTEX_SLOPE: Fixed = Fixed::ratio(839_099_631_177, 1_000_000_000_000);

impl Saucers {
    /// For each saucer, the share of its usual drag that it has where it is now: a half less for
    /// each vortex that it is in, a half more for each jet, and never under 0.
    pub fn drag_shares(&self, state: &State) -> Vec<Fixed> {
        let mut sums = vec![0; state.saucers.len()];
        for (a, b) in flying_pairs(&state.saucers, self.config.wake_reach) {
            let offset = state.saucers[b].position - state.saucers[a].position;
            sums[b] += wake_at(offset, state.saucers[a].velocity);
            sums[a] += wake_at(-offset, state.saucers[b].velocity);
        }
        sums.into_iter().map(|sum| Fixed::int((2 - sum).max(0)) / 2).collect()
    }
}

/// -1 in the jet of a saucer with this velocity, 1 in its vortex, and otherwise 0.
fn wake_at(offset: Vec2, velocity: Vec2) -> i32 {
    let astern = -offset.dot(velocity);
    if astern <= Fixed::ZERO {
        return 0;
    }
    match offset.cross(velocity).abs() {
        aside if aside <= astern * JET_SLOPE => -1,
        aside if aside <= astern * VORTEX_SLOPE => 1,
        _ => 0,
    }
}

/// The indices of the flying saucers that are within `reach` of each other.
pub fn flying_pairs(
    saucers: &[Saucer],
    reach: Fixed,
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let flying = saucers.iter().enumerate().filter(|(_, saucer)| saucer.is_flying());
    let (indices, points): (Vec<_>, Vec<_>) = flying.map(|(at, it)| (at, it.position)).unzip();
    let pairs = near_pairs(&points, reach).into_iter();
    pairs.map(move |(a, b)| (indices[a as usize], indices[b as usize]))
}
