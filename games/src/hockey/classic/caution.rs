//! Keeps the mallet from knocking into its own goal a puck that would have missed.

use bitstep_core::{Fixed, Game, Vec2};

use crate::hockey::halves::home_sign;
use crate::hockey::{FRAME_RATE, Hockey, Input, State};

/// The check runs only while the puck is this close to the mallet: 40 cm.
const CLOSE: Fixed = Fixed::ratio(2, 5);
/// How long a move is taken to last.
const MOVE_FRAMES: u32 = 3;
/// How far ahead the rules are simulated.
const LOOKAHEAD_FRAMES: u32 = 20;
/// The speed of a step aside, in metres a second.
const SIDESTEP: Fixed = Fixed::int(3);

/// Returns `wanted` or, if that would score an own goal, a velocity that would not. It never saves
/// a shot that was going in anyway.
pub(super) fn avoid_own_goal(game: &Hockey, state: &State, seat: u8, wanted: Vec2) -> Vec2 {
    let own = usize::from(seat);
    let is_close = (state.puck.position - state.mallets[own].position).is_within(CLOSE);
    if !is_close || !concedes(game, state, seat, wanted) {
        return wanted;
    }
    // With our mallet out of the way, on top of the other, would the puck go in anyway?
    let untouched = State { mallets: [state.mallets[1 - own]; 2], ..state.clone() };
    if concedes(game, &untouched, seat, Vec2::ZERO) {
        return wanted;
    }
    for direction in [Vec2::ZERO, Vec2::Y, -Vec2::Y, Vec2::X, -Vec2::X] {
        let sidestep = direction * SIDESTEP * -home_sign(seat);
        if !concedes(game, state, seat, sidestep) {
            return sidestep;
        }
    }
    wanted
}

/// Whether a short move at `velocity` is soon followed by a goal against `seat`.
fn concedes(game: &Hockey, from: &State, seat: u8, velocity: Vec2) -> bool {
    let own = usize::from(seat);
    let opponent = 1 - own;
    let mut state = from.clone();
    let mut events = Vec::new();
    for frame in 0..LOOKAHEAD_FRAMES {
        let mut inputs = [Some(Input::default()); 2];
        if frame < MOVE_FRAMES && velocity != Vec2::ZERO {
            inputs[own] = Some(Input::toward(state.mallets[own].position + velocity / FRAME_RATE));
        }
        game.step(&mut state, &inputs, &mut events);
        if state.score[opponent] > from.score[opponent] {
            return true;
        }
    }
    false
}
