//! Where a seat's inputs come from.

use std::task::Poll;
use std::time::Duration;

use serde_json::Value;

use crate::crash::caught;
use crate::json::to_json;
use crate::{Controller, Game, Intent, PackedInput, Reply, Simulation};

/// The source of one seat's inputs, for any game: a person, an AI or a bot.
pub trait Player: Send {
    /// The input for the frame that follows `simulation`, which is due at time `due` on the
    /// caller's clock.
    fn input(&mut self, simulation: &Simulation, due: Duration) -> Reply;

    /// The player's pick before the start; `None` leaves the seat's pick unchanged. `start` is
    /// frame 0 without the player's pick. Polled until it is ready.
    fn pick(&mut self, _start: &Simulation) -> Poll<Option<Value>> {
        Poll::Ready(None)
    }

    /// The name that the player has reported, if any. It may be arbitrary text.
    fn name(&self) -> Option<&str> {
        None
    }

    /// Called when the match has stopped, with its `last` frame.
    fn finish(&mut self, _last: &Simulation) {}

    /// Returns [`Controller::intent`]. `simulation` may be any frame of the player's match.
    fn intent(&self, _simulation: &Simulation) -> Option<Intent> {
        None
    }
}

/// A player that always returns the neutral input of the given seat.
#[derive(Clone, Copy, Debug)]
pub struct Idle(pub u8);

impl Player for Idle {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Reply {
        Reply::Input(simulation.neutral_input(self.0))
    }
}

/// A type-erased [`Controller`].
pub(crate) struct ControllerPlayer<G>(pub Box<dyn Controller<G>>);

impl<G: Game> Player for ControllerPlayer<G> {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Reply {
        let (game, state) =
            simulation.typed::<G>().expect("an AI is given a match of its own rules");
        // An AI that looks ahead meets a bug in the rules before the match does.
        let input = caught(|| self.0.prepare(game).then(|| self.0.input(game, state)));
        match input {
            Ok(Some(input)) => Reply::Input(PackedInput::new(&input)),
            Ok(None) => Reply::Wait,
            Err(panic) => Reply::Gone(format!("its AI {panic}")),
        }
    }

    fn pick(&mut self, start: &Simulation) -> Poll<Option<Value>> {
        let Some((game, _)) = start.typed::<G>() else { return Poll::Ready(None) };
        let pick = self.0.pick(game);
        Poll::Ready(pick.as_ref().map(to_json))
    }

    fn intent(&self, simulation: &Simulation) -> Option<Intent> {
        let (game, _) = simulation.typed::<G>()?;
        self.0.intent(game)
    }
}
