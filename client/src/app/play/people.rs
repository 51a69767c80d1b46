//! Who is in the room: in the seats, in the queue and watching, and what can be done about each.

use bitstep_core::Team;
use bitstep_net::{HostCommand, Lobby, Occupant, Person, Place};

use super::action::{Action, SideCard};
use super::buttons::back_to;
use super::situation::{Situation, time_left};
use super::teams;
use crate::look::look;
use crate::summary::LISTED_SEATS;
use crate::ui::{Button, Card};
use crate::view::{Color, KeyCode, theme};
use crate::wording::some_of;

/// The most names in one line.
pub const LISTED_NAMES: usize = 6;
/// How many people one page of the list has, in rows of three.
const PEOPLE_A_PAGE: usize = 15;

/// With many seats, only this machine's are listed, and the rest are summed up.
pub fn add_seats(card: &mut Card<Action>, lobby: &Lobby) {
    let is_crowd = lobby.seats.len() > LISTED_SEATS;
    if is_crowd {
        add_crowd(card, lobby);
    }
    let mut seats: Vec<_> = (0..=u8::MAX).zip(&lobby.seats).collect();
    seats.retain(|(_, it)| !is_crowd || it.as_ref().is_some_and(|it| it.is_local));
    seats.sort_by_key(|(seat, _)| Team::side_of(&lobby.teams, *seat));
    for (seat, occupant) in seats.into_iter().take(LISTED_SEATS) {
        let colour = theme::side(&lobby.teams, seat);
        let team =
            lobby.teams.iter().find(|team| team.has(seat)).map(|it| (it.name.clone(), colour));
        let cells = match occupant {
            Some(it) => [(marked(&it.name, it.is_local), colour), state(it, lobby)],
            None => ["A free seat", "waiting"].map(|it| (it.to_owned(), look().quiet)),
        };
        card.cells(team.into_iter().chain(cells));
    }
}

fn add_crowd(card: &mut Card<Action>, lobby: &Lobby) {
    let (open, people): (Vec<_>, Vec<_>) =
        lobby.seats.iter().flatten().partition(|it| it.is_stand_in);
    let mut summary = format!("{} of {} seats are taken.", people.len(), lobby.seats.len());
    if !open.is_empty() {
        summary += &format!(" The AI has {} more, which are open to anyone.", open.len());
    }
    card.text(summary, look().text);
    teams::add_members(card, lobby);
    let awaited = people.iter().filter(|it| !it.is_ready && lobby.plan.is_none());
    let names: Vec<_> = awaited.map(|it| marked(&it.name, it.is_local)).collect();
    if !names.is_empty() {
        card.text(format!("Not ready: {}", some_of(&names, LISTED_NAMES)), look().warning);
    }
}

pub fn add_others(card: &mut Card<Action>, lobby: &Lobby) {
    let mut add = |heading: &str, is_there: fn(Place) -> bool| {
        let there = lobby.people.iter().filter(|person| is_there(person.place));
        let names: Vec<_> = there.map(|person| marked(&person.name, person.is_local)).collect();
        if !names.is_empty() {
            card.text(format!("{heading}: {}", some_of(&names, LISTED_NAMES)), look().quiet);
        }
    };
    add("Next to play", |place| matches!(place, Place::Queued(_)));
    add("Watching", |place| place == Place::Watching);
}

/// Adds each member's wins in this room, the leader first.
pub fn add_wins(card: &mut Card<Action>, lobby: &Lobby) {
    let mut winners: Vec<&Person> = lobby.people.iter().filter(|person| person.wins > 0).collect();
    winners.sort_by_key(|person| std::cmp::Reverse(person.wins));
    let scores: Vec<_> = winners.iter().map(|it| format!("{} {}", it.name, it.wins)).collect();
    if !scores.is_empty() {
        card.text(format!("Wins so far: {}", some_of(&scores, LISTED_NAMES)), look().quiet);
    }
}

/// The button to sit down, queue or stand up. `None` if the player must first finish the match.
pub fn seat_button(situation: &Situation) -> Option<Button<Action>> {
    let lobby = situation.live_lobby()?;
    let is_host = situation.running.is_host();
    let is_playing = lobby.plan.is_some();
    let can_take = |seat: &Option<Occupant>| match seat {
        Some(occupant) => occupant.is_stand_in && !(is_playing && is_host),
        None => !is_playing,
    };
    let own_seat =
        (0..).zip(&lobby.seats).find(|(_, it)| it.as_ref().is_some_and(|it| it.is_local));
    let is_in_open_seat =
        own_seat.is_some_and(|(seat, _)| lobby.hosting.open_seats.contains_key(&seat));
    let button = match lobby.me()?.place {
        Place::Seated if is_playing && (is_host || !is_in_open_seat) => return None,
        Place::Seated => Button::new("Stand up", Action::StandUp),
        Place::Queued(_) => Button::new("Leave the queue", Action::StandUp),
        _ if lobby.seats.iter().any(can_take) => Button::new("Sit down", Action::SitDown).main(),
        _ => Button::new("Join the queue", Action::SitDown),
    };
    Some(button.key(KeyCode::S))
}

