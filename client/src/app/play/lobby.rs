//! The card of a room between matches: the link, who is in, and who is ready.

use bitstep_net::{Awaited, Lobby, Place, Status};
use bitstep_runtime::Phase;

use super::action::{Action, SideCard};
use super::buttons::chat_button;
use super::situation::{Situation, time_left};
use super::{people, result, rules, teams, trouble};
use crate::app::help::add_help;
use crate::look::look;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, ViewKind};

pub fn card(situation: &Situation) -> Card<Action> {
    let running = situation.running;
    let awaits_link = running.is_host() && situation.invite.invite().is_none();
    match situation.live_lobby() {
        Some(lobby) if running.driver.rules().is_some() && !awaits_link => room(situation, lobby),
        _ => on_the_way_in(situation),
    }
}

fn on_the_way_in(situation: &Situation) -> Card<Action> {
    let running = situation.running;
    let mut card = Card::new(if !running.is_online() {
        "Starting"
    } else if running.is_host() {
        "Opening a room"
    } else if running.driver.rules().is_none() {
        "Joining"
    } else if situation.awaited() == Some(Awaited::Server) {
        "Reconnecting"
    } else {
        "Waiting for the host"
    });
    match &running.invitation {
        Some(invitation) => situation.invite.add_to(&mut card, invitation, situation.now),
        None => card.text(what_is_awaited(situation), look().quiet),
    }
    card.buttons(trouble::new_link_button(situation));
    result::add_last_match(&mut card, situation);
    card.buttons([situation.way_out("Leave").key(KeyCode::Escape)]);
    card
}

fn what_is_awaited(situation: &Situation) -> String {
    let Some(Status::Waiting(awaited, left)) = situation.status() else {
        return "One moment.".to_owned();
    };
    let left = time_left(left);
    match awaited {
        Awaited::Host => format!(
            "The host has closed the page or lost their connection. The room waits {left} more for them."
        ),
        Awaited::Room => "The server is back. The host has yet to open the room again.".to_owned(),
        Awaited::Server | Awaited::Link => {
            "The connection to the room is down. Trying again.".to_owned()
        }
    }
}

fn room(situation: &Situation, lobby: &Lobby) -> Card<Action> {
    let running = situation.running;
    let kind = situation.kind(lobby);
    let free_seats: Vec<u8> =
        (0..).zip(&lobby.seats).filter(|(_, seat)| seat.is_none()).map(|(seat, _)| seat).collect();
    let needs_people = !free_seats.is_empty() || lobby.people.len() == 1;
    let invitation =
        running.invitation.as_ref().filter(|_| needs_people && !running.is_from_search);

    let mut card = Card::new(match (lobby.countdown, &lobby.plan) {
        (_, Some(plan))
            if running.driver.report().is_some_and(|it| it.setup == plan.hosting.setup) =>
        {
            "The others are still playing".to_owned()
        }
        (_, Some(_)) => "Starting".to_owned(),
        (Some(_), _) if running.is_from_search && lobby.people.len() == 1 => {
            "The AI plays you meanwhile".to_owned()
        }
        (Some(left), _) => format!("Starting in {}", left.as_secs_f32().ceil().max(1.0)),
        _ if invitation.is_some() => "Invite a friend".to_owned(),
        _ => kind.as_ref().map_or("The room", |kind| kind.title).to_owned(),
    });
    let has_played =
        situation.showing.is_some_and(|it| Some(it.kind.title) == kind.as_ref().map(|it| it.title));
    if let Some(invitation) = invitation {
        situation.invite.add_to(&mut card, invitation, situation.now);
    } else if let Some(kind) = kind.as_ref().filter(|_| !has_played) {
        let people = lobby.seats.iter().flatten().filter(|it| it.is_local).count();
        add_help(
            &mut card,
            kind,
            &lobby.hosting.setup.config,
            situation.hints,
            people.clamp(1, kind.most_people),
        );
    }
    card.text(rules::in_words(situation, lobby), look().text);
    people::add_seats(&mut card, lobby);
    teams::add_choices(&mut card, situation, lobby);
    people::add_others(&mut card, lobby);
    people::add_wins(&mut card, lobby);
    situation.chat.add_latest(&mut card);
    situation.add_new_link(&mut card);
    if situation.awaited().is_some() {
        card.text(what_is_awaited(situation), look().warning);
        card.buttons(trouble::new_link_button(situation));
    }
    if running.driver.report().is_none() {
        result::add_last_match(&mut card, situation);
    }

    let mut buttons = Vec::new();
    if situation.place() != Some(Place::Seated) {
        buttons.extend(people::seat_button(situation));
    } else if running.driver.phase() != Phase::Ready {
        // The pick is sent when the player presses Ready.
        card.buttons(
            kind.filter(|_| lobby.hosting.resumed.is_none())
                .and_then(|kind| pick_button(situation, lobby, &kind)),
        );
        let ready = Button::new("Ready", Action::SetReady(true)).key(KeyCode::R);
        // While a seat is free, copying the link is the main thing to do.
        buttons.push(if invitation.is_some() { ready } else { ready.main() });
    } else {
        buttons.push(Button::new("Not ready", Action::SetReady(false)).key(KeyCode::R));
    }
    if running.is_host() && !free_seats.is_empty() {
        buttons
            .push(Button::new("Play the AI meanwhile", Action::WarmUp(free_seats)).key(KeyCode::A));
    }
    card.buttons(buttons);
    card.buttons(super::buttons::another_button(situation));
    let more = Button::new("More", Action::OpenCard(SideCard::More)).key(KeyCode::M);
    card.buttons([chat_button(), more, situation.way_out("Leave").key(KeyCode::Escape)]);
    card
}

/// Shows the player's pick, and cycles to the next when pressed. `None` for a game with no picks.
fn pick_button(situation: &Situation, lobby: &Lobby, kind: &ViewKind) -> Option<Button<Action>> {
    let driver = &situation.running.driver;
    let picks = (kind.picks)(&driver.rules()?.start(&lobby.hosting.setup).ok()?);
    let chosen = driver.lineup().preferences().pick.as_ref();
    let place = picks.iter().position(|(_, pick)| Some(pick) == chosen);
    let (listed_title, _) = picks.get(place.unwrap_or(0))?;
    let title = if place.is_none() && chosen.is_some() { "Your own pick" } else { listed_title };
    let (_, next) = &picks[(place.unwrap_or(0) + 1) % picks.len()];
    Some(Button::next(title, Action::Pick(next.clone())))
}
