//! The app's pages, and which page each `Order` opens.

use anyhow::{Context, Result};
use bitstep_arena::Seat;
use bitstep_core::Setup;
use bitstep_net::Hosting;
use bitstep_runtime::{Driver, Lineup, LocalOptions, Preferences, Resumable};

use super::menu::Menu;
use super::order::{Joining, Order};
use super::play::MatchPage;
use super::replays::Replays;
use super::shared::Shared;
use crate::failure::Failure;
use crate::hosting::ServerChoice;
use crate::program::Program;
use crate::running::Running;
use crate::{hosting, platform};

pub enum Page {
    Menu(Box<Menu>),
    Match(Box<MatchPage>),
    Replays(Box<Replays>),
    Closing,
}

impl Page {
    pub fn open(order: Order, shared: &Shared) -> Result<Self, Failure> {
        let Shared { program, out, .. } = shared;
        let options = program.runtime_options();
        let one_person = Preferences::named(&shared.settings.name);
        let mut is_dealt = false;
        let mut running = match order {
            Order::Menu => return Ok(Self::Menu(Box::default())),
            Order::Quit => return Ok(Self::Closing),
            Order::Library => return Ok(Self::Replays(Box::new(Replays::listing()?))),
            Order::View { names, frame, origin } => {
                let replays = Replays::watching(&names, frame, origin, program)?;
                return Ok(Self::Replays(Box::new(replays)));
            }
            Order::Play { game, seats, frames } => {
                let NewMatch { setup, preferences, has_new_start } = new_match(game, shared)?;
                is_dealt = has_new_start;
                let lineup = Lineup::local(&seats, setup.picks.len(), preferences)?;
                let mut local = LocalOptions::new(setup);
                local.frame_limit = frames;
                Running::new(Driver::local(local, lineup, options)?, *out)
            }
            Order::TakeOver { setup, replay, frame, seat } => {
                // The player gets the first seat that is not listed.
                let seats_before = vec![Seat::Ai(None); seat.into()];
                let lineup = Lineup::local(&seats_before, setup.picks.len(), one_person)?;
                let mut local = LocalOptions::new(setup);
                local.take_over = Some((replay, frame));
                Running::new(Driver::local(local, lineup, options)?, *out)
            }
            Order::Host { game, seats, frames, server } => {
                let NewMatch { setup, preferences, .. } = new_match(game, shared)?;
                let lineup = Lineup::host(&seats, setup.picks.len(), preferences)?;
                let mut hosting = Hosting::new(setup, lineup.guest_seats());
                hosting.frame_limit = frames;
                let server = hosting::server_for_menu(program, server)?;
                Running::host(server, hosting, None, lineup, options, *out)?
            }
            Order::Find(tried) => return Ok(Self::Menu(Box::new(Menu::seeking(shared, tried)?))),
            Order::JoinStrangers { invite, tried } => {
                let mut preferences = one_person;
                preferences.most_people = program.most_people();
                let lineup = Lineup::guest(&[], preferences)?;
                let running =
                    Running::join_strangers(program, invite.clone(), lineup, options, *out)?;
                let mut page = MatchPage::new(running, false);
                page.running.is_from_search = true;
                page.tried = tried.map(|tried| [tried, vec![invite]].concat());
                return Ok(Self::Match(Box::new(page)));
            }
            Order::HostStrangers(server) => {
                let NewMatch { setup, preferences, .. } = new_match(None, shared)?;
                let seats = [Seat::Human, Seat::Open(None)];
                let lineup = Lineup::host(&seats, setup.picks.len(), preferences)?;
                let mut hosting = Hosting::new(setup, lineup.guest_seats());
                hosting.is_public = true;
                let server = hosting::server_for_menu(program, ServerChoice::Club(server))?;
                let mut running = Running::host(server, hosting, None, lineup, options, *out)?;
                running.is_from_search = true;
                return Ok(Self::Match(Box::new(MatchPage::new(running, false))));
            }
            Order::AskHowToResume(name)
                if platform::IS_BROWSER && hosting::why_not_here().is_none() =>
            {
                return Self::open(Order::Resume { name, server: ServerChoice::Own }, shared);
            }
            Order::AskHowToResume(name) => {
                return Ok(Self::Menu(Box::new(Menu::asking_how_to_resume(name))));
            }
            Order::Resume { name, server } => {
                let unfinished = open_unfinished(&name, program)?;
                let setup = unfinished.setup().clone();
                let seats = unfinished.seats(&one_person.name, Seat::Human);
                let lineup = Lineup::host(&seats, seats.len(), one_person)?;
                let hosting = Hosting::new(setup, lineup.guest_seats());
                let server = hosting::server_for_menu(program, server)?;
                Running::host(server, hosting, Some(unfinished), lineup, options, *out)?
            }
            Order::Open(joining)
                if platform::is_open_elsewhere(&joining.invite, joining.is_watching) =>
            {
                return Ok(Self::Menu(Box::new(Menu::asking_about_tab(joining))));
            }
            Order::Open(joining) | Order::Join(joining) => {
                let Joining { invite, seats, is_watching } = joining;
                let mut preferences = one_person;
                preferences.most_people = program.most_people();
                let lineup = match is_watching {
                    true => Lineup::spectator(preferences),
                    false => Lineup::guest(&seats, preferences)?,
                };
                Running::join(program, invite, lineup, options, *out)?
            }
        };
        // In a room, a person must press Ready: they may be away, sending the link.
        if running.is_online() && running.driver.lineup().has_people() {
            running.driver.set_ready(false);
        }
        let mut page = MatchPage::new(running, false);
        page.is_dealt = is_dealt;
        Ok(Self::Match(Box::new(page)))
    }

