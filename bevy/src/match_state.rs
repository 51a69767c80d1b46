//! The states of a match, for drawing.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bitstep_runtime::Picture;
use bitstep_runtime::bitstep_core::{Game, Simulation, Standing};

/// The running match, the last match, or the open replay. If there is none, the resource is absent.
#[derive(Resource)]
pub struct MatchState<G: Game> {
    /// The interpolation factor, from [`previous`](Self::previous) (0) to [`current`](Self::current) (1).
    pub blend: f32,
    /// The players' names, by seat.
    pub names: Vec<String>,
    /// The seats that people on this machine play.
    pub people: Vec<u8>,
    /// A counter that changes with each new match, and each seek in a replay.
    pub(crate) run: u32,
    /// For each rollback since the last drawn frame: the state that was drawn, and its correction.
    pub(crate) corrections: Vec<[G::State; 2]>,
    previous: Simulation,
    current: Simulation,
    settled: Simulation,
    game: PhantomData<G>,
}

impl<G: Game> MatchState<G> {
    /// Leaves `names` and `people` empty. Returns `None` if the picture is of another game.
    pub(crate) fn new(picture: Picture, blend: f32, run: u32) -> Option<Self> {
        picture.current.typed::<G>()?;
        Some(Self {
            blend,
            names: Vec::new(),
            people: Vec::new(),
            run,
            corrections: Vec::new(),
            previous: picture.previous.clone(),
            current: picture.current.clone(),
            settled: picture.settled.clone(),
            game: PhantomData,
        })
    }

    /// The rules and their config.
    pub fn game(&self) -> &G {
        typed(&self.current).0
    }

    /// The newest state. Online, it depends on guessed inputs, so a rollback may correct it.
    pub fn current(&self) -> &G::State {
        typed::<G>(&self.current).1
    }

    /// The state to interpolate from: the previous frame's, or else the last one drawn.
    pub fn previous(&self) -> &G::State {
        typed::<G>(&self.previous).1
    }

    /// The newest final state, which no rollback can change.
    pub fn settled(&self) -> &G::State {
        typed::<G>(&self.settled).1
    }

    /// The scores of the [`settled`](Self::settled) state.
    pub fn standing(&self) -> Standing {
        self.settled.standing()
    }

    /// The number of the [`current`](Self::current) frame.
    pub fn frame(&self) -> u32 {
        self.current.frame()
    }
}

fn typed<G: Game>(frame: &Simulation) -> (&G, &G::State) {
    frame.typed().expect("`MatchState::new` has checked the game")
}
