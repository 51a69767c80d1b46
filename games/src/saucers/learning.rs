//! Flying saucers for reinforcement learning. Seat 1 sees the track mirrored, so that each seat
//! starts at positive y.

use bitstep_core::{ActionSpace, Fixed, Game, Learnable, Observation, Vec2};

use super::state::{MOST_TURN, TURN_STEPS};
use super::{Control, Input, Saucer, Saucers, State, Status};

// The values that an observation scales to 1.
const DISTANCE_METRES: i32 = 100;
const OFFSET_METRES: i32 = 10;
const SPEED_METRES_A_SECOND: i32 = 5;
const FUEL_CM3: i32 = 10;

const NUMBERS_PER_SAUCER: usize = 8;

fn mirror_sign(seat: u8) -> i32 {
    if seat == 0 { 1 } else { -1 }
}

impl Saucers {
    fn larger_team(&self) -> usize {
        self.team_sizes[0].max(self.team_sizes[1])
    }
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
        ActionSpace::Continuous(2 * self.larger_team())
    }

    fn observe(&self, state: &State, seat: u8, observation: &mut Observation) {
        let front = state.team(seat).map(|(_, saucer)| saucer.position.x).max().unwrap_or_default();
        for team in [seat, 1 - seat] {
            for (_, saucer) in state.team(team) {
                describe(saucer, seat, front, observation);
            }
            let missing = self.larger_team() - self.team_sizes[usize::from(team)];
            observation.zeros(missing * NUMBERS_PER_SAUCER);
        }
    }

    fn act(&self, _state: &State, seat: u8, action: &[Fixed]) -> Input {
        let most_turn = Fixed::ratio(MOST_TURN.into(), TURN_STEPS.into()) * mirror_sign(seat);
        let (pairs, _) = action.as_chunks();
        let own = pairs.iter().take(self.team_sizes[usize::from(seat)]);
        let control =
            |&[flow, turn]: &[Fixed; 2]| Control::new((flow + Fixed::ONE) / 2, turn * most_turn);
        Input { saucers: own.map(control).collect() }
    }

    fn merit(&self, state: &State, seat: u8) -> Fixed {
        self.standing(state).lead(seat) / DISTANCE_METRES
    }
}
