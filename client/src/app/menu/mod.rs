//! The menu, whose screens lie over a match that the computer plays by itself.

mod arranging;
mod backdrop;
#[cfg(not(target_family = "wasm"))]
mod determinism;
mod finding;
mod home;
mod offer;
mod screen;

use anyhow::Result;
use bitstep_arena::Seat;
use bitstep_core::Rules;
use bitstep_core::text::capitalised;
use bitstep_net::{Invite, ServerUrl};

use self::arranging::Arranging;
use self::backdrop::{Backdrop, renewed};
use self::finding::{Finding, server_of_strangers};
use self::home::Home;
use self::screen::{Action, Screen};
use super::choices::Choices;
use super::help::add_help;
use super::order::{Joining, Order};
use super::shared::Shared;
use crate::MenuEntry;
use crate::hosting::{self, ServerChoice};
use crate::look::look;
use crate::platform::{self, GivenFile};
use crate::ui::{Answer, Button, Card, Ui};
use crate::view::{Hints, RoomRule, Step, ViewKind};

#[derive(Default)]
pub struct Menu {
    screen: Screen,
    backdrop: Option<Backdrop>,
    home: Home,
}

const HOME: Action = Action::Open(|_| Ok(Screen::Home));

impl Menu {
    pub fn asking_about_tab(joining: Joining) -> Self {
        Self { screen: Screen::OtherTab(joining), ..Self::default() }
    }

    pub fn asking_how_to_resume(name: String) -> Self {
        Self { screen: Screen::Friend(Some(name)), ..Self::default() }
    }

    pub fn seeking(shared: &Shared, tried: Vec<Invite>) -> Result<Self> {
        let finding = Box::new(Finding::seeking(shared, tried)?);
        Ok(Self { screen: Screen::Finding(finding), ..Self::default() })
    }

    pub fn is_asking_about_tab(&self) -> bool {
        matches!(self.screen, Screen::OtherTab(_))
    }

    /// Whether nothing moves, so that few frames need be drawn.
    pub fn is_resting(&self) -> bool {
        self.is_at_home() && self.home.is_resting
    }

    pub fn is_at_home(&self) -> bool {
        matches!(self.screen, Screen::Home)
    }

    /// Returns the files unless the current screen takes them.
    pub fn offer_files(&mut self, files: Vec<GivenFile>) -> Option<Vec<GivenFile>> {
        #[cfg(not(target_family = "wasm"))]
        if let Screen::Determinism(screen) = &mut self.screen {
            screen.compare(files);
            return None;
        }
        Some(files)
    }

