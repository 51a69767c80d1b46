//! The menu, over a match that the computer plays by itself.

mod arranging;
mod backdrop;
mod library;
mod settings;

use anyhow::Result;
use bitstep_arena::Seat;
use bitstep_core::Rules;
use bitstep_core::text::capitalised;

use self::arranging::Arranging;
use self::backdrop::Backdrop;
use self::library::{Exit, Library};
use super::choices::{Choices, wrapping_get};
use super::order::Order;
use super::shared::Shared;
use crate::hosting;
use crate::platform::{self, Answer};
use crate::ui::{Button, Card, Prompt, Ui};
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
    Host {
        over_internet: bool,
    },
    AskHowToHost,
    ChooseGame(&'static str),
    /// Goes on to the next mode, pick or side.
    Choose(fn(&mut Choices)),
    Go(Order),
}

const HOME: Action = Action::Open(|_| Ok(Screen::Home));

impl Menu {
    pub fn show_backdrop(&mut self, ui: &Ui, shared: &Shared) -> Result<()> {
        let rules = shared.program.rules(shared.game.as_deref())?;
        if self.backdrop.as_ref().is_none_or(|backdrop| !backdrop.is_playing(rules)) {
            self.backdrop = Backdrop::new(&shared.program, rules).ok();
        }
        if let Some(backdrop) = &mut self.backdrop {
            backdrop.show(ui);
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Result<Option<Order>> {
        if !matches!(self.screen, Screen::Arranging(_)) {
            self.show_backdrop(ui, shared)?;
        }
        let action = match &mut self.screen {
            Screen::Arranging(arranging) => arranging.show(ui, shared).then_some(HOME),
            Screen::Home => home(shared)?.show(ui),
            Screen::Levels => levels(shared)?.show(ui),
            Screen::Friend(third_parties) => friend(third_parties).show(ui),
            Screen::Games => games(shared).show(ui),
            Screen::Settings => show_settings(ui, shared),
            Screen::Replays(library) => match library.show(ui, &shared.program) {
                Some(Exit::View(names)) => Some(Action::Go(Order::View(names))),
                Some(Exit::Back) => Some(HOME),
                None => None,
            },
            Screen::Join(prompt) => match prompt.show(ui) {
                Some(Answer::Text(link)) => {
                    self.screen = Screen::Home;
                    let invite = link.parse()?;
                    Some(Action::Go(Order::Join { invite, seats: Vec::new(), is_watching: false }))
                }
                Some(Answer::Cancelled) => Some(HOME),
                None => None,
            },
            Screen::Name(prompt) => prompt.show(ui).map(|answer| {
                if let Answer::Text(name) = answer {
                    shared.change_settings(|settings| settings.name = name);
                }
                Action::Open(|_| Ok(Screen::Settings))
            }),
        };
        match action {
            Some(action) => self.carry_out(action, shared),
            None => Ok(None),
        }
    }

    fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Result<Option<Order>> {
        match action {
            Action::Open(screen) => self.screen = screen(shared)?,
            Action::Play(seats) => {
                return Ok(Some(Order::Play { game: None, seats, frames: None }));
            }
            Action::Host { over_internet } => return host(shared, over_internet).map(Some),
            Action::AskHowToHost => match hosting::third_parties() {
                Some(named) => self.screen = Screen::Friend(named),
                None => return host(shared, false).map(Some),
            },
            Action::ChooseGame(game) => {
                shared.game = Some(game.to_owned());
                self.screen = Screen::Home;
            }
            Action::Choose(change) => {
                let game = shared.program.rules(shared.game.as_deref())?.name();
                change(shared.choices_mut(game));
            }
            Action::Go(order) => return Ok(Some(order)),
        }
        Ok(None)
    }
}

fn host(shared: &Shared, over_internet: bool) -> Result<Order> {
    let rules = shared.program.rules(shared.game.as_deref())?;
    let kind = shared.program.view(rules.name(), rules.version());
    let own_seat = kind.map_or(0, |kind| shared.choices_for(rules.name()).seat(&kind));
    // The person gets the first seat that is not given.
    let seats = vec![Seat::Remote; own_seat];
    Ok(Order::Host { game: None, seats, frames: None, over_internet })
}

fn show_settings(ui: &mut Ui, shared: &mut Shared) -> Option<Action> {
    match settings::card(&shared.settings).show(ui)? {
        settings::Press::Change(change) => {
            change.apply(shared);
            None
        }
        settings::Press::Name => {
            Some(Action::Open(|shared| Ok(Screen::Name(Prompt::for_name(&shared.settings.name)))))
        }
        settings::Press::Back => Some(HOME),
    }
}

fn home(shared: &Shared) -> Result<Card<Action>> {
    let open = |label, screen| Button::new(label, Action::Open(screen));
    let rules = shared.program.rules(shared.game.as_deref())?;
    let kind = shared.program.view(rules.name(), rules.version()).ok();
    let mut card = Card::new(kind.as_ref().map_or(rules.name(), |kind| kind.title));
    if let Some(kind) = &kind {
        card.buttons(choice_buttons(rules, kind, shared)?);
    }
    card.buttons([open("Play the computer", |_| Ok(Screen::Levels)).main()]);
    if kind.is_some_and(|kind| kind.most_people > 1) {
        card.buttons([Button::new("Two players here", Action::Play(vec![Seat::Human; 2]))]);
    }
    let join = open("Join a friend", |_| Ok(Screen::Join(Prompt::for_link())));
    card.buttons([Button::new("Play a friend", Action::AskHowToHost), join]);

    let mut row = vec![open("Replays", |_| Ok(Screen::Replays(Library::new()?)))];
    if shared.program.games.newest().count() > 1 {
        row.push(open("Other games", |_| Ok(Screen::Games)));
    }
    card.buttons(row);

    let mut row = vec![open("Settings", |_| Ok(Screen::Settings))];
    if !platform::IS_BROWSER {
        row.push(Button::new("Quit", Action::Go(Order::Quit)));
    }
    card.buttons(row);
    Ok(card)
}

/// Each button shows a choice, and goes on to the next.
fn choice_buttons(rules: &Rules, kind: &ViewKind, shared: &Shared) -> Result<Vec<Button<Action>>> {
    let choices = shared.choices_for(rules.name());
    let button = |title: &str, change| Button::new(format!("{title}  »"), Action::Choose(change));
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
    if !kind.arranging_help.is_empty() {
        let open = |shared: &Shared| Ok(Screen::Arranging(Box::new(Arranging::new(shared)?)));
        buttons.push(Button::new("Set up", Action::Open(open)));
    }
    Ok(buttons)
}

fn levels(shared: &Shared) -> Result<Card<Action>> {
    let rules = shared.program.rules(shared.game.as_deref())?;
    let mut card = Card::new("Choose your opponent");
    let kind = shared.program.view(rules.name(), rules.version())?;
    let choices = shared.choices_for(rules.name());
    card.text(kind.help, theme::QUIET);
    let count = choices.setup(rules, &kind)?.picks.len();
    let ais = rules.ai_names().into_iter().map(|name| (name, Seat::Ai(Some(name.to_owned()))));
    let stand_in = rules.ai_names().is_empty().then_some(("one that does nothing", Seat::Idle));
    for (index, (name, opponent)) in ais.chain(stand_in).enumerate() {
        let who = |seat| if seat == choices.seat(&kind) { Seat::Human } else { opponent.clone() };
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
        card.buttons(kind.map(|kind| Button::new(kind.title, Action::ChooseGame(rules.name()))));
    }
    card.buttons([Button::escape("Back", HOME)]);
    card
}
