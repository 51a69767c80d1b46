//! The local players' name and inputs.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bitstep_runtime::bitstep_core::{Game, Pace, PackedInput, Reply, Simulation};

use crate::taps::Taps;

/// The player's name. A change in a room takes effect from the next match on.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayerName(pub String);

/// The inputs of the seats in [`MatchState::people`](crate::MatchState::people).
#[derive(Resource)]
pub struct LocalInputs<G: Game>(BTreeMap<u8, Taps<G>>);

impl<G: Game> Default for LocalInputs<G> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<G: Game> LocalInputs<G> {
    /// Sets a seat's input. In real time, the input repeats every frame until it is set again, and
    /// starts as neutral. A press that is released before the next frame still reaches that frame.
    /// In a game of turns, the input is one move, which the match waits for.
    pub fn set(&mut self, seat: u8, input: G::Input) {
        self.0.entry(seat).or_default().set(input);
    }

    pub(crate) fn reply(&mut self, seat: u8, state: &Simulation) -> Reply {
        if state.pace() == Pace::Turns {
            let given = self.0.remove(&seat);
            return given
                .map_or(Reply::Wait, |given| Reply::Input(PackedInput::new(given.latest())));
        }
        Reply::Input(match self.0.get_mut(&seat) {
            Some(given) => PackedInput::new(&given.take()),
            None => state.neutral_input(seat),
        })
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
