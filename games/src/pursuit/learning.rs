//! Group pursuit for reinforcement learning. The police observe from each driver's seat, and the
//! evader in map coordinates.

use bitstep_core::{ActionSpace, Fixed, Ink, Learnable, Observation, Sketch, Vec2};

use super::{Heading, Input, POLICE, Point, Pursuit, State, Turn};

/// The distance that an observation scales to 1, in blocks.
const DISTANCE_UNIT: i32 = 8;

fn vector(Point(x, y): Point) -> Vec2 {
    Vec2::new(Fixed::int(x), Fixed::int(y))
}

impl Learnable for Pursuit {
    /// A turn for each car, and then the evader's step. Only the seat's own part counts.
    fn action_space(&self) -> ActionSpace {
        let mut counts = vec![Turn::ALL.len() as u16; self.config.cars.len()];
        counts.push(Heading::ALL.len() as u16);
        ActionSpace::Discrete(counts)
    }

    fn observe(&self, state: &State, seat: u8, observation: &mut Observation) {
        let evader = state.evader.position;
        for car in &state.cars {
            let offset = if seat == POLICE { car.sees(evader) } else { car.position - evader };
            observation.vector(vector(offset) / DISTANCE_UNIT);
            observation.vector(vector(car.heading.step()));
        }
        observation.flag(seat == POLICE);
        observation.flag(seat == state.to_move);
        observation.number(Fixed::ratio(state.moves.into(), self.config.move_limit.into()));
    }

    fn act(&self, state: &State, seat: u8, action: &[Fixed]) -> Input {
        let choice = |index: usize| action[index].floor() as usize;
        let cars = state.cars.len();
        if seat == POLICE {
            let turns = (0..cars).map(|car| Turn::ALL[choice(car)]);
            Input { cars: turns.collect(), ..Input::default() }
        } else {
            Input { step: Heading::ALL[choice(cars)], ..Input::default() }
        }
    }

    fn is_finished(&self, state: &State) -> bool {
        self.is_over(state)
    }

    /// The streets round the evader.
    fn sketch(&self, state: &State) -> Option<Sketch> {
        let (evader, reach) = (vector(state.evader.position), 2 * DISTANCE_UNIT);
        let mut sketch = Sketch::new(evader, vector(Point(2 * reach, 2 * reach)));
        for street in -reach..=reach {
            for ends in [
                [Point(street, -reach), Point(street, reach)],
                [Point(-reach, street), Point(reach, street)],
            ] {
                sketch.line(ends.map(|end| evader + vector(end)), Fixed::ratio(1, 20), Ink::Dim);
            }
        }
        for car in &state.cars {
            let (place, ahead) = (vector(car.position), vector(car.heading.step()));
            sketch.disc(place, Fixed::ratio(1, 2), Ink::Side(POLICE));
            sketch.line([place, place + ahead], Fixed::ratio(1, 6), Ink::Side(POLICE));
        }
        sketch.disc(evader, Fixed::ratio(1, 2), Ink::Side(1 - POLICE));
        Some(sketch)
    }
}
