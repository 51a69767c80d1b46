//! The value of a position, and best play.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::config::GREATEST_RADIUS;
use super::solver::{Solver, Table};
use super::strategy::{chase, flee};
use super::zone::value_after_best_step;
use super::{Car, EVADER, Input, Point, Pursuit, State, Turn};

/// The words that one call of the solver processes: about 5 ms of work.
const SLICE_WORDS: usize = 300_000;

/// A radius that gives the same values as the greatest one, if the cars start near enough.
struct SuitedRadius {
    start_within: i32,
    radius: u8,
}

const SUITED_RADII: [SuitedRadius; 2] =
    [SuitedRadius { start_within: 7, radius: 16 }, SuitedRadius { start_within: 10, radius: 22 }];

/// Among equally good moves, the first is played.
const TURNS_OF_A_PAIR: [(Turn, Turn); 4] = [
    (Turn::Straight, Turn::Straight),
    (Turn::Straight, Turn::Right),
    (Turn::Right, Turn::Straight),
    (Turn::Right, Turn::Right),
];

enum Stage {
    Solving(Solver),
    Solved(Arc<Table>),
}

/// A cache of tables for all matches, keyed by radius and by whether cars wait.
static TABLES: Mutex<BTreeMap<(i32, bool), Stage>> = Mutex::new(BTreeMap::new());

/// Best play for one or two cars. For more cars, it is the play of their best pair.
#[derive(Clone)]
pub struct Solution {
    /// The solved game of two cars; `None` if there is only one car.
    pairs: Option<Arc<Table>>,
}

/// How far [`Pursuit::solve_a_little`] has come.
pub enum Solving {
    /// The game is solved.
    Done(Solution),
    /// This percentage of the work is done.
    InProgress(u8),
}

impl Solving {
    /// `None` while it is in progress.
    pub fn solution(self) -> Option<Solution> {
        if let Self::Done(solution) = self { Some(solution) } else { None }
    }
}

impl Pursuit {
    /// Does a few milliseconds of solving, if any is left.
    #[doc(hidden)]
    pub fn solve_a_little(&self) -> Solving {
        if self.config.cars.len() == 1 {
            return Solving::Done(Solution { pairs: None });
        }
        let radius = self.radius();
        let waits = self.config.wait_outside_zone;
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        let stage = tables
            .entry((radius, waits))
            .or_insert_with(|| Stage::Solving(Solver::new(radius, waits)));
        let table = match stage {
            Stage::Solved(table) => table.clone(),
            Stage::Solving(solver) => match solver.work(SLICE_WORDS) {
                Some(table) => Arc::new(table),
                None => return Solving::InProgress(solver.percent()),
            },
        };
        *stage = Stage::Solved(table.clone());
        Solving::Done(Solution { pairs: Some(table) })
    }

    /// Runs the solver to the end, and returns the solution.
    pub fn solve(&self) -> Solution {
        loop {
            if let Solving::Done(solution) = self.solve_a_little() {
                return solution;
            }
        }
    }

    /// How far from the evader the solver tracks a car: the config's `radius`, or else one that
    /// suits the start of the second nearest car.
    pub fn radius(&self) -> i32 {
        if let Some(radius) = self.config.radius {
            return radius.into();
        }
        let cars = &self.config.cars;
        let evader = self.first_state().evader.position;
        for suited in SUITED_RADII {
            let is_near = |car: &&Car| (car.position - evader).reach() <= suited.start_within;
            if cars.iter().filter(is_near).count() >= cars.len().min(2) {
                return suited.radius.into();
            }
        }
        GREATEST_RADIUS.into()
    }

    /// A message that no capture can be forced, with the limits of that proof.
    #[doc(hidden)]
    pub fn no_capture(&self) -> String {
        let start = self.first_state();
        let is_in_reach =
            |car: &&Car| (car.position - start.evader.position).reach() <= self.radius();
        match start.cars.len() {
            1 => "The police cannot force a capture".to_owned(),
            _ if start.cars.iter().filter(is_in_reach).count() < 2 => {
                format!("Too far to solve: it needs two cars within {} blocks", self.radius())
            }
            2 => format!(
                "The police cannot force a capture within {} blocks of the evader",
                self.radius()
            ),
            _ => format!(
                "No two cars can force a capture within {} blocks of the evader",
                self.radius()
            ),
        }
    }
}

impl Solution {
    /// The moves that the police still need against best play; `None` if no capture can be forced.
    pub fn moves_to_catch(&self, state: &State) -> Option<u8> {
        if state.to_move == EVADER {
            self.value_with_evader_to_move(&state.cars, state.evader.position)
        } else {
            self.value_with_police_to_move(&state.cars, state.evader.position)
        }
    }

    /// The best move for the seat to move. Police who cannot force a capture play by their zones.
    pub fn best_move(&self, game: &Pursuit, state: &State) -> Input {
        if state.to_move == EVADER {
            flee(state, |place| self.value_with_police_to_move(&state.cars, place))
        } else {
            self.best_police_move(game, state)
        }
    }

    /// Two cars are enough to lower the value, so this tries the turns of each pair. The other cars
    /// follow the zone strategy.
    fn best_police_move(&self, game: &Pursuit, state: &State) -> Input {
        let value_after = |input: &Input| {
            let mut after = state.clone();
            game.drive(&mut after, &input.cars);
            self.value_with_evader_to_move(&after.cars, after.evader.position).unwrap_or(u8::MAX)
        };
        let by_zones = chase(state);
        let mut best_input = by_zones.clone();
        let mut best_value = value_after(&by_zones);
        for first in 0..state.cars.len() {
            // A car is paired with itself too, as it may be the only one.
            for second in first..state.cars.len() {
                for (first_turn, second_turn) in TURNS_OF_A_PAIR {
                    let mut input = by_zones.clone();
                    input.cars[first] = first_turn;
                    input.cars[second] = second_turn;
                    let value = value_after(&input);
                    if value < best_value {
                        best_input = input;
                        best_value = value;
                    }
                }
            }
        }
        best_input
    }

    fn value_with_evader_to_move(&self, cars: &[Car], evader: Point) -> Option<u8> {
        if cars.iter().any(|car| car.catches(evader)) {
            return Some(0);
        }
        value_after_best_step(evader, |place| self.value_with_police_to_move(cars, place))
    }

    /// The quickest capture by any one car or any pair.
    fn value_with_police_to_move(&self, cars: &[Car], evader: Point) -> Option<u8> {
        let alone = cars.iter().filter_map(|car| car.moves_to_catch(evader));
        let Some(table) = &self.pairs else { return alone.min() };
        let in_pairs = cars.iter().enumerate().flat_map(|(index, &first)| {
            let earlier = cars[..index].iter();
            earlier.filter_map(move |&second| table.moves_to_catch(first, second, evader))
        });
        alone.chain(in_pairs).min()
    }
}
