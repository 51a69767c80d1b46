//! The built-in AIs. Each can take either seat.

use bitstep_core::{Controller, Memory};
use serde::{Deserialize, Serialize};

use super::strategy::{chase, flee};
use super::{EVADER, Input, Pursuit, State};

/// The classic strategy, in which each car considers only its own capture zone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Zones;

impl Controller<Pursuit> for Zones {
    fn input(&mut self, _game: &Pursuit, state: &State) -> Input {
        if state.to_move != EVADER {
            return chase(state);
        }
        flee(state, |place| state.cars.iter().filter_map(|car| car.moves_to_catch(place)).min())
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Pursuit>>> {
        Some(Box::new(*self))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(self)
    }
}

/// Best play, from the [`Solution`](super::Solution).
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exact;

impl Controller<Pursuit> for Exact {
    fn input(&mut self, game: &Pursuit, state: &State) -> Input {
        game.solve().best_move(game, state)
    }

    fn prepare(&mut self, game: &Pursuit) -> bool {
        game.solve_a_little().solution().is_some()
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Pursuit>>> {
        Some(Box::new(*self))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(self)
    }
}
