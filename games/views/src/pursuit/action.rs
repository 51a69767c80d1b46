//! What the view's buttons do.

use bitstep_games::pursuit::Heading;

#[derive(Clone, Copy)]
pub enum Action {
    Move(Heading),
    StartMoveAgain,
    NextHints,
    SwitchAutopilot,
    ShowAll,
    SwitchWaiting,
    RemoveCar,
    /// The mistake's index in the review. `None` is the last position.
    ShowMistake(Option<usize>),
}
