//! What the page says when it is not simply showing a match.

use std::time::Duration;

use bitstep_core::text::sentence;
use bitstep_net::{Online, OnlineError, Plan, Session};
use bitstep_runtime::{Ending, Error, Match, Report};

use super::action::Action;
use super::lobby;
use super::situation::{Overlay, Showing, Situation};
use crate::app::order::Order;
use crate::app::shared::SHARE_LABEL;
use crate::output::shortened;
use crate::summary::Summary;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, theme};

/// A peer that is quiet for this long has held the match up noticeably.
const NOTICEABLE_SILENCE: Duration = Duration::from_secs(1);

/// `None` while there is only the match to see.
pub fn choose(situation: &Situation) -> Option<Card<Action>> {
    let driver = &situation.running.driver;
    let problem = situation.running.problem();
    let (Some(current), Some(showing)) = (driver.current_match(), situation.showing) else {
        return Some(match problem {
            Some(problem) => no_match(situation, &problem),
            None => between_matches(situation),
        });
    };
    let Some(report) = driver.report() else {
        return match situation.overlay {
            Overlay::Menu => Some(pause(situation, showing)),
            _ => hold_up(situation, showing),
        };
    };
    if situation.overlay == Overlay::Lobby && problem.is_none() {
        return Some(between_matches(situation));
    }
    let is_last_look = matches!(report.ending, Ending::Finished { .. })
        && situation.overlay == Overlay::None
        && showing.ended_at.is_none_or(|at| situation.now <= at + showing.kind.last_look);
    if is_last_look { None } else { Some(result(situation, current, report, showing)) }
}

fn between_matches(situation: &Situation) -> Card<Action> {
    if situation.online().is_some_and(Online::is_link_dead) {
        dead_link("The old one is still being tried.", situation.way_out("Leave", KeyCode::Escape))
    } else {
        lobby::card(situation)
    }
}

fn no_match(situation: &Situation, problem: &str) -> Card<Action> {
    let driver = &situation.running.driver;
    let way_out = situation.way_out("Menu", KeyCode::Escape);
    if let (Some(Error::Online(OnlineError::Full)), Some(invite)) =
        (driver.error(), driver.invite())
    {
        let watch = Order::Join { invite: invite.clone(), seats: Vec::new(), is_watching: true };
        let mut card = Card::new("The room is full");
        card.buttons([Button::new("Watch", Action::Go(watch)).main(), way_out]);
        return card;
    }
    let mut card = Card::new("No match");
    card.text(sentence(&shortened(problem)), theme::WARNING);
    card.buttons([way_out]);
    card
}

fn pause(situation: &Situation, showing: &Showing) -> Card<Action> {
    let running = situation.running;
    let mut card = Card::new(if running.is_online() { "The match goes on" } else { "Paused" });
    card.text(showing.kind.help, theme::QUIET);
    if running.invites().is_some() {
        card.buttons([copy_button()]);
    }
    situation.add_new_link(&mut card);
    if running.is_online() && !running.is_watching() {
        card.text("If you leave, you forfeit.", theme::WARNING);
    }
    let resume = Button::escape("Resume", Action::CloseMenu).main();
    card.buttons([resume, situation.way_out("Leave", KeyCode::Q)]);
    card
}

/// Says why an online match stands still. It comes up in mid-play, so nothing on it may forfeit.
fn hold_up(situation: &Situation, showing: &Showing) -> Option<Card<Action>> {
    let online = situation.online()?;
    let current = online.current_match()?;
    match current.session() {
        Some(session) => players_hold_up(situation, online, current.plan(), session),
        None => spectators_hold_up(situation, showing, current.plan()),
    }
}

