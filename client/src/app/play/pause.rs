//! A pause in an online match: the button that asks for it, and the card that everyone sees.

use bitstep_net::{HostCommand, Pause};

use super::action::Action;
use super::buttons::chat_button;
use super::situation::{Situation, time_left};
use crate::look::look;
use crate::ui::{Button, Card};
use crate::view::KeyCode;

/// `None` if this machine may not pause now.
pub fn ask_button(situation: &Situation) -> Option<Button<Action>> {
    let left = situation.live_lobby()?.me()?.pauses_left;
    let is_held = situation.running.driver.pause().is_some_and(|it| it.countdown().is_none());
    let label = format!("Pause for everyone ({left} left)");
    (left > 0 && !is_held).then(|| Button::new(label, Action::AskForPause(true)))
}

/// `None` during the countdown, when the players need to see the match.
pub fn card(situation: &Situation, pause: &Pause) -> Option<Card<Action>> {
    if pause.countdown().is_some() {
        return None;
    }
    let menu = Button::escape("Menu", Action::OpenMenu);
    let Some(by) = pause.by else {
        let mut card = Card::new("Loading the match");
        card.text("It goes on once every player has the frames so far.", look().quiet);
        card.buttons([menu]);
        return Some(card);
    };
    if situation.running.driver.plan().is_some_and(|plan| plan.is_adjourned) {
        return Some(Card::new("Stopping the match"));
    }
    let is_own = situation.running.driver.lobby()?.me().is_some_and(|me| me.id == by);
    let mut card = Card::new(if is_own {
        "You have paused".to_owned()
    } else {
        format!("{} has paused", pause.name)
    });
    card.text(format!("Play goes on in {} at the latest.", time_left(pause.left)), look().text);
    situation.chat.add_latest(&mut card);
    card.buttons(
        is_own.then(|| Button::new("Go on", Action::AskForPause(false)).key(KeyCode::P).main()),
    );
    if situation.running.is_host() && situation.running.friends_in_warm_up().is_none() {
        card.buttons([Button::new(
            "Stop, and resume another day",
            Action::command(HostCommand::Adjourn),
        )]);
    }
    card.buttons([chat_button(), menu]);
    Some(card)
}
