//! What the two lines over the streets say during a chase.

use bitstep_core::Game;
use bitstep_games::pursuit::{POLICE, Pursuit, Solving};
use bitstep_view::{Scene, theme};

use super::bars::Line;

/// How much help the player has asked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum HintLevel {
    #[default]
    Off,
    Zones,
    BestMove,
}

impl HintLevel {
    pub fn next(self) -> Self {
        match self {
            Self::Off => Self::Zones,
            Self::Zones => Self::BestMove,
            Self::BestMove => Self::Off,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Off => "Hints: off",
            Self::Zones => "Hints: zones",
            Self::BestMove => "Hints: best move",
        }
    }
}

pub fn headline(scene: &Scene<Pursuit>, is_persons_turn: bool) -> Line {
    let state = scene.current;
    if scene.game.standing(state).finished {
        let outcome = if state.is_caught() { "Caught at" } else { "Still free after" };
        return Line { text: format!("{outcome} move {}", state.moves), colour: theme::TEXT };
    }
    // A move is counted once the police have made it.
    let number = if state.to_move == POLICE { state.moves + 1 } else { state.moves };
    let side = if state.to_move == POLICE { "the police" } else { "the evader" };
    let prompt =
        if is_persons_turn { format!("your turn, as {side}") } else { format!("{side} to move") };
    let limit = scene.game.config().move_limit;
    Line { text: format!("Move {number} of {limit}: {prompt}"), colour: theme::seat(state.to_move) }
}

/// Short of the best move's hint, it gives away only that a start is hopeless.
pub fn outlook(scene: &Scene<Pursuit>, solved: &Solving, level: HintLevel) -> Line {
    let (game, state) = (scene.game, scene.current);
    let value = match solved {
        Solving::Done(solution) => solution.moves_to_catch(state),
        Solving::InProgress(percent) => return quiet(format!("Solving the game: {percent}%")),
    };
    match (value, level) {
        _ if game.standing(state).finished => quiet(""),
        (None, _) if level == HintLevel::BestMove || state.moves == 0 => {
            Line { text: game.no_capture(), colour: theme::WARNING }
        }
        (Some(moves), HintLevel::BestMove) => quiet(format!(
            "With best play, the capture comes at move {}",
            state.moves + u32::from(moves)
        )),
        _ if state.cars.iter().any(|car| game.is_parked(*car, state)) => {
            quiet("A car stays parked until the evader steps into its zone")
        }
        (_, HintLevel::Zones) => {
            quiet("A3 means that car A alone catches an evader there in 3 moves")
        }
        _ => quiet("To catch the evader, get it into the square round a car"),
    }
}

pub fn quiet(text: impl Into<String>) -> Line {
    Line { text: text.into(), colour: theme::QUIET }
}