    pub fn show_backdrop(&mut self, ui: &Ui, shared: &Shared) -> Result<()> {
        let rules = shared.program.rules(shared.game())?;
        let choices = shared.choices_for(rules.name());
        if let Some(backdrop) = renewed(&mut self.backdrop, &shared.program, rules, choices) {
            backdrop.show(ui, ui.window, !ui.controls.hints.wants_less_motion);
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Result<Option<Order>> {
        if !matches!(self.screen, Screen::Arranging(_) | Screen::Home) {
            self.show_backdrop(ui, shared)?;
        }
        let action = match &mut self.screen {
            Screen::Arranging(arranging) => arranging.show(ui, shared).then_some(HOME),
            Screen::Home => {
                let rules = shared.program.rules(shared.game())?;
                let choices = shared.choices_for(rules.name());
                let backdrop = renewed(&mut self.backdrop, &shared.program, rules, choices);
                self.home.show(ui, shared, backdrop)?
            }
            Screen::Opponents => opponents(shared, &ui.controls.hints)?.show(ui),
            Screen::People => people_here(shared, &ui.controls.hints)?.show(ui),
            Screen::Rules => common_rules(shared)?.show(ui),
            Screen::Friend(resumed) => friend(shared, resumed.as_deref()).show(ui),
            Screen::OtherTab(joining) => other_tab(joining).show(ui),
            Screen::Finding(finding) => finding.show(ui, shared)?.map(Action::Go),
            Screen::Text(title, text) => {
                let mut card = Card::new(*title);
                text.lines().for_each(|line| card.text(line, look().text));
                card.buttons([Button::escape("Back", HOME).main()]);
                card.show(ui)
            }
            Screen::Games => games(shared).show(ui),
            Screen::Settings(settings) => settings.show(ui, shared).then_some(HOME),
            #[cfg(not(target_family = "wasm"))]
            Screen::Determinism(screen) => screen.show(ui, shared).then_some(HOME),
            Screen::Join(prompt) => match prompt.show(ui) {
                Some(Answer::Text(link)) => match Joining::pasted(&link) {
                    Ok(joining) => Some(Action::Go(Order::Open(joining))),
                    Err(error) => {
                        prompt.refuse(error);
                        None
                    }
                },
                Some(Answer::Cancelled) => Some(HOME),
                None => None,
            },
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
            Action::Host(server) => return host(shared, server),
            // Only a page from the club server can rejoin its room after a reload.
            Action::ListRooms if platform::IS_BROWSER && hosting::why_not_here().is_some() => {
                platform::go_to(&server_of_strangers(shared)?.to_string());
            }
            Action::ListRooms if server_of_strangers(shared).is_err() => {
                shared.toast.say("Strangers meet on a server. Give its address, and try again");
                let prompt = crate::ui::Prompt::for_server(&shared.settings.server);
                self.screen = Screen::Settings(super::settings::SettingsScreen::Server(prompt));
            }
            Action::ListRooms => self.screen = Screen::Finding(Box::new(Finding::listing(shared)?)),
            Action::Own(title, MenuEntry::Text(text)) => self.screen = Screen::Text(title, text),
            Action::Own(_, MenuEntry::Call(function)) => function(),
            Action::DismissOffer => self.home.offer.dismiss()?,
            Action::AskHowToHost
                if platform::IS_BROWSER
                    && shared.settings.server.is_empty()
                    && hosting::why_not_here().is_none() =>
            {
                return host(shared, ServerChoice::Own);
            }
            Action::AskHowToHost => self.screen = Screen::Friend(None),
            #[cfg(not(target_family = "wasm"))]
            Action::CheckDeterminism => self.screen = Screen::Determinism(Box::default()),
            #[cfg(target_family = "wasm")]
            Action::CheckDeterminism => platform::page::go_to_report(),
            Action::BringHere(joining) => {
                platform::bring_here(&joining.invite, joining.is_watching)
            }
            Action::ChooseGame(game) => {
                shared.choose_game(game);
                self.screen = Screen::Home;
            }
            Action::Choose(change) => {
                let game = shared.program.rules(shared.game())?.name();
                shared.change_choices(game, change);
            }
            Action::NextLevel(count) => {
                let game = shared.program.rules(shared.game())?.name();
                shared.change_choices(game, |choices| choices.next_level(count));
            }
            Action::StepRule(rule, way) => step_rule(shared, rule, way)?,
            Action::Go(order) => return Ok(Some(order)),
        }
        Ok(None)
    }
}

fn step_rule(shared: &mut Shared, rule: RoomRule, way: Step) -> Result<()> {
    let (rules, kind, mut choices) = chosen(shared)?;
    let Some(number) = rule.stepped(&choices.setup(rules, &kind)?.config, way) else {
        return Ok(());
    };
    choices.rules.insert(rule.key.to_owned(), number);
    // Fails before saving a number that the game rejects.
    choices.setup(rules, &kind)?;
    shared.change_choices(rules.name(), |kept| *kept = choices);
    Ok(())
}

/// The game selected in the menu, its view, and the player's choices for it.
fn chosen(shared: &Shared) -> Result<(&Rules, ViewKind, Choices)> {
    let rules = shared.program.rules(shared.game())?;
    let kind = shared.program.view(rules.name(), rules.version())?;
    Ok((rules, kind, shared.choices_for(rules.name())))
}

fn host(shared: &Shared, server: ServerChoice) -> Result<Option<Order>> {
    let rules = shared.program.rules(shared.game())?;
    // Only a page from the club server can rejoin the room after a reload.
    if platform::IS_BROWSER
        && let ServerChoice::Club(club) = &server
    {
        platform::go_to(&format!("{club}/?host&game={}", rules.name()));
        return Ok(None);
    }
    let kind = shared.program.view(rules.name(), rules.version());
    let own_seat = kind.map_or(0, |kind| shared.choices_for(rules.name()).seat(&kind));
    // The player gets the first seat that is not listed.
    let seats = vec![Seat::Remote; own_seat];
    Ok(Some(Order::Host { game: None, seats, frames: None, server }))
}

fn common_rules(shared: &Shared) -> Result<Card<Action>> {
    let (rules, kind, choices) = chosen(shared)?;
    let config = choices.setup(rules, &kind)?.config;
    let mut card = Card::new("Rules");
    for &rule in kind.room_rules {
        let [less, more] = [Step::Less, Step::More].map(|way| Action::StepRule(rule, way));
        card.stepper(rule.label, rule.shown_in(&config).to_string(), less, more);
    }
    card.buttons([Button::escape("Done", HOME).main()]);
    Ok(card)
}

fn people_here(shared: &Shared, hints: &Hints) -> Result<Card<Action>> {
    let (rules, kind, choices) = chosen(shared)?;
    let setup = choices.setup(rules, &kind)?;
    let most = kind.most_people.min(setup.picks.len());
    let mut card = Card::new(if most == 2 { "Two players" } else { "How many of you?" });
    add_help(&mut card, &kind, &setup.config, hints, most);
    let team = rules.start(&setup)?.teams().iter().find(|team| team.seats.len() > 1).cloned();
    card.buttons(team.as_ref().map(|team| {
        let who = |seat| if team.seats[..2].contains(&seat) { Seat::Human } else { Seat::Ai(None) };
        Button::new(
            "Two in one team",
            Action::Play((0..=u8::MAX).take(setup.picks.len()).map(who).collect()),
        )
    }));
    card.buttons((2..=most).map(|people| {
        let label = match most {
            2 if team.is_some() => "Against each other".to_owned(),
            2 => "Start".to_owned(),
            _ => format!("{people} players"),
        };
        let button = Button::new(label, Action::Play(vec![Seat::Human; people]));
        if people == 2 { button.main() } else { button }
    }));
    card.buttons([Button::escape("Back", HOME)]);
    Ok(card)
}

fn opponents(shared: &Shared, hints: &Hints) -> Result<Card<Action>> {
    let (rules, kind, choices) = chosen(shared)?;
    let mut card = Card::new("Choose your opponent");
    let setup = choices.setup(rules, &kind)?;
    add_help(&mut card, &kind, &setup.config, hints, 1);
    let (count, own_seat) = (setup.picks.len(), choices.seat(&kind));
    let start = rules.start(&setup)?;
    let own_team = start.teams().iter().find(|team| team.has(own_seat as u8));
    let mut names = rules.ai_names();
    let place = |name: &str| kind.opponents.iter().position(|(listed, _)| *listed == name);
    names.sort_by_key(|name| place(name).unwrap_or(usize::MAX));
    let ais = names.into_iter().map(|name| (name, Seat::Ai(Some(name.to_owned()))));
    let stand_in = rules.ai_names().is_empty().then_some(("one that does nothing", Seat::Idle));
    for (index, (name, opponent)) in ais.chain(stand_in).enumerate() {
        let who = |seat: usize| match own_team {
            _ if seat == own_seat => Seat::Human,
            Some(team) if team.has(seat as u8) && opponent != Seat::Idle => Seat::Ai(None),
            _ => opponent.clone(),
        };
        let seats = (0..count).map(who).collect();
        let note = place(name).map(|place| format!(" ({})", kind.opponents[place].1));
        let button =
            Button::new(capitalised(name) + &note.unwrap_or_default(), Action::Play(seats));
        card.buttons([if index == 0 { button.main() } else { button }]);
    }
    card.buttons([Button::escape("Back", HOME)]);
    Ok(card)
}

fn friend(shared: &Shared, resumed: Option<&str>) -> Card<Action> {
    let host = |server| match resumed {
        Some(name) => Action::Go(Order::Resume { name: name.to_owned(), server }),
        None => Action::Host(server),
    };
    let mut card = Card::new("Where is your friend?");
    let own_label = if platform::IS_BROWSER { "On this site" } else { "On this network" };
    let own = match hosting::why_not_here() {
        Some(reason) => {
            card.text(reason, look().text);
            None
        }
        None => Some(Button::new(own_label, host(ServerChoice::Own))),
    };
    match shared.settings.server.parse::<ServerUrl>() {
        // The club's own page would not have this page's replays.
        Ok(_) if platform::IS_BROWSER && resumed.is_some() => card.buttons(own.map(Button::main)),
        Ok(club) => {
            card.text(format!("Your club's server is {club}"), look().quiet);
            let on_club = Button::new("On the club server", host(ServerChoice::Club(club)));
            card.buttons([on_club.main()]);
            card.buttons(own);
        }
        Err(_) if shared.settings.server.trim().is_empty() => card.buttons(own.map(Button::main)),
        Err(error) => {
            card.text(
                format!("The club server in the settings is unusable: {error}"),
                look().warning,
            );
            card.buttons(own.map(Button::main));
        }
    }
    if let Some(third_parties) = hosting::third_parties() {
        card.buttons([Button::new("Over the internet", host(ServerChoice::Tunnel))]);
        card.text(third_parties, look().quiet);
    }
    card.buttons([Button::escape("Back", HOME)]);
    card
}

fn other_tab(joining: &Joining) -> Card<Action> {
    let mut card = Card::new("You are in this room already");
    card.text("It is open in another tab. You can move your place here.", look().text);
    card.buttons([Button::new("Play here", Action::BringHere(joining.clone())).main()]);
    let anew = if joining.is_watching { "Only watch here" } else { "Join as someone else" };
    card.buttons([Button::new(anew, Action::Go(Order::Join(joining.clone())))]);
    card.buttons([Button::escape("Menu", HOME)]);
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
