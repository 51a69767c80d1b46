//! The value of a position, and best play.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::config::GREATEST_RADIUS;
use super::solver::{Solver, Table};
use super::{Car, EVADER, Heading, Input, Point, Pursuit, State, Turn, ai};

/// About 5 ms of work.
const SLICE_WORDS: usize = 300_000;

/// For starts within the first, the second gives the same values as the greatest radius.
const RADII: [(i32, u8); 2] = [(7, 16), (10, 22)];

enum Stage {
    Solving(Solver),
    Solved(Arc<Table>),
}

/// A table depends only on its radius and on whether cars wait, so all matches share each.
static TABLES: Mutex<BTreeMap<(i32, bool), Stage>> = Mutex::new(BTreeMap::new());

/// Best play for one or two cars, and for more that of their best pair.
#[derive(Clone)]
pub struct Solution {
    /// One car needs none.
    pairs: Option<Arc<Table>>,
}

impl Pursuit {
    /// Does a few milliseconds of solving, if any is left. Until all is done, it gives the percentage.
    #[doc(hidden)]
    pub fn solve_a_little(&self) -> Result<Solution, u8> {
        if self.config.cars.len() == 1 {
            return Ok(Solution { pairs: None });
        }
        let (radius, waits) = (self.radius(), self.config.wait_outside_zone);
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        let stage = tables
            .entry((radius, waits))
            .or_insert_with(|| Stage::Solving(Solver::new(radius, waits)));
        let table = match stage {
            Stage::Solved(table) => table.clone(),
            Stage::Solving(solver) => {
                Arc::new(solver.work(SLICE_WORDS).ok_or_else(|| solver.percent())?)
            }
        };
        *stage = Stage::Solved(table.clone());
        Ok(Solution { pairs: Some(table) })
    }

    /// Does all the solving that is left.
    pub fn solve(&self) -> Solution {
        loop {
            if let Ok(solution) = self.solve_a_little() {
                return solution;
            }
        }
    }

    /// How far from the evader the solver follows a car: the config's `radius`, or else one that
    /// suits the start of the second nearest.
    pub fn radius(&self) -> i32 {
        let evader = self.first_state().evader.position;
        let count_within = |reach| {
            self.config.cars.iter().filter(|car| (car.position - evader).reach() <= reach).count()
        };
        let suited = RADII
            .into_iter()
            .find(|&(reach, _)| count_within(reach) >= self.config.cars.len().min(2));
        self.config.radius.or(suited.map(|(_, radius)| radius)).unwrap_or(GREATEST_RADIUS).into()
    }
}

impl Solution {
    /// The moves that the police still need against best play; `None` if no capture can be forced.
    pub fn moves_to_catch(&self, state: &State) -> Option<u8> {
        self.value(&state.cars, state.evader.position, state.to_move == EVADER)
    }

    /// The best move for the seat to move. Police who cannot force a capture play by their zones.
    pub fn best_move(&self, game: &Pursuit, state: &State) -> Input {
        let (cars, evader) = (&state.cars, state.evader.position);
        if state.to_move == EVADER {
            return ai::flee(state, |place| self.value(cars, place, false));
        }
        // Two cars are enough to lower the value. The others go by their zones.
        let by_zones = ai::chase(state);
        let pairs = (0..cars.len())
            .flat_map(|first| (first..cars.len()).map(move |second| (first, second)));
        let choices = pairs.flat_map(|(first, second)| {
            [0, 1, 2, 3].map(|turns| {
                let mut input = by_zones.clone();
                (input.cars[first], input.cars[second]) =
                    (Turn::ALL[turns / 2], Turn::ALL[turns % 2]);
                input
            })
        });
        let value = |input: &Input| {
            let mut after = state.clone();
            game.drive(&mut after, &input.cars);
            self.value(&after.cars, evader, true).unwrap_or(u8::MAX)
        };
        [by_zones.clone()].into_iter().chain(choices).min_by_key(value).unwrap_or_default()
    }

    fn value(&self, cars: &[Car], evader: Point, is_evaders_move: bool) -> Option<u8> {
        let alone = cars.iter().filter_map(|car| car.moves_to_catch(evader));
        if is_evaders_move && alone.clone().all(|moves| moves > 0) {
            let value = |way: &Heading| self.value(cars, evader + way.step(), false);
            return Heading::ALL.iter().try_fold(0, |most, way| Some(value(way)?.max(most)));
        }
        let pairs = (0..cars.len())
            .flat_map(|first| cars[..first].iter().map(move |second| (cars[first], *second)));
        alone
            .chain(pairs.filter_map(|(first, second)| {
                self.pairs.as_ref()?.moves_to_catch(first, second, evader)
            }))
            .min()
    }
}
