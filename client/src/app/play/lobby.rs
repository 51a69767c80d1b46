//! The card of a room between matches: the link, who is in, and who is ready.

use bitstep_net::{Lobby, Occupant};
use bitstep_runtime::Phase;

use super::action::Action;
use super::situation::Situation;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, ViewKind, theme};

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
    } else {
        "Waiting for the host"
    });
    match &running.invitation {
        Some(invitation) => situation.invite.add_to(&mut card, invitation, situation.now),
        None => card.text(running.news.as_deref().unwrap_or("One moment."), theme::QUIET),
    }
    card.buttons([situation.way_out("Leave", KeyCode::Escape)]);
    card
}

fn room(situation: &Situation, lobby: &Lobby) -> Card<Action> {
    let driver = &situation.running.driver;
    let setup = &lobby.hosting.setup;
    let kind = situation.program.view(&setup.game, setup.rules).ok();
    let has_free_seat = lobby.seats.iter().any(Option::is_none);
    let invitation = situation.running.invitation.as_ref().filter(|_| has_free_seat);

    let mut card = Card::new(match (lobby.countdown, &lobby.plan) {
        (_, Some(_)) => "Starting".to_owned(),
        (Some(left), _) => format!("Starting in {}", left.as_secs_f32().ceil().max(1.0)),
        _ if invitation.is_some() => "Invite a friend".to_owned(),
        _ => kind.as_ref().map_or("The room", |kind| kind.title).to_owned(),
    });
    if let Some(invitation) = invitation {
        situation.invite.add_to(&mut card, invitation, situation.now);
    } else if let Some(kind) = &kind {
        card.text(kind.help, theme::QUIET);
    }
    add_seats(&mut card, lobby);
    situation.add_new_link(&mut card);
    if situation.online().is_some_and(|online| !online.is_in_room()) {
        card.text("The connection to the room is down. Trying again.", theme::WARNING);
    }

    let mut buttons = Vec::new();
    if driver.lineup().has_people() {
        let ready = if driver.phase() == Phase::Ready {
            Button::new("Not ready", Action::SetReady(false))
        } else {
            // The pick is made as the player gets ready.
            card.buttons(kind.and_then(|kind| pick_button(situation, lobby, &kind)));
            let ready = Button::new("Ready", Action::SetReady(true));
            // While a seat is free, copying the link is the main thing to do.
            if invitation.is_some() { ready } else { ready.main() }
        };
        buttons.extend([ready.key(KeyCode::R), Button::new("Your name", Action::Rename)]);
    }
    buttons.push(situation.way_out("Leave", KeyCode::Escape));
    card.buttons(buttons);
    card
}

/// It shows the player's pick, and goes on to the next. `None` for a game with no picks.
fn pick_button(situation: &Situation, lobby: &Lobby, kind: &ViewKind) -> Option<Button<Action>> {
    let driver = &situation.running.driver;
    let picks = (kind.picks)(&driver.rules()?.start(&lobby.hosting.setup).ok()?);
    let chosen = driver.lineup().preferences().pick.as_ref();
    let place = picks.iter().position(|(_, pick)| Some(pick) == chosen);
    let (listed_title, _) = picks.get(place.unwrap_or(0))?;
    let title = if place.is_none() && chosen.is_some() { "Your own pick" } else { listed_title };
    let (_, next) = &picks[(place.unwrap_or(0) + 1) % picks.len()];
    Some(Button::new(format!("{title}  »"), Action::Pick(next.clone())))
}

fn add_seats(card: &mut Card<Action>, lobby: &Lobby) {
    for (seat, occupant) in (0..).zip(&lobby.seats) {
        let Some(Occupant { name, is_ready, is_local, .. }) = occupant else {
            card.cells(["A free seat", "waiting"].map(|text| (text.to_owned(), theme::QUIET)));
            continue;
        };
        let name = if *is_local { format!("{name} (you)") } else { name.clone() };
        let (state, colour) = match *is_ready || lobby.plan.is_some() {
            true => ("ready", theme::GOOD),
            false => ("not ready", theme::WARNING),
        };
        card.cells([(name, theme::seat(seat)), (state.to_owned(), colour)]);
    }
    if lobby.spectators > 0 {
        card.text(format!("{} watching", lobby.spectators), theme::QUIET);
    }
}
