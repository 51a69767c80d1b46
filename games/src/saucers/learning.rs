//! Flying saucers for reinforcement learning. Team 1 sees the track mirrored, so that each seat
//! starts at positive y.

use bitstep_core::{ActionSpace, Fixed, Ink, Learnable, Observation, Sketch, Vec2};

use super::state::{MOST_TURN, TURN_STEPS};
use super::{Control, Input, RADIUS, Saucer, Saucers, State, Status};

// The values that an observation scales to 1.
const DISTANCE_METRES: i32 = 100;
const OFFSET_METRES: i32 = 10;
const SPEED_METRES_A_SECOND: i32 = 5;
const FUEL_CM3: i32 = 10;

const NUMBERS_PER_SAUCER: usize = 8;

fn mirror_sign(seat: u8) -> i32 {
    if seat.is_multiple_of(2) { 1 } else { -1 }
}

/// `front` is the x of the seat's own foremost saucer.
fn describe(saucer: &Saucer, seat: u8, front: Fixed, observation: &mut Observation) {
    let mirrored = |vector: Vec2| Vec2::new(vector.x, vector.y * mirror_sign(seat));
    observation.number(saucer.position.x / DISTANCE_METRES);
    observation.vector(mirrored(saucer.position - Vec2::X * front) / OFFSET_METRES);
    observation.vector(mirrored(saucer.velocity) / SPEED_METRES_A_SECOND);
    observation.number(saucer.fuel / FUEL_CM3);
    observation.flag(saucer.status == Status::Flying);
    observation.flag(saucer.status == Status::Finished);
}

impl Learnable for Saucers {
    fn action_space(&self) -> ActionSpace {
        ActionSpace::Continuous(2 * self.most_saucers())
    }

    fn observe(&self, state: &State, seat: u8, observation: &mut Observation) {
        let own = self.saucers_of(state, seat);
        let front = own.map(|(_, saucer)| saucer.position.x).max().unwrap_or_default();
        for team in [seat % 2, 1 - seat % 2] {
            // Each team's seats, from the one that matches ours.
            for pilot in 0..self.config.pilots {
                let other = 2 * ((seat / 2 + pilot) % self.config.pilots) + team;
                for (_, saucer) in self.saucers_of(state, other) {
                    describe(saucer, seat, front, observation);
                }
                let missing = self.most_saucers() - self.saucer_count(other);
                observation.zeros(missing * NUMBERS_PER_SAUCER);
            }
        }
    }

    fn act(&self, _state: &State, seat: u8, action: &[Fixed]) -> Input {
        let most_turn = Fixed::ratio(MOST_TURN.into(), TURN_STEPS.into()) * mirror_sign(seat);
        let (pairs, _) = action.as_chunks();
        let own = pairs.iter().take(self.saucer_count(seat));
        let control =
            |&[flow, turn]: &[Fixed; 2]| Control::new((flow + Fixed::ONE) / 2, turn * most_turn);
        Input { saucers: own.map(control).collect() }
    }

    fn merit(&self, state: &State, seat: u8) -> Fixed {
        (state.score(seat % 2) - state.score(1 - seat % 2)) / DISTANCE_METRES
    }

    /// The stretch of track round team 0's foremost saucer, with a line at every 10 m.
    fn sketch(&self, state: &State) -> Option<Sketch> {
        let width = self.config.track_width;
        let front = state.team(0).map(|(_, saucer)| saucer.position.x).max().unwrap_or_default();
        let mut sketch = Sketch::new(Vec2::X * (front - width / 4), Vec2::new(width * 2, width));
        for tens in -5..=4 {
            let x = Fixed::int((front / 10).floor() + tens) * 10;
            sketch.line([Vec2::new(x, -width), Vec2::new(x, width)], RADIUS / 10, Ink::Dim);
        }
        for saucer in &state.saucers {
            let ink = if saucer.is_flying() { Ink::Side(saucer.team) } else { Ink::Dim };
            sketch.disc(saucer.position, RADIUS, ink);
        }
        Some(sketch)
    }
}
