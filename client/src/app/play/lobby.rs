//! The card of a room between matches: the link, who is in, and who is ready.

use std::time::Duration;

use bitstep_net::{Lobby, Sitter};
use serde_json::Value;

use super::{Action, MatchPage};
use crate::app::Shared;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, theme};

impl MatchPage {
    pub(super) fn live_lobby(&self) -> Option<&Lobby> {
        let online = &self.driver.source.online()?.online;
        online.lobby().filter(|_| !online.is_host_away() && self.driver.failure.is_none())
    }

    fn picks(&self, shared: &Shared) -> Option<Vec<(String, Value)>> {
        let setup = &self.live_lobby()?.hosting.setup;
        let kind = shared.program.view(&setup.game, setup.rules).ok()?;
        Some((kind.picks)(&self.driver.rules.as_ref()?.start(setup).ok()?))
    }

    pub(super) fn lobby(&self, shared: &Shared, now: Duration) -> Card<Action> {
        let (driver, leave) = (&self.driver, self.way_out("Leave").key(KeyCode::Escape));
        let source = driver.source.online();
        let is_host = source.is_some_and(|source| source.is_host());
        let lobby = self.live_lobby();
        let has_had_link = !is_host || self.invite.invite().is_some();
        let Some(lobby) = lobby.filter(|_| driver.rules.is_some() && has_had_link) else {
            let mut card = Card::new(match (is_host, &driver.rules) {
                _ if self.is_local() => "Starting",
                (true, _) => "Opening a room",
                (false, None) => "Joining",
                (false, Some(_)) => "Waiting for the host",
            });
            match &driver.invitation {
                Some(invitation) => self.invite.add_to(&mut card, invitation, now),
                None => card.text(driver.news.as_deref().unwrap_or("One moment."), theme::QUIET),
            }
            card.buttons([leave]);
            return card;
        };
        let setup = &lobby.hosting.setup;
        let kind = shared.program.view(&setup.game, setup.rules).ok();
        let invite = driver.invitation.as_ref().filter(|_| lobby.seats.iter().any(Option::is_none));
        let mut card = Card::new(match (lobby.countdown, &lobby.plan) {
            (_, Some(_)) => "Starting".to_owned(),
            (Some(left), _) => format!("Starting in {}", left.as_secs_f32().ceil().max(1.0)),
            _ if invite.is_some() => "Invite a friend".to_owned(),
            _ => kind.as_ref().map_or("The room", |kind| kind.title).to_owned(),
        });
        if let Some(invitation) = invite {
            self.invite.add_to(&mut card, invitation, now);
        } else {
            kind.iter().for_each(|kind| card.text(kind.help, theme::QUIET));
        }
        add_seats(&mut card, lobby);
        self.add_new_link(&mut card);
        if source.is_some_and(|source| !source.online.is_in_room()) {
            card.text("The connection to the room is down. Trying again.", theme::WARNING);
        }

        // The pick is made as the player gets ready.
        let picks = self.picks(shared).filter(|_| driver.lineup.has_people() && !driver.is_waiting);
        card.buttons(picks.and_then(|picks| {
            let now =
                picks.iter().position(|(_, it)| Some(it) == driver.lineup.company.pick.as_ref());
            let title = now.map_or(
                if driver.lineup.company.pick.is_some() {
                    "Your own pick"
                } else {
                    &picks.first()?.0
                },
                |it| &picks[it].0,
            );
            let (_, next) = &picks[(now.unwrap_or(0) + 1) % picks.len()];
            Some(Button::new(format!("{title}  »"), Action::Pick(next.clone())))
        }));
        let ready = match driver.is_waiting {
            true => Button::new("Not ready", Action::SetReady(false)),
            false if invite.is_some() => Button::new("Ready", Action::SetReady(true)),
            false => Button::new("Ready", Action::SetReady(true)).main(),
        };
        let own = [ready.key(KeyCode::R), Button::new("Your name", Action::Rename)];
        card.buttons(own.into_iter().filter(|_| driver.lineup.has_people()).chain([leave]));
        card
    }
}

fn add_seats(card: &mut Card<Action>, lobby: &Lobby) {
    for (seat, sitter) in (0..).zip(&lobby.seats) {
        let name = sitter.as_ref().map_or(("A free seat".to_owned(), theme::QUIET), |sitter| {
            (
                format!("{}{}", sitter.name, if sitter.is_local { " (you)" } else { "" }),
                theme::seat(seat),
            )
        });
        let (state, colour) = match sitter {
            Some(Sitter { is_ready: true, .. }) => ("ready", theme::GOOD),
            Some(_) if lobby.plan.is_some() => ("ready", theme::GOOD),
            Some(_) => ("not ready", theme::WARNING),
            None => ("waiting", theme::QUIET),
        };
        card.cells([name, (state.to_owned(), colour)]);
    }
    if lobby.spectators > 0 {
        card.text(format!("{} watching", lobby.spectators), theme::QUIET);
    }
}
