//! Keeps the mallet from knocking into its own goal a puck that would have missed.

use bitstep_core::{Fixed, Game, Vec2};

use crate::hockey::{FRAME_RATE, Hockey, Input, State, home_sign};

/// It takes care while the puck is within this of the mallet: 40 cm.
const CLOSE: Fixed = Fixed::ratio(2, 5);
/// In frames: how long a move is taken to last, and how far it looks ahead.
const MOVE_FRAMES: u32 = 3;
const FORESIGHT: u32 = 20;
/// The speed of a step aside, in metres a second.
const SIDESTEP: Fixed = Fixed::int(3);

/// `wanted` or, if that would score an own goal, a velocity that would not. It never saves a shot.
pub(super) fn careful(game: &Hockey, state: &State, seat: u8, wanted: Vec2) -> Vec2 {
    let own = usize::from(seat);
    let is_close = (state.puck.position - state.mallets[own].position).is_within(CLOSE);
    if !is_close || !concedes(game, state, seat, wanted) {
        return wanted;
    }
    let untouched = State { mallets: [state.mallets[1 - own]; 2], ..state.clone() };
    if concedes(game, &untouched, seat, Vec2::ZERO) {
        return wanted;
    }
    let steps = [Vec2::ZERO, Vec2::Y, -Vec2::Y, Vec2::X, -Vec2::X];
    let mut sidesteps = steps.into_iter().map(|way| way * SIDESTEP * -home_sign(seat));
    sidesteps.find(|&step| !concedes(game, state, seat, step)).unwrap_or(wanted)
}

fn concedes(game: &Hockey, from: &State, seat: u8, velocity: Vec2) -> bool {
    let (own, mut state, mut events) = (usize::from(seat), from.clone(), Vec::new());
    (0..FORESIGHT).any(|frame| {
        let mut inputs = [Some(Input::default()); 2];
        if frame < MOVE_FRAMES && velocity != Vec2::ZERO {
            inputs[own] = Some(Input::toward(state.mallets[own].position + velocity / FRAME_RATE));
        }
        game.step(&mut state, &inputs, &mut events);
        state.score[1 - own] > from.score[1 - own]
    })
}