fn players_hold_up(
    situation: &Situation,
    online: &Online,
    plan: &Plan,
    session: &Session,
) -> Option<Card<Action>> {
    let (peer, silence) = session.silences().max_by_key(|(_, silence)| *silence)?;
    let left = plan.hosting.rejoin_time.saturating_sub(silence).as_secs_f32().ceil();
    let pause = format!("The match is paused. The seat is kept for {left} s more.");
    let mut card = if silence < NOTICEABLE_SILENCE {
        if !session.is_returning() {
            return None;
        }
        Card::new("Catching up")
    } else if online.is_link_dead() {
        return Some(dead_link(&pause, menu_button()));
    } else if !online.is_in_room() {
        Card::new("Reconnecting")
    } else {
        Card::new(format!("Waiting for {}", plan.name_of(peer)))
    };
    card.text(pause, theme::QUIET);
    if situation.running.invites().is_some() {
        card.text("If they ask for the link, it may have changed.", theme::QUIET);
        card.buttons([copy_button()]);
    }
    card.buttons([menu_button()]);
    Some(card)
}

fn spectators_hold_up(
    situation: &Situation,
    showing: &Showing,
    plan: &Plan,
) -> Option<Card<Action>> {
    let is_turn_based = showing.presented.current().pace().period().is_none();
    if is_turn_based || situation.now <= showing.presented.due() + 2 * NOTICEABLE_SILENCE {
        return None;
    }
    let mut card = Card::new("Waiting for the players");
    let patience = plan.hosting.rejoin_time.as_secs();
    card.text(format!("One who drops out has {patience} s to come back."), theme::QUIET);
    card.buttons([menu_button()]);
    Some(card)
}

fn dead_link(wait: &str, way_out: Button<Action>) -> Card<Action> {
    let mut card = Card::new("The link has stopped working");
    card.text(
        "The host has left, is offline, or has been given a new link. Ask them for the new link.",
        theme::TEXT,
    );
    card.text(wait, theme::QUIET);
    card.buttons([Button::new("Enter the new link", Action::AskForNewLink).main(), way_out]);
    card
}

fn result(
    situation: &Situation,
    current: &Match,
    report: &Report,
    showing: &Showing,
) -> Card<Action> {
    let running = situation.running;
    let summary = Summary::of_report(report);
    let has_won = summary.winner.is_some_and(|seat| current.people == [seat]);
    let mut card = Card::new(if has_won { "You win".to_owned() } else { summary.verdict() });
    add_table(&mut card, &summary, showing.presented.view.statistics());
    card.text(report.ending.as_recorded().detail, theme::WARNING);

    let problem = running.problem();
    match &problem {
        Some(problem) => card.text(sentence(&format!("no rematch: {problem}")), theme::QUIET),
        None => card.text(running.news.clone().unwrap_or_default(), theme::QUIET),
    }
    if let Some(lobby) = situation.live_lobby() {
        for occupant in lobby.seats.iter().flatten() {
            if occupant.is_ready && !occupant.is_local {
                card.text(format!("{} wants a rematch.", occupant.name), theme::GOOD);
            }
        }
    }

    let mut buttons = Vec::new();
    let seats = running.driver.lineup().seats();
    let is_seated = seats.iter().any(|seat| *seat != bitstep_arena::Seat::Remote);
    if problem.is_none() && is_seated {
        buttons.push(Button::new("Play again", Action::SetReady(true)).key(KeyCode::R).main());
    }
    buttons.push(situation.way_out("Menu", KeyCode::Escape));
    card.buttons(buttons);
    if let Some(name) = &report.replay {
        let watch = Action::Go(Order::View(vec![name.clone()]));
        card.buttons([
            Button::new("Watch the replay", watch).key(KeyCode::V),
            Button::new(SHARE_LABEL, Action::ShareReplay(name.clone())),
        ]);
    }
    card
}

/// A column for each seat: its name, its score, and the view's statistics.
fn add_table(card: &mut Card<Action>, summary: &Summary, statistics: Vec<(&str, Vec<String>)>) {
    let heading = |label: &str| std::iter::once((label.to_owned(), theme::QUIET));
    let names = (0..).zip(&summary.names).map(|(seat, name)| (name.clone(), theme::seat(seat)));
    card.cells(heading("").chain(names));
    for (label, values) in [("Score", summary.scores_as_text())].into_iter().chain(statistics) {
        card.cells(heading(label).chain(values.into_iter().map(|value| (value, theme::TEXT))));
    }
}

fn menu_button() -> Button<Action> {
    Button::escape("Menu", Action::OpenMenu)
}

fn copy_button() -> Button<Action> {
    Button::new("Copy the link", Action::CopyInvite).key(KeyCode::C)
}
