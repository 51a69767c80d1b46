//! The type that holds a checked config.

use super::{Car, Config, Evader, POLICE, State, Turn};

/// A chase from one start.
///
/// ```
/// use bitstep_core::Game;
/// use bitstep_games::pursuit::{Config, EVADER, Input, Point, Pursuit, Turn};
///
/// let game = Pursuit::new(&Config::default())?;
/// let mut state = game.start(0, &[(), ()])?;
/// let police = Input { cars: vec![Turn::Right, Turn::Straight], ..Input::default() };
/// game.step(&mut state, &[Some(police), Some(game.neutral(EVADER))], &mut Vec::new());
/// assert_eq!(state.cars[0].position, Point(2, 0));
/// assert_eq!(state.to_move, EVADER);
/// # Ok::<(), bitstep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pursuit {
    pub(super) config: Config,
}

impl Pursuit {
    /// The match's config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether a car stays where it is in the police's next move.
    pub fn is_parked(&self, car: Car, state: &State) -> bool {
        self.config.wait_outside_zone && car.moves_to_catch(state.evader.position).is_none()
    }

    /// Plays the police's move. A car that is given no turn goes straight on.
    pub(super) fn drive(&self, state: &mut State, turns: &[Turn]) {
        for index in 0..state.cars.len() {
            let car = state.cars[index];
            let turn = turns.get(index).copied().unwrap_or(Turn::Straight);
            if !self.is_parked(car, state) {
                state.cars[index] = car.after(turn);
            }
        }
    }

    pub(super) fn first_state(&self) -> State {
        let Config { cars, evader, .. } = &self.config;
        let evader = Evader { position: cars[0].position + *evader };
        State { cars: cars.clone(), evader, moves: 0, to_move: POLICE, gone: [false; 2] }
    }

    pub(super) fn is_over(&self, state: &State) -> bool {
        state.is_caught() || self.is_out_of_moves(state) || state.gone.contains(&true)
    }

    pub(super) fn is_out_of_moves(&self, state: &State) -> bool {
        state.moves >= self.config.move_limit && state.to_move == POLICE
    }
}
