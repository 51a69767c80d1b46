//! The front door: the games as moving pictures, beside the ways to play.

use std::time::Duration;

use anyhow::Result;
use bitstep_core::Rules;

use super::backdrop::{Backdrop, renewed};
use super::offer::Offer;
use super::screen::{Action, Screen};
use crate::app::choices::{Choices, wrapping_get};
use crate::app::order::Order;
use crate::app::settings::SettingsScreen;
use crate::app::shared::Shared;
use crate::look::look;
use crate::ui::{Button, Card, Prompt, Style, Ui};
use crate::view::{Align, Outline, Rect, Sprite, ViewKind, vec2};
use crate::{MenuItem, platform};

/// With no input for this long, the pictures stand still and few frames are drawn.
const REST_AFTER: Duration = Duration::from_secs(30);
/// In the window's units.
const CARD_WIDTH: f32 = 420.0;
const CARD_HEIGHT: f32 = 440.0;
const GAP: f32 = 8.0;
const WIDEST_TILE: f32 = 170.0;
/// In pixels.
const LEAST_TILE: f32 = 46.0;
const LEAST_ROOM: f32 = 220.0;

#[derive(Default)]
pub struct Home {
    pub offer: Offer,
    /// A small picture for each game.
    tiles: Vec<Option<Backdrop>>,
    stirred_at: Option<Duration>,
    pub is_resting: bool,
}

impl Home {
    /// `backdrop` is the chosen game's match.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &Shared,
        backdrop: Option<&mut Backdrop>,
    ) -> Result<Option<Action>> {
        let events = &ui.controls.events;
        if !(events.reports.is_empty() && events.touches.is_empty() && events.keys.is_empty()) {
            self.stirred_at = None;
        }
        self.is_resting = ui.now > *self.stirred_at.get_or_insert(ui.now) + REST_AFTER;
        let is_moving = !self.is_resting && !ui.controls.hints.wants_less_motion;

        let (dock, room) = split(ui);
        let (picture, chosen) = self.show_tiles(ui, shared, room, is_moving);
        if let Some(backdrop) = backdrop {
            backdrop.show(ui, picture, is_moving);
        }
        draw_logo(ui, picture);
        self.offer.update(&shared.program, ui.now);
        let mut card = card(shared, &self.offer)?;
        card.style = Style::Docked(dock);
        let action = card.show(ui).or(chosen);
        self.stirred_at = self.stirred_at.filter(|_| action.is_none());
        Ok(action)
    }

    /// Draws a row of tiles at the bottom of `room`, if there are games to choose from. Returns the
    /// room that is left, and the choice of any that was tapped.
    fn show_tiles(
        &mut self,
        ui: &mut Ui,
        shared: &Shared,
        room: Rect,
        is_moving: bool,
    ) -> (Rect, Option<Action>) {
        let program = &shared.program;
        let with_title = |rules: &'_ Rules| {
            Some((rules.clone(), program.view(rules.name(), rules.version()).ok()?.title))
        };
        let games: Vec<_> = program.games.newest().filter_map(with_title).collect();
        // In a tiny window the tiles could not be told apart. "Other games" remains.
        if games.len() < 2 || room.h < LEAST_ROOM || room.w < LEAST_TILE * games.len() as f32 {
            return (room, None);
        }
        let gap = GAP * ui.unit();
        let stride = ((room.w - gap) / games.len() as f32).min(WIDEST_TILE * ui.unit());
        let (text_size, side) = ((0.11 * stride).max(11.0), stride - gap);
        let (picture_height, caption_height) = ((0.8 * side).min(0.22 * room.h), 2.6 * text_size);
        let top = room.bottom() - gap - picture_height - caption_height;
        let left = room.center().x - (stride * games.len() as f32 - gap) / 2.0;
        let current = program.rules(shared.game()).map_or("", Rules::name);

        self.tiles.resize_with(games.len(), || None);
        let mut chosen = None;
        for (index, ((rules, title), slot)) in games.iter().zip(&mut self.tiles).enumerate() {
            let tile =
                Rect::new(left + stride * index as f32, top, side, picture_height + caption_height);
            let button = Button::new(*title, ()).main_if(rules.name() == current);
            if ui.blank_button(&button, tile) {
                chosen = Some(Action::ChooseGame(rules.name()));
            }
            let picture = Rect::new(tile.x + 3.0, tile.y + 3.0, tile.w - 6.0, picture_height - 3.0);
            ui.painter.fill(&Outline::rounded(picture, 3.0), look().background);
            if let Some(backdrop) = renewed(slot, program, rules, Choices::default()) {
                backdrop.show(ui, picture, is_moving);
            }
            let at = vec2(tile.center().x, tile.bottom() - caption_height / 2.0);
            ui.painter.wrapped_text(title, at, text_size, tile.w - 4.0, Align::Centre, look().text);
        }
        (Rect { h: (top - gap - room.y).max(1.0), ..room }, chosen)
    }
}

fn draw_logo(ui: &Ui, picture: Rect) {
    let Some(logo) = &look().logo else { return };
    let size = logo.size() * (picture.size() * vec2(0.7, 0.3) / logo.size()).min_element();
    let centre = vec2(picture.center().x, picture.y + 0.1 * picture.h + size.y / 2.0);
    ui.painter.image(logo, Sprite::new(centre, size));
}

