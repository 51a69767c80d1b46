//! What a policy in Python sees and does. Seat 1 sees the ring turned round.

use bitstep_core::{ActionSpace, Fixed, Ink, Learnable, Observation, Sketch, Vec2};

use crate::{Push, RING, State, Sumo};

impl Learnable for Sumo {
    fn action_space(&self) -> ActionSpace {
        ActionSpace::Continuous(2)
    }

    fn observe(&self, state: &State, seat: u8, observation: &mut Observation) {
        for wrestler in [seat, 1 - seat] {
            let disc = state.wrestlers[usize::from(wrestler)];
            observation.vector(turned_for(seat, disc.position) / RING);
            observation.vector(turned_for(seat, disc.velocity) / RING);
        }
        observation.number(state.ring / RING);
    }

    fn act(&self, _state: &State, seat: u8, action: &[Fixed]) -> Push {
        Push::toward(turned_for(seat, Vec2::new(action[0], action[1])))
    }

    fn sketch(&self, state: &State) -> Option<Sketch> {
        let mut sketch = Sketch::new(Vec2::ZERO, Vec2::new(RING, RING) * 5 / 2);
        sketch.disc(Vec2::ZERO, state.ring, Ink::Dim);
        for (seat, disc) in (0..).zip(state.wrestlers) {
            sketch.disc(disc.position, disc.radius, Ink::Side(seat));
        }
        Some(sketch)
    }
}

fn turned_for(seat: u8, vector: Vec2) -> Vec2 {
    if seat == 0 { vector } else { -vector }
}