    /// Whether this is the replay that the browser's URL names.
    pub fn is_linked(&self) -> bool {
        matches!(self, Self::Replays(replays) if replays.is_linked())
    }

    /// Whether a browser's Back should leave this screen, and not the site.
    pub fn catches_back(&self) -> bool {
        match self {
            Self::Menu(menu) => !menu.is_at_home(),
            _ => !self.is_linked(),
        }
    }

    /// Saves the viewer's position, so that reloading a browser tab returns to the replay.
    pub fn keep_viewer_for_tab(&self) {
        let bookmark = match self {
            Self::Replays(replays) => replays.bookmark(),
            Self::Match(page) => page.replays().and_then(Replays::bookmark),
            _ => None,
        };
        platform::keep_viewer_for_tab(&serde_json::json!(bookmark).to_string());
    }

    pub fn as_match(&self) -> Option<&MatchPage> {
        if let Self::Match(page) = self { Some(page) } else { None }
    }
}

fn open_unfinished(name: &str, program: &Program) -> Result<Resumable> {
    let open =
        || anyhow::Ok(Resumable::open(name, &platform::read_replay(name, 0)?, &program.games)?);
    open().context("cannot resume that match")
}

struct NewMatch {
    setup: Setup,
    preferences: Preferences,
    has_new_start: bool,
}

/// A match of the named game, or else of the menu's game, with the player's choices from the menu. A
/// start is dealt only if no game is named.
fn new_match(game: Option<String>, shared: &Shared) -> Result<NewMatch> {
    let rules = shared.program.rules(game.as_deref().or(shared.game()))?;
    let kind = shared.program.view(rules.name(), rules.version())?;
    let choices = shared.choices_for(rules.name());
    let dealt = if game.is_none() { choices.deal(rules, &kind)? } else { None };
    let has_new_start = dealt.is_some();
    let setup = dealt.map_or_else(|| choices.setup(rules, &kind), Ok)?;
    let mut preferences = Preferences::named(&shared.settings.name);
    preferences.pick = choices.pick(rules, &kind, &setup).map(|(_, pick)| pick);
    preferences.most_people = kind.most_people;
    Ok(NewMatch { setup, preferences, has_new_start })
}
