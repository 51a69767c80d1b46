//! Teams in the lobby: choosing one, and the host's ways to make them up.

use bitstep_arena::Seat;
use bitstep_net::{HostCommand, Lobby, Occupant, Person, Place};

use super::action::{Action, SideCard};
use super::buttons::back_to;
use super::people::{LISTED_NAMES, marked};
use super::situation::Situation;
use crate::look::look;
use crate::ui::{Button, Card};
use crate::view::theme;
use crate::wording::some_of;

/// For a crowd: each team's first few people.
pub fn add_members(card: &mut Card<Action>, lobby: &Lobby) {
    for (index, team) in (0..=u8::MAX).zip(&lobby.teams) {
        let occupants =
            team.seats.iter().filter_map(|seat| lobby.seats.get(usize::from(*seat))?.as_ref());
        let people = occupants.filter(|it| !it.is_stand_in);
        let names: Vec<_> = people.map(|it| marked(&it.name, it.is_local)).collect();
        let (taken, seats) = (names.len(), team.seats.len());
        let text = format!("{}, {taken} of {seats}: {}", team.name, some_of(&names, LISTED_NAMES));
        card.text(text.trim_end_matches([':', ' ']), theme::seat(index));
    }
}

/// The wishes that wait for room, and the buttons with which to change teams.
pub fn add_choices(card: &mut Card<Action>, situation: &Situation, lobby: &Lobby) {
    if lobby.plan.is_some() {
        return;
    }
    add_resumed_seats(card, situation, lobby);
    if lobby.teams.is_empty() {
        let is_queued = lobby.me().is_some_and(|me| matches!(me.place, Place::Queued(_)));
        return card.buttons(together_button(situation, lobby).filter(|_| is_queued));
    }
    let wish = |person: &Person| {
        let team = lobby.teams.get(usize::from(person.wished_team?))?;
        Some(format!("{} to {}", marked(&person.name, person.is_local), team.name))
    };
    let wishes: Vec<_> = lobby.people.iter().filter_map(wish).collect();
    if !wishes.is_empty() {
        card.text(format!("Waiting to swap: {}", some_of(&wishes, 3)), look().warning);
    }
    let mut buttons = Vec::new();
    if let Some(me) = lobby.me().filter(|me| me.place == Place::Seated) {
        let own = lobby.team_of(me.id).unwrap_or_default();
        let asked = me.wished_team.map_or(own, usize::from);
        let next = (asked + 1) % lobby.teams.len();
        let name = &lobby.teams[next].name;
        let label = if next == own { format!("Stay in {name}") } else { format!("Join {name}") };
        buttons.push(Button::new(label, Action::ChooseTeam(name.clone())));
    }
    buttons.extend(together_button(situation, lobby));
    if situation.running.is_host() && lobby.people.len() > 1 {
        buttons.push(Button::new("Shuffle", Action::command(HostCommand::Shuffle)));
    }
    card.buttons(buttons);
}

/// Before a resumed match: whose place each person takes. Names may not tell, so the host can swap.
fn add_resumed_seats(card: &mut Card<Action>, situation: &Situation, lobby: &Lobby) {
    let Some(resumed) = &lobby.hosting.resumed else { return };
    let place = |(occupant, old): (&Option<Occupant>, &String)| {
        let now = occupant.as_ref().filter(|it| !it.is_stand_in)?;
        Some(format!("{} as {old}", marked(&now.name, now.is_local)))
    };
    let places: Vec<_> = lobby.seats.iter().zip(&resumed.names).filter_map(place).collect();
    card.text(format!("Playing on: {}.", some_of(&places, LISTED_NAMES)), look().text);
    let free = lobby.seats.iter().zip(&resumed.names).filter(|(occupant, _)| occupant.is_none());
    let awaited: Vec<_> = free.map(|(_, name)| name.clone()).collect();
    if !awaited.is_empty() {
        card.text(format!("Still to come: {}.", some_of(&awaited, LISTED_NAMES)), look().quiet);
    }
    if let Some(me) = lobby.me().filter(|_| situation.running.is_host() && lobby.teams.is_empty()) {
        let others = lobby.people.iter().filter(|it| it.place == Place::Seated && !it.is_local);
        card.buttons(others.take(LISTED_NAMES).map(|other| {
            let swap = Action::command(HostCommand::Swap(me.id, other.id));
            Button::new(format!("Swap with {}", other.name), swap)
        }));
    }
}

/// Seats a second person at this screen, or takes them out again.
fn together_button(situation: &Situation, lobby: &Lobby) -> Option<Button<Action>> {
    let lineup = situation.running.driver.lineup();
    let people = lineup.seats().iter().filter(|seat| **seat == Seat::Human).count();
    let is_free = |seat: &&u8| {
        let occupant = lobby.seats.get(usize::from(**seat)).and_then(Option::as_ref);
        occupant.is_none_or(|it| it.is_stand_in || it.is_local)
    };
    let has_room = lobby.me()?.place == Place::Seated
        && lobby.teams.iter().any(|team| team.seats.iter().filter(is_free).count() >= 2);
    match people {
        1 if has_room && situation.kind(lobby)?.most_people > 1 => {
            Some(Button::new("Two of us here", Action::SitDownTogether(2)))
        }
        2.. => Some(Button::new("Only me here", Action::SitDownTogether(1))),
        _ => None,
    }
}

/// For the host: moves a person to another team that has room, or opens the list to swap them.
pub fn moving_buttons(situation: &Situation, person: &Person) -> Vec<Button<Action>> {
    let Some(lobby) = situation.live_lobby().filter(|lobby| lobby.plan.is_none()) else {
        return Vec::new();
    };
    let Some(own) = lobby.team_of(person.id) else { return Vec::new() };
    let is_free = |seat: &u8| {
        lobby
            .seats
            .get(usize::from(*seat))
            .is_some_and(|it| it.as_ref().is_none_or(|it| it.is_stand_in))
    };
    let others = (0..=u8::MAX).zip(&lobby.teams).filter(|(index, _)| usize::from(*index) != own);
    let moves = others.filter(|(_, team)| team.seats.iter().any(is_free)).map(|(index, team)| {
        Button::new(
            format!("Move to {}", team.name),
            Action::Regroup(HostCommand::MoveToTeam(person.id, index)),
        )
    });
    let swap = Button::new("Swap with…", Action::OpenCard(SideCard::Swap(person.id)));
    moves.chain(rivals_of(lobby, person).next().map(|_| swap)).collect()
}

pub fn swap_card(lobby: &Lobby, person: &Person) -> Card<Action> {
    let mut card = Card::new(format!("Swap {} with", person.name));
    let button = |other: &Person| {
        let swap = Action::Regroup(HostCommand::Swap(person.id, other.id));
        Button::new(marked(&other.name, other.is_local), swap)
    };
    let rivals: Vec<_> = rivals_of(lobby, person).map(button).collect();
    let in_a_row = rivals.len().div_ceil(6).min(4);
    let mut rivals = rivals.into_iter().peekable();
    while rivals.peek().is_some() {
        card.buttons(rivals.by_ref().take(in_a_row));
    }
    card.buttons([back_to(SideCard::Person(person.id))]);
    card
}

fn rivals_of<'a>(lobby: &'a Lobby, person: &Person) -> impl Iterator<Item = &'a Person> {
    let own = lobby.team_of(person.id);
    lobby
        .people
        .iter()
        .filter(move |other| lobby.team_of(other.id).is_some_and(|team| Some(team) != own))
}
