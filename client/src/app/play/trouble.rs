//! The cards of a room that cannot be entered, or has been lost: what happened, and what to do.

use bitstep_core::text::sentence;
use bitstep_net::OnlineError;
use bitstep_runtime::Error;

use super::action::Action;
use super::result;
use super::situation::Situation;
use crate::app::order::{Joining, Order};
use crate::output::shortened;
use crate::platform;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, theme};

pub fn card(situation: &Situation) -> Card<Action> {
    let problem = sentence(&shortened(&situation.running.problem().unwrap_or_default()));
    let (title, advice) = match online_error(situation) {
        Some(OnlineError::NoRoom) => ("No such room", "Ask your friend for a new link."),
        Some(OnlineError::HostLeft) => {
            ("The room has closed", "Ask for a new link, or open a room of your own from the menu.")
        }
        Some(OnlineError::HostAway) => ("The host is away", "Try again once they are back."),
        Some(OnlineError::RoomLost | OnlineError::Unreachable { .. }) => {
            ("No connection", "Check your network, and try again.")
        }
        Some(OnlineError::Replaced) => ("Open in another window", "You can bring it back here."),
        Some(OnlineError::Full) => ("The room is full", "You can watch, or try again later."),
        Some(OnlineError::Refused(_)) => ("Not in the room", ""),
        _ => ("No match", ""),
    };
    let mut card = Card::new(title);
    card.text(problem, theme::WARNING);
    card.text(advice, theme::TEXT);
    if let (Some(OnlineError::Full), Some(joining)) = (online_error(situation), joining(situation))
    {
        let watch = Order::Rejoin(
            Joining { is_watching: true, ..joining },
            situation.running.links.clone(),
        );
        card.buttons([Button::new("Watch", Action::Go(watch))]);
    }
    result::add_last_match(&mut card, situation);
    let way_out = situation.way_out("Menu").key(KeyCode::Escape);
    card.buttons(try_again_button(situation).into_iter().chain([way_out]));
    card
}

/// Whether this machine has been taken out of the room, so that its own result would mislead.
pub fn is_put_out(situation: &Situation) -> bool {
    matches!(online_error(situation), Some(OnlineError::Replaced | OnlineError::Refused(_)))
}

/// `None` where another try cannot help.
pub fn try_again_button(situation: &Situation) -> Option<Button<Action>> {
    let running = situation.running;
    let button = match online_error(situation)? {
        OnlineError::Replaced if platform::IS_BROWSER => {
            Button::new("Play here", Action::BringHere)
        }
        OnlineError::HostLeft | OnlineError::Rules(_) => return None,
        _ if !running.can_rejoin() => return None,
        _ => {
            let order = Order::Rejoin(joining(situation)?, running.links.clone());
            Button::new("Try again", Action::Go(order))
        }
    };
    Some(button.main())
}

pub fn dead_link(wait: &str, way_out: Button<Action>) -> Card<Action> {
    let mut card = Card::new("The link has stopped working");
    card.text(
        "The host has left, is offline, or has been given a new link. Ask them for the new link.",
        theme::TEXT,
    );
    card.text(wait, theme::QUIET);
    card.buttons([Button::new("Enter the new link", Action::AskForNewLink).main(), way_out]);
    card
}

fn online_error<'a>(situation: &Situation<'a>) -> Option<&'a OnlineError> {
    match situation.running.driver.error()? {
        Error::Online(error) => Some(error),
        _ => None,
    }
}

fn joining(situation: &Situation) -> Option<Joining> {
    let running = situation.running;
    let invite = running.driver.invite()?.clone();
    Some(Joining { invite, seats: Vec::new(), is_watching: running.came_to_watch })
}
