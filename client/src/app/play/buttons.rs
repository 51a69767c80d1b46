//! Buttons that appear on several cards.

use bitstep_net::{Exit, Status};

use super::action::{Action, SideCard};
use super::situation::Situation;
use crate::app::order::Order;
use crate::platform;
use crate::ui::Button;
use crate::view::KeyCode;

pub fn back_to(card: SideCard) -> Button<Action> {
    Button::escape("Back", Action::OpenCard(card))
}

pub fn chat_button() -> Button<Action> {
    Button::new("Chat", Action::OpenChat).key(KeyCode::T)
}

pub fn copy_button() -> Button<Action> {
    let button = match platform::is_framed() {
        true => Button::new("Copy the code", Action::CopyCode),
        false => Button::new("Copy the link", Action::CopyInvite),
    };
    button.key(KeyCode::C)
}

/// `None` if retrying cannot help.
pub fn try_again_button(situation: &Situation) -> Option<Button<Action>> {
    let button = match situation.status()? {
        Status::Out(Exit::Replaced) if platform::IS_BROWSER => {
            Button::new("Play here", Action::BringHere)
        }
        Status::Stranded(_) | Status::Out(Exit::Full | Exit::Refused) => {
            Button::new("Try again", Action::TryAgain)
        }
        _ => return None,
    };
    Some(button.main())
}

/// For a player who has come by **Find an opponent**: a new search, which passes this room over.
pub fn search_again(situation: &Situation) -> Option<Order> {
    let invite = situation.running.driver.invite().filter(|_| situation.running.is_from_search)?;
    Some(Order::Find(vec![invite.clone()]))
}

pub fn another_button(situation: &Situation) -> Option<Button<Action>> {
    search_again(situation).map(|search| Button::new("Find another opponent", Action::Go(search)))
}
