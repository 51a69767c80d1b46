//! The screens that open over a room, which keeps running behind them.

use bitstep_net::{HostCommand, Lobby, Place};

use super::action::{Action, SideCard};
use super::buttons::{back_to, copy_button};
use super::situation::Situation;
use super::{people, result, rules, teams};
use crate::app::order::Order;
use crate::app::replays::Replays;
use crate::app::settings::SettingsScreen;
use crate::look::look;
use crate::platform;
use crate::ui::{Button, Card, Field, Prompt};

pub enum SideScreen {
    Card(SideCard),
    /// Holds the line being typed.
    Chat(Field),
    Name(Prompt),
    NewLink(Prompt),
    Settings(SettingsScreen),
    Replay(Box<Replays>),
}

impl SideCard {
    /// `None` if the lobby or member that the card is about has gone.
    pub fn card(&self, situation: &Situation) -> Option<Card<Action>> {
        let lobby = situation.live_lobby();
        let person = |id: &u64| lobby?.people.iter().find(|person| person.id == *id);
        Some(match self {
            Self::ConfirmLeaving(order) => confirm_leaving(situation, order),
            Self::More => more(situation, lobby?),
            Self::Details => result::details(situation.running.driver.report()?),
            Self::Invite => invite(situation),
            Self::Rules => rules::card(situation, lobby?),
            Self::People(page) => people::list(situation, lobby?, *page),
            Self::Person(id) => people::one(situation, person(id)?),
            Self::Swap(id) => teams::swap_card(lobby?, person(id)?),
            Self::ConfirmRemoving(id) => people::confirm_removing(lobby?, person(id)?),
            Self::OfferLock if lobby?.is_locked => people::list(situation, lobby?, 0),
            Self::OfferLock => people::offer_lock(),
        })
    }
}

fn more(situation: &Situation, lobby: &Lobby) -> Card<Action> {
    let open = |label, card| Button::new(label, Action::OpenCard(card));
    let mut card = Card::new("The room");
    if situation.running.is_host() {
        card.buttons([open("Game and rules", SideCard::Rules)]);
    }
    if situation.running.is_host() && !lobby.hosting.runs_server {
        let is_public = lobby.hosting.is_public;
        let label =
            if is_public { "Listed for strangers: on" } else { "Listed for strangers: off" };
        card.buttons([Button::new(label, Action::command(HostCommand::SetPublic(!is_public)))]);
    }
    if situation.running.driver.is_hiding_address() {
        card.buttons([Button::new("Allow a direct link", Action::AllowDirectLinks)]);
        card.text("It is often faster, but shows your IP address to strangers.", look().quiet);
    }
    card.buttons([open("People", SideCard::People(0)), open("The link", SideCard::Invite)]);
    card.buttons([
        Button::new("Your name", Action::Rename),
        Button::new("Settings", Action::OpenSettings),
    ]);
    if situation.place() == Some(Place::Seated) {
        card.buttons(people::seat_button(situation));
    }
    if lobby.plan.is_none() {
        result::add_last_match(&mut card, situation);
    }
    card.buttons([Button::escape("Back", Action::Back)]);
    card
}

fn invite(situation: &Situation) -> Card<Action> {
    let running = situation.running;
    let mut card = Card::new("The link");
    if let Some(invitation) = &running.invitation {
        situation.invite.add_to(&mut card, invitation, situation.now);
    } else if let Some(invite) = running.driver.invite() {
        let shown = if platform::is_framed() { invite.code() } else { platform::link_to(invite) };
        card.text(shown, look().text);
        card.buttons([copy_button().main()]);
    }
    card.buttons([back_to(SideCard::More)]);
    card
}

fn confirm_leaving(situation: &Situation, order: &Order) -> Card<Action> {
    let running = situation.running;
    let mut card =
        Card::new(if running.is_online() { "Leave the room?" } else { "Leave the match?" });
    if !running.is_online() {
        card.text("It ends here. Its replay is kept.", look().text);
    } else if running.is_host() {
        card.text(
            "You are its host. It closes for everyone, and its link stops working.",
            look().warning,
        );
    } else if situation.running.driver.lobby().is_some_and(|lobby| lobby.is_locked) {
        card.text(
            "You give up your place. The room is locked, so the link will not let you in again.",
            look().warning,
        );
    } else {
        card.text("You give up your place. The link lets you in again as a newcomer.", look().text);
    }
    // A player who can stand up in mid-match is in an open seat, which the AI takes back.
    if let Some(session) = running.session().filter(|_| people::seat_button(situation).is_none()) {
        let cost = match session.is_held_up() {
            true => "The match is held up, so leaving it now is no forfeit.",
            false => "You forfeit this match.",
        };
        card.text(cost, look().warning);
    }
    card.buttons([
        Button::escape("Stay", Action::Back).main(),
        Button::new("Leave", Action::Go(order.clone())),
    ]);
    card
}
