//! The cards for a room that cannot be entered or reached: what happened, and what to do.

use bitstep_core::text::sentence;
use bitstep_net::{Awaited, Exit, OnlineError, Status};
use bitstep_runtime::Error;

use super::action::Action;
use super::buttons::try_again_button;
use super::result;
use super::situation::Situation;
use crate::look::look;
use crate::output::shortened;
use crate::ui::{Button, Card};
use crate::view::KeyCode;

pub fn card(situation: &Situation) -> Card<Action> {
    let way_out = situation.way_out("Menu").key(KeyCode::Escape);
    let has_been_in = situation.running.driver.rules().is_some();
    let error = situation.running.driver.error();
    let is_server_full = matches!(error, Some(Error::Online(OnlineError::ServerFull(_))));
    let (title, advice) = match situation.status() {
        Some(Status::Stranded(Awaited::Link)) => return dead_link(STILL_TRYING_LINK, way_out),
        Some(Status::Stranded(Awaited::Server)) if is_server_full => {
            ("The server is full", "The tries go on, and you come in once it has a place.")
        }
        Some(Status::Stranded(Awaited::Server)) => (
            "No connection",
            "Check your network. The tries go on, and you are back in once one works.",
        ),
        Some(Status::Stranded(Awaited::Room)) if !has_been_in => {
            ("No such room", "Ask your friend for a new link.")
        }
        Some(Status::Stranded(Awaited::Room | Awaited::Host)) => {
            ("The host is away", "If they come back while this is open, you are back in too.")
        }
        Some(Status::Out(Exit::HostLeft)) => {
            ("The room has closed", "Ask for a new link, or open a room of your own from the menu.")
        }
        Some(Status::Out(Exit::Locked)) => {
            ("The room is locked", "If they do while this is open, you come in.")
        }
        Some(Status::Out(Exit::Removed)) => (
            "Not in the room",
            "Only the host can let you back in. Ask them, or open a room of your own from the menu.",
        ),
        Some(Status::Out(Exit::Replaced)) => {
            ("Open in another window", "You can bring it back here.")
        }
        Some(Status::Out(Exit::Full)) => ("The room is full", "You can watch, or try again later."),
        Some(Status::Out(Exit::Refused)) => ("Not in the room", ""),
        Some(Status::Entering | Status::InRoom | Status::Waiting(..)) | None => ("No match", ""),
    };
    let mut card = Card::new(title);
    card.text(
        sentence(&shortened(&situation.running.problem().unwrap_or_default())),
        look().warning,
    );
    card.text(advice, look().text);
    if situation.status() == Some(Status::Out(Exit::Full)) {
        card.buttons([Button::new("Watch", Action::WatchInstead)]);
    }
    card.buttons(new_link_button(situation));
    result::add_last_match(&mut card, situation);
    card.buttons(try_again_button(situation).into_iter().chain([way_out]));
    card
}

/// Whether this machine was removed from the room, so that its local result would mislead.
pub fn is_put_out(situation: &Situation) -> bool {
    matches!(
        situation.status(),
        Some(Status::Out(Exit::Replaced | Exit::Removed | Exit::Locked | Exit::Refused))
    )
}

/// The button to enter a new link, for a guest who cannot reach the server. The server may be behind a
/// tunnel, which can die with no error page.
pub fn new_link_button(situation: &Situation) -> Option<Button<Action>> {
    (!situation.running.is_host() && situation.awaited() == Some(Awaited::Server))
        .then(enter_link_button)
}

pub const STILL_TRYING_LINK: &str = "The old one is still being tried.";

pub fn dead_link(wait: &str, way_out: Button<Action>) -> Card<Action> {
    let mut card = Card::new("The link has stopped working");
    card.text(
        "The host has left, is offline, or has been given a new link. Ask them for the new link.",
        look().text,
    );
    card.text(wait, look().quiet);
    card.buttons([enter_link_button().main(), way_out]);
    card
}

fn enter_link_button() -> Button<Action> {
    Button::new("Enter the new link", Action::AskForNewLink)
}
