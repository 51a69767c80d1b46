//! Air hockey for reinforcement learning. Side 1 sees the table rotated, so that each seat defends
//! negative y.

use bitstep_core::{ActionSpace, Fixed, Ink, Learnable, Observation, Sketch, Vec2};

use super::halves::home_sign;
use super::{AirHockey, FRAME_RATE, Input, State};

/// The speed that an observation scales to 1, in metres a second.
const SPEED_UNIT: i32 = 4;
/// The number of frames that an observation scales to 1.
const TIME_UNIT: i32 = 10 * FRAME_RATE;

/// The most goals that a sketch shows for a side.
const MOST_DOTS: u16 = 20;

/// Converts between the table's coordinates and the seat's, in either direction.
fn turned_for(seat: u8, vector: Vec2) -> Vec2 {
    vector * -home_sign(seat)
}

impl<const N: usize> Learnable for AirHockey<N> {
    fn action_space(&self) -> ActionSpace {
        ActionSpace::Continuous(2)
    }

    fn observe(&self, state: &State<N>, seat: u8, observation: &mut Observation) {
        let state = state.as_seen_by(seat);
        for body in [state.puck].iter().chain(&state.mallets) {
            observation.vector(body.position);
            observation.vector(body.velocity / SPEED_UNIT);
        }
        observation.flag(state.side == 0);
        observation.number(Fixed::int(state.side_frames as i32) / TIME_UNIT);
        observation.flag(state.pause > 0);
    }

    /// The action is a place in the seat's own half. A place, unlike a velocity, still means the
    /// same when it arrives a frame late.
    fn act(&self, _state: &State<N>, seat: u8, action: &[Fixed]) -> Input {
        let x = action[0] * self.config.table_width / 2;
        let y = (action[1] - Fixed::ONE) * self.config.table_length / 4;
        Input::toward(turned_for(seat, Vec2::new(x, y)))
    }

    fn merit(&self, state: &State<N>, seat: u8) -> Fixed {
        let own = usize::from(seat % 2);
        Fixed::int(i32::from(state.score[own]) - i32::from(state.score[1 - own]))
    }

    fn is_finished(&self, state: &State<N>) -> bool {
        self.is_over(state)
    }

    /// The table, with a dot for each goal along its scorer's left side.
    fn sketch(&self, state: &State<N>) -> Option<Sketch> {
        let config = &self.config;
        let size = Vec2::new(config.table_width, config.table_length);
        let (corner, dot) = (size / 2, config.puck_radius / 2);
        let mut sketch = Sketch::new(Vec2::ZERO, size);
        sketch.line([-Vec2::X * corner.x, Vec2::X * corner.x], dot / 2, Ink::Dim);
        for side in 0..2 {
            let posts = [-1, 1].map(|way| Vec2::new(config.goal_width / 2 * way, -corner.y));
            sketch.line(posts.map(|post| turned_for(side, post)), dot, Ink::Side(side));
            for goal in 1..=i32::from(state.score[usize::from(side)].min(MOST_DOTS)) {
                let place = Vec2::new(dot * 2 - corner.x, dot * -3 * goal);
                sketch.disc(turned_for(side, place), dot, Ink::Side(side));
            }
        }
        for (seat, mallet) in (0..).zip(&state.mallets) {
            sketch.disc(mallet.position, config.mallet_radius, Ink::Side(seat % 2));
        }
        sketch.disc(state.puck.position, config.puck_radius, Ink::Bright);
        Some(sketch)
    }
}
