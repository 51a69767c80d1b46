//! What the page says when it is not simply showing a match.

use std::time::Duration;

use bitstep_net::OnlineError;
use bitstep_replays::Reason;

use super::{Action, MatchPage, Showing};
use crate::app::{Order, SHARE_LABEL, Shared};
use crate::driver::{Report, Round};
use crate::output::shortened;
use crate::ui::{Button, Card, sentence};
use crate::view::{KeyCode, theme};

/// A peer that is quiet for this long has held the match up noticeably.
const NOTICEABLE_SILENCE: Duration = Duration::from_secs(1);

impl MatchPage {
    pub(super) fn card(&self, shared: &Shared, now: Duration) -> Option<Card<Action>> {
        if self.is_link_dead() && !self.driver.is_playing() && self.driver.failure.is_none() {
            let has_result = self.driver.round.is_some() && !self.is_in_lobby;
            if !has_result {
                return Some(dead_link(self.way_out("Leave").key(KeyCode::Escape), None));
            }
        }
        let (Some(round), Some(showing)) = (&self.driver.round, &self.showing) else {
            return Some(self.failure().unwrap_or_else(|| self.lobby(shared, now)));
        };
        let Some(report) = &round.report else {
            return if self.is_asking {
                Some(self.pause(showing))
            } else {
                self.hold_up(showing, now)
            };
        };
        if self.is_in_lobby && self.driver.failure.is_none() {
            return Some(self.lobby(shared, now));
        }
        let has_looked = showing.ended_at.is_some_and(|at| now > at + showing.kind.last_look);
        let is_due = has_looked || self.is_asking || report.ending.reason != Reason::Finished;
        is_due.then(|| self.result(round, report, showing))
    }

    pub(super) fn way_out(&self, label: &str) -> Button<Action> {
        match self.is_commanded {
            true => Button::new("Quit", Action::Go(Order::Quit)),
            false => Button::new(label, Action::Go(Order::Menu)),
        }
    }

    /// Tells a guest that the link by which they came has been replaced.
    pub(super) fn add_new_link(&self, card: &mut Card<Action>) {
        if let Some(invite) = &self.driver.new_link {
            card.text(format!("The room has a new link: {invite}"), theme::QUIET);
            card.buttons([Button::new("Copy the new link", Action::CopyInvite)]);
        }
    }

    fn failure(&self) -> Option<Card<Action>> {
        let message = &self.driver.failure.as_ref()?.message;
        let is_full = *message == OnlineError::Full.to_string();
        let mut card = Card::new(if is_full { "The room is full" } else { "No match" });
        let room =
            self.driver.source.online().filter(|_| is_full).map(|source| source.room.clone());
        let watch = room.map(|invite| Order::Join { invite, seats: Vec::new(), is_watching: true });
        if !is_full {
            card.text(sentence(&shortened(message)), theme::WARNING);
        }
        let watch = watch.map(|order| Button::new("Watch", Action::Go(order)).main());
        card.buttons(watch.into_iter().chain([self.way_out("Menu").key(KeyCode::Escape)]));
        Some(card)
    }

    fn pause(&self, showing: &Showing) -> Card<Action> {
        let mut card = Card::new(if self.is_local() { "Paused" } else { "The match goes on" });
        card.text(showing.kind.help, theme::QUIET);
        if self.driver.invites().is_some() {
            card.buttons([Button::new("Copy the link", Action::CopyInvite).key(KeyCode::C)]);
        }
        self.add_new_link(&mut card);
        if !self.is_local() && !self.driver.lineup.seats.is_empty() {
            card.text("If you leave, you forfeit.", theme::WARNING);
        }
        card.buttons([
            Button::escape("Resume", Action::Ask(false)).main(),
            self.way_out("Leave").key(KeyCode::Q),
        ]);
        card
    }

