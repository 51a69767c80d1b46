//! Chooses which card, if any, covers the match.

use bitstep_net::{Awaited, Exit, Status};
use bitstep_runtime::Ending;

use super::action::{Action, SideCard};
use super::buttons::{another_button, chat_button, copy_button};
use super::situation::{Overlay, Showing, Situation};
use super::{hold_up, lobby, pause, people, result, trouble};
use crate::app::help::add_help;
use crate::look::look;
use crate::ui::{Button, Card};
use crate::view::KeyCode;

/// `None` if no card should cover the match.
pub fn choose(situation: &Situation) -> Option<Card<Action>> {
    let driver = &situation.running.driver;
    let has_problem = situation.running.problem().is_some();
    let (Some(current), Some(showing)) = (driver.current_match(), situation.showing) else {
        return Some(if has_problem { in_trouble(situation) } else { between_matches(situation) });
    };
    let Some(report) = driver.report() else {
        return match situation.overlay {
            Overlay::Menu => Some(menu(situation, showing)),
            _ if let Some(paused) = driver.pause() => pause::card(situation, paused),
            _ => hold_up::card(situation, showing),
        };
    };
    let shows_room = situation.overlay == Overlay::Lobby || report.ending == Ending::CalledOff;
    if has_problem && (shows_room || trouble::is_put_out(situation)) {
        return Some(in_trouble(situation));
    }
    if shows_room {
        return Some(between_matches(situation));
    }
    let is_last_look = matches!(report.ending, Ending::Finished { .. })
        && situation.overlay == Overlay::None
        && showing.ended_at.is_none_or(|at| situation.now <= at + showing.kind.last_look);
    if is_last_look || situation.overlay == Overlay::Review {
        None
    } else {
        Some(result::card(situation, current, report, showing))
    }
}

fn in_trouble(situation: &Situation) -> Card<Action> {
    let is_gone = matches!(
        situation.status(),
        Some(
            Status::Out(Exit::HostLeft | Exit::Full | Exit::Locked)
                | Status::Stranded(Awaited::Room | Awaited::Host)
        )
    );
    let Some(another) = another_button(situation).filter(|_| is_gone) else {
        return trouble::card(situation);
    };
    let mut card = Card::new("That room is no longer open");
    card.buttons([
        another.main(),
        Button::escape("Menu", Action::Go(crate::app::order::Order::Menu)),
    ]);
    card
}

fn between_matches(situation: &Situation) -> Card<Action> {
    if situation.awaited() == Some(Awaited::Link) {
        let way_out = situation.way_out("Leave").key(KeyCode::Escape);
        trouble::dead_link(trouble::STILL_TRYING_LINK, way_out)
    } else {
        lobby::card(situation)
    }
}

fn menu(situation: &Situation, showing: &Showing) -> Card<Action> {
    let running = situation.running;
    let mut card = Card::new(if running.is_online() && !running.driver.is_paused() {
        "The match goes on"
    } else {
        "Paused"
    });
    if let Some(bitstep_runtime::Match { setup, people, .. }) = running.driver.current_match() {
        add_help(&mut card, &showing.kind, &setup.config, situation.hints, people.len().max(1));
        card.text(format!("Seed {}", setup.seed), look().quiet);
    }
    if let Some(key) = situation.hints.key(KeyCode::O).filter(|_| !running.is_online()) {
        card.text(format!("{key} shows what the computer plans."), look().quiet);
    }
    if running.invites().is_some() {
        card.buttons([copy_button()]);
    }
    situation.add_new_link(&mut card);
    if let Some(friends) = running.friends_in_warm_up() {
        let label = if friends > 0 { "Start afresh" } else { "End the warm-up" };
        card.buttons([Button::new(label, Action::EndWarmUp)]);
    }
    if situation.live_lobby().is_some() {
        card.buttons(pause::ask_button(situation));
        card.buttons(people::seat_button(situation));
        card.buttons([chat_button(), Button::new("More", Action::OpenCard(SideCard::More))]);
    }
    let has_settings = !situation.program.left_out.contains(&crate::MenuItem::Settings);
    card.buttons(
        (has_settings && !running.is_online())
            .then(|| Button::new("Settings", Action::OpenSettings)),
    );
    let label = if running.is_online() && running.driver.is_paused() { "Back" } else { "Resume" };
    let resume = Button::escape(label, Action::CloseMenu).key(KeyCode::P).main();
    card.buttons([resume, situation.way_out("Leave")]);
    card
}
