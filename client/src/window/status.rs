//! What the window says when no match is running.

use std::time::Duration;

use bitstep_net::Invite;

use super::card::Card;
use crate::driver::{Driver, Report};
use crate::view::{KeyCode, theme};

/// A peer that is quiet for this long has held the match up noticeably.
const NOTICEABLE_SILENCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub enum Action {
    Copy(String),
    Rematch,
    Quit,
}

pub fn card(driver: &Driver, has_copied: bool) -> Option<Card<Action>> {
    let card = match (&driver.round, driver.report(), &driver.invite) {
        (Some(_), None, _) => {
            let silence = driver.connection()?.silence;
            let line = format!("Nothing has come through for {} s.", silence.as_secs());
            let is_noticeable = silence > NOTICEABLE_SILENCE;
            is_noticeable
                .then(|| Card::new("Waiting for the connection").line(line, theme::QUIET))?
        }
        (_, _, Some((invite, reach))) if driver.is_waiting && driver.round.is_none() => {
            let card = Card::new("Invite a friend")
                .line("They run this command:", theme::QUIET)
                .line(join_command(invite), theme::TEXT);
            let card = reach.iter().fold(card, |card, reach| card.line(*reach, theme::QUIET));
            with_copy(with_news(card, driver), invite, has_copied)
        }
        (_, Some(report), _) => result(driver, report, has_copied),
        _ => Card::new("Joining").line("The match starts when all are in.", theme::QUIET),
    };
    Some(card.button("Quit (Esc)", KeyCode::Escape, Action::Quit))
}

fn result(driver: &Driver, report: &Report, has_copied: bool) -> Card<Action> {
    let Report { summary, ending, replay, .. } = report;
    let human = driver.round.as_ref().and_then(|round| round.human);
    let has_won = summary.winner.is_some() && summary.winner == human;
    let title = if has_won { "You win".to_owned() } else { summary.verdict() };
    let mut card = Card::new(title).line(summary.score_line(), theme::TEXT);
    if !ending.detail.is_empty() {
        card = card.line(&ending.detail, theme::WARNING);
    }
    if let Some(path) = replay {
        card = card.line(format!("Replay: {path}"), theme::QUIET);
    }
    match (&driver.failure, &driver.invite) {
        (Some(failure), _) => {
            card.line(format!("No rematch: {}.", failure.message), theme::WARNING)
        }
        (None, _) if !driver.is_waiting => {
            with_news(card, driver).button("Rematch (R)", KeyCode::R, Action::Rematch)
        }
        (None, invite) => {
            let card = with_news(card, driver).line("Waiting for the others.", theme::TEXT);
            invite.iter().fold(card, |card, (invite, _)| with_copy(card, invite, has_copied))
        }
    }
}

fn with_news(card: Card<Action>, driver: &Driver) -> Card<Action> {
    driver.news.iter().fold(card, |card, news| card.line(news, theme::WARNING))
}

fn with_copy(card: Card<Action>, invite: &Invite, has_copied: bool) -> Card<Action> {
    let label = if has_copied { "Copied" } else { "Copy invite (C)" };
    card.button(label, KeyCode::C, Action::Copy(invite.to_string()))
}

fn join_command(invite: &Invite) -> String {
    format!("bitstep join {invite}")
}
