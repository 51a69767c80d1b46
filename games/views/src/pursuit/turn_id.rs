//! Identifies a turn of a match.

use bitstep_games::pursuit::State;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct TurnId {
    moves: u32,
    to_move: u8,
}

impl TurnId {
    pub fn of(state: &State) -> Self {
        Self { moves: state.moves, to_move: state.to_move }
    }
}
