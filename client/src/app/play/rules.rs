//! The room's game and rules: a summary for everyone, and a card on which the host changes them.

use anyhow::{Context, Result};
use bitstep_core::Setup;
use bitstep_net::{HostCommand, Lobby};
use serde_json::{Map, Value, json};

use super::action::{Action, RuleChange, SideCard};
use super::buttons::back_to;
use super::situation::{Situation, time_left};
use crate::look::look;
use crate::program::Program;
use crate::replay_time::FrameTime;
use crate::ui::{Button, Card};
use crate::view::{Step, ViewKind};

/// Such as `Air hockey. Goals to win: 7. Minutes: 15.`
pub fn in_words(situation: &Situation, lobby: &Lobby) -> String {
    let kind = situation.kind(lobby);
    let kind = kind.as_ref();
    let setup = &lobby.hosting.setup;
    let mut parts = vec![kind.map_or(&*setup.game, |kind| kind.title).to_owned()];
    if let Some(kind) = kind {
        parts.extend(
            mode_of(setup, kind, situation.program).map(|mode| kind.modes[mode].0.to_owned()),
        );
        parts.extend(
            kind.room_rules
                .iter()
                .map(|rule| format!("{}: {}", rule.label, rule.shown_in(&setup.config))),
        );
    }
    if let Some(limit) = lobby.hosting.move_time {
        parts.push(format!("A turn may take {}", time_left(limit)));
    }
    if let Some(resumed) = &lobby.hosting.resumed {
        let start = situation.running.driver.rules().and_then(|rules| rules.start(setup).ok());
        let clock = start.map(|start| FrameTime::of(&start).clock(resumed.frame));
        parts.extend(clock.map(|clock| format!("An unfinished match goes on from {clock}")));
    }
    if lobby.winner_stays {
        parts.push("Winner stays".to_owned());
    }
    if lobby.hosting.is_public {
        parts.push("Strangers may enter".to_owned());
    }
    if lobby.is_locked {
        parts.push("The room is locked".to_owned());
    }
    parts.join(". ") + "."
}

pub fn card(situation: &Situation, lobby: &Lobby) -> Card<Action> {
    let mut card = Card::new("Game and rules");
    match situation.kind(lobby) {
        Some(_) if lobby.hosting.resumed.is_some() => {
            card.text("The game can be changed after the resumed match.", look().quiet);
        }
        Some(kind) if lobby.plan.is_none() => add_choices(&mut card, situation, lobby, &kind),
        _ => card.text("The game can be changed between matches.", look().quiet),
    }
    let label = if lobby.winner_stays { "Winner stays: on" } else { "Winner stays: off" };
    card.buttons([Button::new(
        label,
        Action::command(HostCommand::SetWinnerStays(!lobby.winner_stays)),
    )]);
    card.buttons([back_to(SideCard::More)]);
    card
}

fn add_choices(card: &mut Card<Action>, situation: &Situation, lobby: &Lobby, kind: &ViewKind) {
    let setup = &lobby.hosting.setup;
    let change = Action::ChangeRules;
    let mut buttons = Vec::new();
    if situation.program.games.newest().count() > 1 {
        buttons.push(Button::next(kind.title, change(RuleChange::NextGame)));
    }
    if !kind.modes.is_empty() {
        let title = mode_of(setup, kind, situation.program)
            .map_or("Your own mode", |mode| kind.modes[mode].0);
        buttons.push(Button::next(title, change(RuleChange::NextMode)));
    }
    card.buttons(buttons);
    for &rule in kind.room_rules {
        let [less, more] = [Step::Less, Step::More].map(|way| change(RuleChange::Step(rule, way)));
        card.stepper(rule.label, rule.shown_in(&setup.config).to_string(), less, more);
    }

    let open_seats = &lobby.hosting.open_seats;
    let free = (0..).zip(&lobby.seats).find(|(_, occupant)| occupant.is_none());
    let next = free
        .map(|(seat, _)| seat)
        .or((0..lobby.seats.len() as u8).rfind(|seat| !open_seats.contains_key(seat)));
    let open = next.map(HostCommand::OpenSeat).into_iter().collect();
    let close =
        open_seats.keys().last().map(|seat| HostCommand::CloseSeat(*seat)).into_iter().collect();
    let count = open_seats.len().to_string();
    card.stepper("AI seats", count, Action::Command(close, None), Action::Command(open, None));
    card.text("An AI plays such a seat until someone sits down, even in mid-match.", look().quiet);
}

impl RuleChange {
    pub fn applied_to(self, setup: &Setup, program: &Program) -> Result<Setup> {
        let kind = program.view(&setup.game, setup.rules)?;
        let mut rules = program.games.find(&setup.game, setup.rules)?;
        let mut config = setup.config.as_object().cloned().unwrap_or_default();
        match self {
            Self::NextGame => {
                let games = program.games.newest();
                let playable: Vec<_> =
                    games.filter(|it| program.view(it.name(), it.version()).is_ok()).collect();
                let place = playable.iter().position(|it| it.name() == setup.game).unwrap_or(0);
                rules = playable.get(place + 1).or(playable.first()).context("no other game")?;
                config.clear();
            }
            Self::NextMode => {
                let next = mode_of(setup, &kind, program).map_or(0, |mode| mode + 1);
                let (_, mode) = kind.modes.get(next).or(kind.modes.first()).context("no modes")?;
                config.extend(serde_json::from_str::<Map<String, Value>>(mode)?);
            }
            Self::Step(rule, way) => {
                let Some(number) = rule.stepped(&setup.config, way) else {
                    return Ok(setup.clone());
                };
                config.insert(rule.key.to_owned(), json!(number));
            }
        }
        Ok(rules.setup(&Value::Object(config), setup.seed)?)
    }
}

/// The index of the view's first mode that would leave the config as it is. A config may leave out a key
/// that has its default value.
fn mode_of(setup: &Setup, kind: &ViewKind, program: &Program) -> Option<usize> {
    let rules = program.games.find(&setup.game, setup.rules).ok()?;
    kind.modes.iter().position(|(_, json)| {
        let mut config = setup.config.as_object().cloned().unwrap_or_default();
        config.extend(serde_json::from_str::<Map<String, Value>>(json).unwrap_or_default());
        rules.setup(&Value::Object(config), setup.seed).is_ok_and(|it| it.config == setup.config)
    })
}
