//! Why an online match stopped, in a replay's terms.

use bitstep_net::{Departure, Game, Outcome, Session};
use bitstep_replays::{Ending, Reason};

use super::source::Happening;

pub fn of(game: &Game) -> Happening {
    let told = |gone: &Departure| match game.plan().name_of(gone.peer) {
        name if gone.quit => format!("{name} left the match."),
        name => format!("The connection to {name} was lost."),
    };
    let departures = game.session().map(Session::departures).unwrap_or_default();
    let departures = departures.iter().map(told).collect::<Vec<_>>().join(" ");
    let mut peers_state = None;
    let (reason, detail) = match game.outcome() {
        Some(Outcome::Completed) if game.settled().standing().finished => {
            (Reason::Finished, departures)
        }
        Some(Outcome::Completed) => (Reason::FrameLimit, departures),
        Some(Outcome::Quit) => (Reason::Quit, String::new()),
        Some(Outcome::Desync { peer, frame, theirs }) => {
            peers_state.clone_from(theirs);
            let name = game.plan().name_of(*peer);
            let advice = "`replay info` or `diff` names the field.";
            (Reason::Desync, format!("{name} computed another state at frame {frame}. {advice}"))
        }
        Some(Outcome::BadInput(error)) => (Reason::BrokenOff, format!("A player gave {error}.")),
        _ if game.session().is_none() => {
            (Reason::BrokenOff, "The players have stopped, or cannot be reached.".to_owned())
        }
        _ if departures.is_empty() => (Reason::BrokenOff, "The connection was lost.".to_owned()),
        _ => (Reason::BrokenOff, departures),
    };
    let mut ending = Ending::new(reason);
    ending.detail = detail;
    Happening::Ended(ending, peers_state)
}
