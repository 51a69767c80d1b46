//! What the player asks for, and the page that follows.

use std::sync::Arc;

use bitstep_arena::Seat;
use bitstep_core::{Rules, Setup};
use bitstep_net::{Hosting, Invite};

use super::play::MatchPage;
use super::viewer::Viewer;
use super::{Page, Shared};
use crate::driver::{Company, Driver, Lineup, LocalSource, OnlineSource, Source};
use crate::failure::Failure;
use crate::platform::{self, Destination};

/// With no game named, it is the one that the menu is about.
#[derive(Clone)]
pub enum Order {
    Play {
        game: Option<String>,
        seats: Vec<Seat>,
        frames: Option<u32>,
    },
    Host {
        game: Option<String>,
        seats: Vec<Seat>,
        frames: Option<u32>,
        over_internet: bool,
    },
    Join {
        invite: Invite,
        seats: Vec<Seat>,
        is_watching: bool,
    },
    /// One replay, or two to compare.
    View(Vec<String>),
    TakeOver {
        setup: Setup,
        replay: Arc<[u8]>,
        frame: u32,
        seat: u8,
    },
    Menu,
    Quit,
}

impl Order {
    pub(super) fn page(self, shared: &Shared) -> Result<Page, Failure> {
        let Shared { program, settings, .. } = shared;
        let company =
            |most_people| Company { name: settings.name.clone(), pick: None, most_people };
        let new_match = |game: Option<String>| -> anyhow::Result<(&Rules, Setup, Company)> {
            let rules = program.rules(game.as_deref().or(shared.game.as_deref()))?;
            let (kind, wishes) =
                (program.view(rules.name(), rules.version())?, shared.wishes_for(rules.name()));
            let setup = wishes.setup(rules, &kind)?;
            let pick = wishes.pick(rules, &kind, &setup).map(|(_, pick)| pick);
            Ok((rules, setup, Company { pick, ..company(kind.most_people) }))
        };
        let (source, lineup) = match self {
            Self::Menu => return Ok(Page::Menu(Box::default())),
            Self::Quit => return Ok(Page::Closing),
            Self::View(names) => return Ok(Page::Viewer(Box::new(Viewer::open(&names, program)?))),
            Self::Play { game, seats, frames } => {
                let (rules, setup, company) = new_match(game)?;
                let lineup = Lineup::local(&seats, setup.picks.len(), company)?;
                let mut source = LocalSource::new(rules, setup, &lineup);
                source.frame_limit = frames;
                (Source::Local(Box::new(source)), lineup)
            }
            Self::TakeOver { setup, replay, frame, seat } => {
                let rules = program.games.find(&setup.game, setup.rules)?;
                let before = vec![Seat::Ai(None); seat.into()];
                let lineup = Lineup::local(&before, setup.picks.len(), company(1))?;
                let mut source = LocalSource::new(rules, setup, &lineup);
                source.taken_over = Some((replay, frame));
                (Source::Local(Box::new(source)), lineup)
            }
            Self::Host { game, seats, frames, over_internet } => {
                let (_, setup, company) = new_match(game)?;
                let lineup = Lineup::host(&seats, setup.picks.len(), company)?;
                let mut hosting = Hosting::new(setup, lineup.guest_seats());
                hosting.frame_limit = frames;
                let venue = platform::open_venue(program, over_internet)?;
                let source =
                    OnlineSource::host(program, venue, hosting, &lineup, platform::link_options())?;
                (Source::Online(Box::new(source)), lineup)
            }
            Self::Join { invite, seats, is_watching } => {
                let mut lineup = if is_watching {
                    Lineup::spectator(company(1))
                } else {
                    Lineup::guest(&seats, company(1))?
                };
                let source = OnlineSource::join(
                    program,
                    invite,
                    &seats,
                    &mut lineup,
                    platform::link_options(),
                )?;
                (Source::Online(Box::new(source)), lineup)
            }
        };
        // In a room, a person says when they are ready: they may be away, sending the link.
        let asks_at_once = source.online().is_none() || !lineup.has_people();
        let mut driver = Driver::new(program, source, lineup, Destination::Library, shared.out);
        driver.is_waiting = asks_at_once;
        Ok(Page::Match(Box::new(MatchPage::new(driver, false))))
    }
}
