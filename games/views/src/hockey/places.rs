//! Where the puck and the mallets are drawn.

use bitstep_games::hockey::{Hockey, State};
use bitstep_view::{Scene, Vec2, to_float};

/// A point for each piece, in metres.
#[derive(Clone, Copy, Default)]
pub struct Places {
    pub puck: Vec2,
    /// By seat.
    pub mallets: [Vec2; 2],
}

impl Places {
    pub fn of(state: &State) -> Self {
        Self {
            puck: to_float(state.puck.position),
            mallets: state.mallets.map(|mallet| to_float(mallet.position)),
        }
    }

    /// Interpolates between the scene's two states.
    pub fn blended(scene: &Scene<Hockey>) -> Self {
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
            mallets: [0, 1].map(|seat| self.mallets[seat].lerp(to.mallets[seat], blend)),
        }
    }
}

fn is_served(previous: &State, current: &State) -> bool {
    let is_at_rest = to_float(current.puck.velocity) == Vec2::ZERO;
    previous.pause > 0 || (previous.call != current.call && is_at_rest)
}