/// The card's part of the window, and the pictures'.
fn split(ui: &Ui) -> (Rect, Rect) {
    let window = ui.window;
    if window.w > window.h {
        let width = (CARD_WIDTH * ui.unit()).min(0.5 * window.w).round();
        (Rect { x: window.w - width, w: width, ..window }, Rect { w: window.w - width, ..window })
    } else {
        let height = (CARD_HEIGHT * ui.unit()).min(0.6 * window.h).round();
        (
            Rect { y: window.h - height, h: height, ..window },
            Rect { h: window.h - height, ..window },
        )
    }
}

fn card(shared: &Shared, offer: &Offer) -> Result<Card<Action>> {
    let program = &shared.program;
    let open = |label, screen| Button::new(label, Action::Open(screen));
    let unless_left_out = |item, button| (!program.left_out.contains(&item)).then_some(button);
    let rules = program.rules(shared.game())?;
    let kind = program.view(rules.name(), rules.version()).ok();
    let mut card = Card::new(kind.as_ref().map_or(rules.name(), |kind| kind.title));
    let has_offer = offer.add_to(&mut card, program);

    let play = open("Play", |_| Ok(Screen::Opponents));
    let friend =
        unless_left_out(MenuItem::Friends, Button::new("Play a friend", Action::AskHowToHost));
    card.buttons([play].into_iter().chain(friend).map(|it| it.main_if(!has_offer)));
    let here = kind.as_ref().filter(|kind| kind.most_people > 1).and_then(|kind| {
        let label = if kind.most_people == 2 { "Two players here" } else { "More players here" };
        unless_left_out(MenuItem::PlayersHere, open(label, |_| Ok(Screen::People)))
    });
    let find =
        unless_left_out(MenuItem::Strangers, Button::new("Find an opponent", Action::ListRooms));
    card.buttons(find.into_iter().chain(here));
    if let Some(kind) = &kind {
        add_quietly(&mut card, choice_buttons(rules, kind, shared)?);
    }

    let has_others = program.games.newest().count() > 1;
    let rest = [
        unless_left_out(
            MenuItem::Friends,
            open("Join a friend", |_| Ok(Screen::Join(Prompt::for_link()))),
        ),
        unless_left_out(MenuItem::Replays, Button::new("Replays", Action::Go(Order::Library))),
        unless_left_out(
            MenuItem::Settings,
            open("Settings", |_| Ok(Screen::Settings(SettingsScreen::default()))),
        ),
        // The pictures cannot be reached by keys.
        has_others.then(|| open("Other games", |_| Ok(Screen::Games))),
        program.has_developer_tools.then(|| Button::new("Determinism", Action::CheckDeterminism)),
    ];
    let own = program
        .menu_entries
        .iter()
        .map(|&(label, entry)| Button::new(label, Action::Own(label, entry)));
    let quit = (!platform::IS_BROWSER).then(|| Button::new("Quit", Action::Go(Order::Quit)));
    add_quietly(&mut card, rest.into_iter().flatten().chain(own).chain(quit).collect());
    Ok(card)
}

/// Adds rows of up to three buttons. More would not fit a phone.
fn add_quietly(card: &mut Card<Action>, buttons: Vec<Button<Action>>) {
    let in_a_row = buttons.len().div_ceil(buttons.len().div_ceil(3).max(1));
    let mut buttons = buttons.into_iter().map(Button::quiet).peekable();
    while buttons.peek().is_some() {
        card.buttons(buttons.by_ref().take(in_a_row));
    }
}

/// Each button shows one choice, and cycles to the next when pressed.
fn choice_buttons(rules: &Rules, kind: &ViewKind, shared: &Shared) -> Result<Vec<Button<Action>>> {
    let choices = shared.choices_for(rules.name());
    let button = |title: &str, change| Button::next(title, Action::Choose(change));
    let mut buttons = Vec::new();
    if let Some((title, _)) = wrapping_get(kind.modes, choices.mode) {
        buttons.push(button(title, Choices::next_mode));
    }
    if let Some((title, _)) = choices.pick(rules, kind, &choices.setup(rules, kind)?) {
        buttons.push(button(&title, |choices| choices.pick += 1));
    }
    if let Some(title) = wrapping_get(kind.sides, choices.side) {
        buttons.push(button(title, |choices| choices.side += 1));
    }
    if let Some(title) = wrapping_get(kind.levels, choices.level) {
        let title = if choices.config.is_some() { "Your own start" } else { title };
        buttons.push(Button::next(title, Action::NextLevel(kind.levels.len())));
    }
    if kind.set_up.is_some() {
        let open =
            |shared: &Shared| Ok(Screen::Arranging(Box::new(super::Arranging::new(shared)?)));
        buttons.push(Button::new("Set up", Action::Open(open)));
    }
    if let Some(rule) = kind.room_rules.first() {
        let first = rule.shown_in(&choices.setup(rules, kind)?.config);
        let more = if kind.room_rules.len() > 1 { ", and more" } else { "" };
        let label = format!("{}: {first}{more}", rule.label);
        buttons.push(Button::new(label, Action::Open(|_| Ok(Screen::Rules))));
    }
    Ok(buttons)
}