    /// It comes up in mid-play, so nothing on it may forfeit the match.
    fn hold_up(&self, showing: &Showing, now: Duration) -> Option<Card<Action>> {
        let online = &self.driver.source.online()?.online;
        let (plan, menu) = (online.game()?.plan(), Button::escape("Menu", Action::Ask(true)));
        let Some(session) = online.game()?.session() else {
            let is_paced = showing.film.current.pace().period().is_some();
            let mut card = (is_paced && now > showing.due + 2 * NOTICEABLE_SILENCE)
                .then(|| Card::new("Waiting for the players"))?;
            let patience = plan.hosting.rejoin_time.as_secs();
            card.text(format!("One who drops out has {patience} s to come back."), theme::QUIET);
            card.buttons([menu]);
            return Some(card);
        };
        let (peer, silence) = session.silences().max_by_key(|(_, silence)| *silence)?;
        let left = plan.hosting.rejoin_time.saturating_sub(silence).as_secs_f32().ceil();
        let pause = format!("The match is paused. The seat is kept for {left} s more.");
        if silence >= NOTICEABLE_SILENCE && online.is_link_dead() {
            return Some(dead_link(menu, Some(pause)));
        }
        let title = match () {
            () if silence < NOTICEABLE_SILENCE => {
                session.is_returning().then_some("Catching up")?.to_owned()
            }
            () if !online.is_in_room() => "Reconnecting".to_owned(),
            () => format!("Waiting for {}", plan.name_of(peer)),
        };
        let mut card = Card::new(title);
        card.text(pause, theme::QUIET);
        if self.driver.invites().is_some() {
            card.text("If they ask for the link, it may have changed.", theme::QUIET);
            card.buttons([Button::new("Copy the link", Action::CopyInvite).key(KeyCode::C)]);
        }
        card.buttons([menu]);
        Some(card)
    }

    fn result(&self, round: &Round, report: &Report, showing: &Showing) -> Card<Action> {
        let Report { summary, ending, replay, .. } = report;
        let has_won = summary.winner.is_some_and(|seat| round.people == [seat]);
        let mut card = Card::new(if has_won { "You win".to_owned() } else { summary.verdict() });
        let heading = |label: &str| std::iter::once((label.to_owned(), theme::QUIET));
        card.cells(heading("").chain(
            (0..).zip(&summary.names).map(|(seat, name)| (name.clone(), theme::seat(seat))),
        ));
        for (label, values) in
            [("Score", summary.scores_as_text())].into_iter().chain(showing.film.view.statistics())
        {
            card.cells(heading(label).chain(values.into_iter().map(|value| (value, theme::TEXT))));
        }
        card.text(&ending.detail, theme::WARNING);
        let (failure, is_seated) =
            (&self.driver.failure, self.driver.lineup.own().next().is_some());
        let no_rematch =
            failure.as_ref().map(|failure| sentence(&format!("no rematch: {}", failure.message)));
        card.text(no_rematch.or(self.driver.news.clone()).unwrap_or_default(), theme::QUIET);
        let lobby = self.live_lobby();
        for sitter in lobby
            .iter()
            .flat_map(|lobby| lobby.seats.iter().flatten())
            .filter(|it| it.is_ready && !it.is_local)
        {
            card.text(format!("{} wants a rematch.", sitter.name), theme::GOOD);
        }

        let rematch = Button::new("Play again", Action::SetReady(true)).key(KeyCode::R).main();
        let rematch = (failure.is_none() && is_seated).then_some(rematch);
        card.buttons(rematch.into_iter().chain([self.way_out("Menu").key(KeyCode::Escape)]));
        card.buttons(replay.iter().flat_map(|name| {
            let watch =
                Button::new("Watch the replay", Action::Go(Order::View(vec![name.clone()])));
            [watch.key(KeyCode::V), Button::new(SHARE_LABEL, Action::ShareReplay(name.clone()))]
        }));
        card
    }
}

fn dead_link(way_out: Button<Action>, pause: Option<String>) -> Card<Action> {
    let mut card = Card::new("The link has stopped working");
    card.text(
        "The host has left, is offline, or has been given a new link. Ask them for the new link.",
        theme::TEXT,
    );
    card.text(pause.unwrap_or("The old one is still being tried.".to_owned()), theme::QUIET);
    card.buttons([Button::new("Enter the new link", Action::AskForNewLink).main(), way_out]);
    card
}
