//! The menu, over a match that the computer plays by itself.

mod arranging;
mod backdrop;
mod library;
mod settings;

use anyhow::Result;
use bitstep_arena::Seat;
use bitstep_core::Rules;

use self::arranging::Arranging;
use self::backdrop::Backdrop;
use self::library::Library;
use super::wishes::{self, Wishes};
use super::{Order, Shared};
use crate::platform;
use crate::ui::{Answer, Button, Card, Prompt, Ui, capitalised};
use crate::view::{ViewKind, theme};

#[derive(Default)]
pub struct Menu {
    screen: Screen,
    backdrop: Option<Backdrop>,
}

#[derive(Default)]
enum Screen {
    #[default]
    Home,
    Levels,
    /// With whom hosting over the internet involves.
    Friend(String),
    Join(Prompt),
    Replays(Library),
    Games,
    Arranging(Box<Arranging>),
    Settings,
    Name(Prompt),
}

#[derive(Clone)]
enum Action {
    Open(fn(&Shared) -> Result<Screen>),
    Play(Vec<Seat>),
    Host { over_internet: bool },
    AskHowToHost,
    Choose(&'static str),
    Wish(fn(&mut Wishes)),
    Change(settings::Change),
    Go(Order),
}

const HOME: Action = Action::Open(|_| Ok(Screen::Home));

impl Menu {
    pub(super) fn show_backdrop(&mut self, ui: &Ui, shared: &Shared) -> Result<()> {
        let rules = shared.program.rules(shared.game.as_deref())?;
        if self.backdrop.as_ref().is_none_or(|it| !it.is_playing(rules)) {
            self.backdrop = Backdrop::new(&shared.program, rules).ok();
        }
        self.backdrop.iter_mut().for_each(|backdrop| backdrop.show(ui));
        Ok(())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Result<Option<Order>> {
        if !matches!(self.screen, Screen::Arranging(_)) {
            self.show_backdrop(ui, shared)?;
        }
        let action = match &mut self.screen {
            Screen::Arranging(arranging) => arranging.show(ui, shared).then_some(HOME),
            Screen::Home => home(shared)?.show(ui),
            Screen::Levels => levels(shared)?.show(ui),
            Screen::Friend(third_parties) => friend(third_parties).show(ui),
            Screen::Games => games(shared).show(ui),
            Screen::Settings => settings::card(&shared.settings).show(ui),
            Screen::Replays(library) => library.show(ui, &shared.program),
            Screen::Join(prompt) => match prompt.show(ui) {
                Some(Answer::Text(link)) => {
                    self.screen = Screen::Home;
                    Some(Action::Go(Order::Join {
                        invite: link.parse()?,
                        seats: Vec::new(),
                        is_watching: false,
                    }))
                }
                answer => answer.and(Some(HOME)),
            },
            Screen::Name(prompt) => prompt.show(ui).map(|answer| {
                if let Answer::Text(name) = answer {
                    shared.change_settings(|settings| settings.name = name);
                }
                Action::Open(|_| Ok(Screen::Settings))
            }),
        };
        action.map_or(Ok(None), |action| self.carry_out(action, shared))
    }

    fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Result<Option<Order>> {
        let rules = shared.program.rules(shared.game.as_deref())?;
        let (game, kind) = (rules.name(), shared.program.view(rules.name(), rules.version()));
        let seat = kind.map_or(0, |kind| shared.wishes_for(game).seat(&kind));
        let host = |over_internet| {
            let seats = vec![Seat::Remote; seat];
            Ok(Some(Order::Host { game: None, seats, frames: None, over_internet }))
        };
        match action {
            Action::Open(screen) => self.screen = screen(shared)?,
            Action::Play(seats) => {
                return Ok(Some(Order::Play { game: None, seats, frames: None }));
            }
            Action::Host { over_internet } => return host(over_internet),
            Action::AskHowToHost => match platform::third_parties() {
                Some(named) => self.screen = Screen::Friend(named),
                None => return host(false),
            },
            Action::Choose(game) => {
                (shared.game, self.screen) = (Some(game.to_owned()), Screen::Home)
            }
            Action::Wish(change) => shared.change_wishes(game, change),
            Action::Change(change) => change.apply(shared),
            Action::Go(order) => return Ok(Some(order)),
        }
        Ok(None)
    }
}

fn home(shared: &Shared) -> Result<Card<Action>> {
    let open = |label, screen| Button::new(label, Action::Open(screen));
    let rules = shared.program.rules(shared.game.as_deref())?;
    let kind = shared.program.view(rules.name(), rules.version()).ok();
    let mut card = Card::new(kind.as_ref().map_or(rules.name(), |kind| kind.title));
    if let Some(kind) = &kind {
        add_wishes(&mut card, rules, kind, shared)?;
    }
    card.buttons([open("Play the computer", |_| Ok(Screen::Levels)).main()]);
    let has_room = kind.is_some_and(|kind| kind.most_people > 1);
    card.buttons(
        has_room.then(|| Button::new("Two players here", Action::Play(vec![Seat::Human; 2]))),
    );
    let join = open("Join a friend", |_| Ok(Screen::Join(Prompt::for_link())));
    card.buttons([Button::new("Play a friend", Action::AskHowToHost), join]);
    let has_others = shared.program.games.newest().count() > 1;
    let others = has_others.then(|| open("Other games", |_| Ok(Screen::Games)));
    card.buttons(
        [open("Replays", |_| Ok(Screen::Replays(Library::new()?)))].into_iter().chain(others),
    );
    let quit = (!platform::IS_BROWSER).then(|| Button::new("Quit", Action::Go(Order::Quit)));
    card.buttons([open("Settings", |_| Ok(Screen::Settings))].into_iter().chain(quit));
    Ok(card)
}

/// Each button goes on to the next choice.
fn add_wishes(
    card: &mut Card<Action>,
    rules: &Rules,
    kind: &ViewKind,
    shared: &Shared,
) -> Result<()> {
    let wishes = shared.wishes_for(rules.name());
    let next = |title: &str, change| Button::new(format!("{title}  »"), Action::Wish(change));
    let mode = wishes::at(kind.modes, wishes.mode)
        .map(|(title, _)| next(title, |it| (it.mode, it.pick, it.config) = (it.mode + 1, 0, None)));
    let pick = wishes
        .pick(rules, kind, &wishes.setup(rules, kind)?)
        .map(|(title, _)| next(&title, |it| it.pick += 1));
    let side = wishes::at(kind.sides, wishes.side).map(|title| next(title, |it| it.side += 1));
    let arrange = Button::new(
        "Set up",
        Action::Open(|shared| Ok(Screen::Arranging(Box::new(Arranging::new(shared)?)))),
    );
    card.buttons(
        [mode, pick, side, (!kind.arranging_help.is_empty()).then_some(arrange)]
            .into_iter()
            .flatten(),
    );
    Ok(())
}

fn levels(shared: &Shared) -> Result<Card<Action>> {
    let rules = shared.program.rules(shared.game.as_deref())?;
    let mut card = Card::new("Choose your opponent");
    let (kind, wishes) =
        (shared.program.view(rules.name(), rules.version())?, shared.wishes_for(rules.name()));
    card.text(kind.help, theme::QUIET);
    let count = wishes.setup(rules, &kind)?.picks.len();
    let ais = rules.ai_names().into_iter().map(|name| (name, Seat::Ai(Some(name.to_owned()))));
    let stand_in = rules.ai_names().is_empty().then_some(("one that does nothing", Seat::Idle));
    for (index, (name, opponent)) in ais.chain(stand_in).enumerate() {
        let who = |seat| if seat == wishes.seat(&kind) { Seat::Human } else { opponent.clone() };
        let seats = (0..count).map(who).collect();
        let button = Button::new(capitalised(name), Action::Play(seats));
        card.buttons([if index == 0 { button.main() } else { button }]);
    }
    card.buttons([Button::escape("Back", HOME)]);
    Ok(card)
}

fn friend(third_parties: &str) -> Card<Action> {
    let mut card = Card::new("Where is your friend?");
    card.buttons([Button::new("On this network", Action::Host { over_internet: false }).main()]);
    card.buttons([Button::new("Over the internet", Action::Host { over_internet: true })]);
    card.text(third_parties, theme::QUIET);
    card.buttons([Button::escape("Back", HOME)]);
    card
}

fn games(shared: &Shared) -> Card<Action> {
    let mut card = Card::new("Games");
    for rules in shared.program.games.newest() {
        let kind = shared.program.view(rules.name(), rules.version());
        card.buttons(kind.map(|kind| Button::new(kind.title, Action::Choose(rules.name()))));
    }
    card.buttons([Button::escape("Back", HOME)]);
    card
}