pub fn list(situation: &Situation, lobby: &Lobby, page: usize) -> Card<Action> {
    let mut card = Card::new("People");
    let mut others: Vec<&Person> = lobby.people.iter().filter(|person| !person.is_local).collect();
    if others.is_empty() {
        card.text("Nobody else is here yet.", look().quiet);
    }
    let button =
        |person: &&Person| Button::new(&person.name, Action::OpenCard(SideCard::Person(person.id)));
    let pages = others.len().div_ceil(PEOPLE_A_PAGE);
    if pages > 1 {
        others.sort_by_key(|person| person.name.to_lowercase());
    }
    let page = page.min(pages.saturating_sub(1));
    let shown = others.chunks(PEOPLE_A_PAGE).nth(page).unwrap_or_default();
    for row in shown.chunks(shown.len().div_ceil(6).max(1)) {
        card.buttons(row.iter().map(button));
    }
    if pages > 1 {
        let turn =
            |label, to: usize| Button::new(label, Action::OpenCard(SideCard::People(to % pages)));
        card.text(format!("Page {} of {pages}, by name", page + 1), look().quiet);
        card.buttons([turn("Previous", page + pages - 1), turn("Next", page + 1)]);
    }
    for (id, name) in situation.removed {
        card.buttons([Button::new(format!("Let {name} back in"), Action::Readmit(*id))]);
    }
    if situation.running.is_host() {
        let label = if lobby.is_locked { "Unlock the room" } else { "Lock the room" };
        card.buttons([Button::new(
            label,
            Action::command(HostCommand::SetLocked(!lobby.is_locked)),
        )]);
    }
    card.buttons([back_to(SideCard::More)]);
    card
}

pub fn one(situation: &Situation, person: &Person) -> Card<Action> {
    let mut card = Card::new(&person.name);
    let mute = if situation.chat.is_muted(person.id) { "Unmute" } else { "Mute" };
    card.buttons([Button::new(mute, Action::ToggleMute(person.id))]);
    if situation.running.is_host() {
        card.buttons(teams::moving_buttons(situation, person));
        let remove = Action::OpenCard(SideCard::ConfirmRemoving(person.id));
        card.buttons([Button::new("Remove from the room", remove).coloured(look().warning)]);
    }
    card.buttons([back_to(SideCard::People(0))]);
    card
}

pub fn confirm_removing(lobby: &Lobby, person: &Person) -> Card<Action> {
    let mut card = Card::new(format!("Remove {}?", person.name));
    if lobby.plan.is_some() && person.place == Place::Seated {
        card.text(
            "They leave the running match. Between two players, it ends with no winner.",
            look().warning,
        );
    }
    card.text("They lose their place. You can let them back in under People.", look().text);
    card.buttons([
        Button::escape("Keep them", Action::OpenCard(SideCard::Person(person.id))).main(),
        Button::new("Remove them", Action::Remove(person.id, person.name.clone())),
    ]);
    card
}

/// The message for a player whose place has changed, if the change needs one.
pub fn news_of_place(before: Place, now: Place, lobby: &Lobby) -> Option<String> {
    let turn = |ahead: u8| match ahead {
        0 => "You are next to play.".to_owned(),
        _ => format!("You are number {} in the queue.", u32::from(ahead) + 1),
    };
    Some(match (before, now) {
        (Place::Seated, Place::Queued(ahead)) if lobby.winner_stays => {
            format!("Winner stays. {}", turn(ahead))
        }
        (Place::Seated, Place::Queued(ahead)) => format!("Your seat is taken. {}", turn(ahead)),
        (Place::Seated, Place::Watching) => "You are watching now.".to_owned(),
        (Place::Watching, Place::Queued(ahead)) => turn(ahead),
        (Place::Queued(_), Place::Seated) => "It is your turn: you have a seat.".to_owned(),
        _ => return None,
    })
}

pub fn offer_lock() -> Card<Action> {
    let mut card = Card::new("Lock the room?");
    card.text(
        "They are out, but the link would still let them in as someone new. A locked room lets in \
         only those who have been here.",
        look().text,
    );
    let lock = Action::Command(vec![HostCommand::SetLocked(true)], Some(SideCard::People(0)));
    let leave_open = Button::escape("Leave it open", Action::OpenCard(SideCard::People(0)));
    card.buttons([Button::new("Lock it", lock).main(), leave_open]);
    card
}

pub fn marked(name: &str, is_local: bool) -> String {
    if is_local { format!("{name} (you)") } else { name.to_owned() }
}

fn state(occupant: &Occupant, lobby: &Lobby) -> (String, Color) {
    match occupant.kept_for {
        Some(left) => (format!("away, seat kept {}", time_left(left)), look().warning),
        None if occupant.is_stand_in => ("open to anyone".to_owned(), look().quiet),
        None if occupant.is_ready || lobby.plan.is_some() => ("ready".to_owned(), look().good),
        None => ("not ready".to_owned(), look().warning),
    }
}
