use std::marker::PhantomData;
use std::time::Duration;

use crate::{Controller, Game, Intent, PackedInput, Simulation};

/// The source of one seat's inputs, for any game: a person, an AI or a bot.
pub trait Player: Send {
    /// The input for the frame that follows `simulation`, which is due at time `due` on the
    /// caller's clock. `None` holds the match up: the same is asked again later.
    fn input(&mut self, simulation: &Simulation, due: Duration) -> Option<PackedInput>;

    /// [`Controller::intent`], in any frame of its match.
    fn intent(&self, _simulation: &Simulation) -> Option<Intent> {
        None
    }
}

/// A player that always gives the neutral input of this seat.
#[derive(Clone, Copy, Debug)]
pub struct Idle(pub u8);

impl Player for Idle {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Option<PackedInput> {
        Some(simulation.neutral_input(self.0))
    }
}

/// A [`Controller`] with its game's types hidden.
pub(crate) struct ControllerPlayer<G, C>(pub C, pub PhantomData<G>);

impl<G: Game, C: Controller<G>> Player for ControllerPlayer<G, C> {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Option<PackedInput> {
        let (game, state) =
            simulation.typed::<G>().expect("an AI is given a match of its own rules");
        Some(PackedInput::new(&self.0.input(game, state)))
    }

    fn intent(&self, simulation: &Simulation) -> Option<Intent> {
        self.0.intent(simulation.typed::<G>()?.0)
    }
}
