use std::marker::PhantomData;
use std::task::Poll;
use std::time::Duration;

use serde_json::Value;

use crate::simulation::to_json;
use crate::{Controller, Game, Intent, PackedInput, Simulation};

/// The source of one seat's inputs, for any game: a person, an AI or a bot.
pub trait Player: Send {
    /// The input for the frame that follows `simulation`, which is due at time `due` on the
    /// caller's clock.
    fn input(&mut self, simulation: &Simulation, due: Duration) -> Reply;

    /// What it chooses before the start; `None` leaves the seat's pick as it is. `start` is frame 0
    /// as it would then be. It is asked again for as long as it is pending.
    fn pick(&mut self, _start: &Simulation) -> Poll<Option<Value>> {
        Poll::Ready(None)
    }

    /// What it calls itself, once it has said. That may be any text.
    fn name(&self) -> Option<&str> {
        None
    }

    /// The match has stopped, at `last`.
    fn finish(&mut self, _last: &Simulation) {}

    /// [`Controller::intent`], in any frame of its match.
    fn intent(&self, _simulation: &Simulation) -> Option<Intent> {
        None
    }
}

/// What a seat says when it is asked for an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Its input.
    Input(PackedInput),
    /// Nothing yet. The match is held up, and the same is asked again later.
    Wait,
    /// The seat has gone for good, and why. It is not asked again.
    Gone(String),
}

impl Reply {
    /// The input, if there is one.
    pub fn into_input(self) -> Option<PackedInput> {
        if let Self::Input(input) = self { Some(input) } else { None }
    }
}

/// A player that always gives the neutral input of this seat.
#[derive(Clone, Copy, Debug)]
pub struct Idle(pub u8);

impl Player for Idle {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Reply {
        Reply::Input(simulation.neutral_input(self.0))
    }
}

/// A [`Controller`] with its game's types hidden.
pub(crate) struct ControllerPlayer<G, C>(pub C, pub PhantomData<G>);

impl<G: Game, C: Controller<G>> Player for ControllerPlayer<G, C> {
    fn input(&mut self, simulation: &Simulation, _due: Duration) -> Reply {
        let (game, state) =
            simulation.typed::<G>().expect("an AI is given a match of its own rules");
        if !self.0.prepare(game) {
            return Reply::Wait;
        }
        Reply::Input(PackedInput::new(&self.0.input(game, state)))
    }

    fn pick(&mut self, start: &Simulation) -> Poll<Option<Value>> {
        Poll::Ready(
            start.typed::<G>().and_then(|(game, _)| self.0.pick(game)).as_ref().map(to_json),
        )
    }

    fn intent(&self, simulation: &Simulation) -> Option<Intent> {
        self.0.intent(simulation.typed::<G>()?.0)
    }
}
