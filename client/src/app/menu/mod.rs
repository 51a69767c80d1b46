//! The menu, over a match that the computer plays by itself.

mod backdrop;
mod library;
mod settings;

use anyhow::Result;
use bitstep_arena::Seat;

use self::backdrop::Backdrop;
use self::library::Library;
use super::{Order, Shared};
use crate::platform;
use crate::ui::{Answer, Button, Card, Prompt, Ui, capitalised};
use crate::view::theme;

/// In characters; an invite is under a hundred.
const LINK_LIMIT: usize = 500;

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
        self.show_backdrop(ui, shared)?;
        let action = match &mut self.screen {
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
        let host = |over_internet| {
            Ok(Some(Order::Host { game: None, seats: Vec::new(), frames: None, over_internet }))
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
    card.buttons([open("Play the computer", |_| Ok(Screen::Levels)).main()]);
    let has_room = kind.is_some_and(|kind| kind.most_people > 1);
    card.buttons(
        has_room.then(|| Button::new("Two players here", Action::Play(vec![Seat::Human; 2]))),
    );
    let join =
        open("Join a friend", |_| Ok(Screen::Join(Prompt::new("Paste the link", "", LINK_LIMIT))));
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

fn levels(shared: &Shared) -> Result<Card<Action>> {
    let rules = shared.program.rules(shared.game.as_deref())?;
    let mut card = Card::new("Choose your opponent");
    card.text(
        shared.program.view(rules.name(), rules.version()).map_or("", |it| it.help),
        theme::QUIET,
    );
    let others = rules.setup(&serde_json::json!({}), 0)?.picks.len().saturating_sub(1);
    for (index, name) in rules.ai_names().into_iter().enumerate() {
        let seats = [vec![Seat::Human], vec![Seat::Ai(Some(name.to_owned())); others]].concat();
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
