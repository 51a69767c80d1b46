//! What the view's buttons do.

use bitstep_games::pursuit::Heading;

#[derive(Clone, Copy)]
pub enum Action {
    Move(Heading),
    /// Takes back the last order to a car.
    Undo,
    /// Makes the police's move without waiting for an undo.
    Go,
    NextHints,
    SwitchAutopilot,
    ShowAll,
    SwitchWaiting,
    RemoveCar,
    /// The mistake's index in the review. `None` is the last position.
    ShowMistake(Option<usize>),
}
