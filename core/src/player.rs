use std::marker::PhantomData;
use std::time::Duration;

use crate::{Controller, Game, PackedInput, Simulation};

/// The source of one seat's inputs, for any game: a person, an AI or a bot.
pub trait Player: Send {
    /// The input for the frame that follows `simulation`, which is due at time `due` on the
    /// caller's clock. `None` holds the match up: the same is asked again later.
    fn input(&mut self, simulation: &Simulation, due: Duration) -> Option<PackedInput>;
}

/// A player that always gives the neutral input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Idle;

impl Player for Idle {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Option<PackedInput> {
        Some(simulation.neutral_input())
    }
}

/// A [`Controller`] with its game's types hidden.
pub(crate) struct ControllerPlayer<G, C>(pub C, pub PhantomData<G>);

impl<G: Game, C: Controller<G>> Player for ControllerPlayer<G, C> {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Option<PackedInput> {
        Some(match simulation.typed::<G>() {
            Some((game, state)) => PackedInput::new(&self.0.input(game, state)),
            None => simulation.neutral_input(),
        })
    }
}
