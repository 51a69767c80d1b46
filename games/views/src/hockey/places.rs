//! Where the puck and the mallets are drawn.

use bitstep_games::hockey::{AirHockey, State};
use bitstep_view::{Scene, Vec2, to_float};

/// A point for each piece, in metres.
#[derive(Clone, Copy)]
pub struct Places<const N: usize> {
    pub puck: Vec2,
    /// By seat.
    pub mallets: [Vec2; N],
}

impl<const N: usize> Default for Places<N> {
    fn default() -> Self {
        Self { puck: Vec2::ZERO, mallets: [Vec2::ZERO; N] }
    }
}

impl<const N: usize> Places<N> {
    pub fn of(state: &State<N>) -> Self {
        Self {
            puck: to_float(state.puck.position),
            mallets: state.mallets.map(|mallet| to_float(mallet.position)),
        }
    }

    /// Interpolates between the scene's two states.
    pub fn blended(scene: &Scene<AirHockey<N>>) -> Self {
        let from = Self::of(scene.previous);
        let to = Self::of(scene.current);
        let mut places = from.lerp(to, scene.blend);
        // A serve puts the puck down; it does not slide there.
        if is_served(scene.previous, scene.current) {
            places.puck = from.puck.lerp(to.puck, 1.0);
        }
        places
    }

    pub fn lerp(self, to: Self, blend: f32) -> Self {
        Self {
            puck: self.puck.lerp(to.puck, blend),
            mallets: std::array::from_fn(|seat| self.mallets[seat].lerp(to.mallets[seat], blend)),
        }
    }
}

fn is_served<const N: usize>(previous: &State<N>, current: &State<N>) -> bool {
    let is_at_rest = to_float(current.puck.velocity) == Vec2::ZERO;
    previous.pause > 0 || (previous.call != current.call && is_at_rest)
}
