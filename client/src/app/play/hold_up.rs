//! The cards of a stalled online match.

use std::time::Duration;

use bitstep_net::{Awaited, Plan};
use bitstep_session::Session;

use super::action::Action;
use super::buttons::copy_button;
use super::situation::{Showing, Situation, time_left};
use super::trouble;
use crate::hosting::Invitation;
use crate::look::look;
use crate::ui::{Button, Card};

/// A peer that is quiet for this long has held the match up noticeably.
const NOTICEABLE_SILENCE: Duration = Duration::from_secs(1);
/// This message names no time limit, since only the other peers know how long they will wait.
const CUT_OFF: &str = "The match is paused. It goes on if you are back in time.";

/// Says why an online match has stalled. The card appears in mid-play, so none of its buttons may forfeit.
pub fn card(situation: &Situation, showing: &Showing) -> Option<Card<Action>> {
    let driver = &situation.running.driver;
    let plan = driver.plan()?;
    match driver.session().filter(|_| !driver.is_watching()) {
        // A referee waits for nobody, as long as it has a majority.
        Some(session) if session.referee().is_some() && !session.is_held_up() => {
            session.is_returning().then(|| {
                let mut card = Card::new("Catching up");
                card.buttons([menu_button()]);
                card
            })
        }
        Some(session) => players_hold_up(situation, plan, session),
        None => spectators_hold_up(situation, showing, plan),
    }
}

fn players_hold_up(situation: &Situation, plan: &Plan, session: &Session) -> Option<Card<Action>> {
    let (peer, silence) = session.silences().max_by_key(|(_, silence)| *silence)?;
    let left = time_left(session.time_left_for(peer));
    let pause = format!("The match is paused. The seat is kept for {left} more.");
    let mut card = match situation.awaited() {
        _ if silence < NOTICEABLE_SILENCE && !session.is_returning() => return standstill(session),
        _ if silence < NOTICEABLE_SILENCE => Card::new("Catching up"),
        Some(Awaited::Link) => return Some(trouble::dead_link(CUT_OFF, menu_button())),
        Some(Awaited::Server | Awaited::Room) => {
            let mut card = Card::new("Reconnecting");
            card.text(CUT_OFF, look().quiet);
            card.buttons(trouble::new_link_button(situation).into_iter().chain([menu_button()]));
            return Some(card);
        }
        Some(Awaited::Host) | None => Card::new(format!("Waiting for {}", plan.name_of(peer))),
    };
    card.text(pause, look().quiet);
    if let Some(Invitation::Waiting { reason, .. }) = &situation.running.invitation {
        card.text(reason, look().warning);
    }
    if situation.running.invites().is_some() {
        card.text("If they ask for the link, it may have changed.", look().quiet);
        card.buttons([copy_button()]);
    }
    card.buttons([menu_button()]);
    Some(card)
}

/// The card for a match that has stalled although this machine hears every player.
fn standstill(session: &Session) -> Option<Card<Action>> {
    let is_turn_based = session.current().pace().period().is_none();
    if is_turn_based || !session.is_held_up() {
        return None;
    }
    let mut card = Card::new("Waiting for the others");
    card.text(
        "They cannot all hear each other. If that lasts, the match is broken off with no winner.",
        look().quiet,
    );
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
    card.text(format!("One who drops out has {patience} s to come back."), look().quiet);
    card.buttons([menu_button()]);
    Some(card)
}

fn menu_button() -> Button<Action> {
    Button::escape("Menu", Action::OpenMenu)
}
