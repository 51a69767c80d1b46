//! Finding an opponent: the list of public rooms, and the search for a seat in one.

use std::time::Duration;

use anyhow::{Context, Result};
use bitstep_core::text::sentence;
use bitstep_net::internal::{Found, PublicRoom, RoomSearch};
use bitstep_net::{Invite, ServerUrl};

use crate::app::order::Order;
use crate::app::shared::Shared;
use crate::look::look;
use crate::ui::{Button, Card, Ui};
use crate::{hosting, platform};

const REFRESH_GAP: Duration = Duration::from_secs(5);
/// The list is then refreshed only on request, since a page may be left open for days.
const AUTOMATIC_REFRESHES: u32 = 24;
const ROOMS_SHOWN: usize = 5;

pub struct Finding {
    server: ServerUrl,
    stage: Stage,
    /// The latest list, or why there is none.
    rooms: Option<Result<Vec<PublicRoom>, String>>,
    refreshes: u32,
}

enum Stage {
    Listing(RoomSearch),
    Showing {
        since: Duration,
    },
    /// Holds the rooms that have not let us in.
    Seeking(RoomSearch, Vec<Invite>),
}

#[derive(Clone)]
enum Choice {
    Seek,
    Refresh,
    Go(Order),
}

/// The server that has public rooms: the page's own, or else the club's.
pub fn server_of_strangers(shared: &Shared) -> Result<ServerUrl> {
    if platform::IS_BROWSER && hosting::why_not_here().is_none() {
        return Ok(hosting::server_for_menu(&shared.program, hosting::ServerChoice::Own)?.inner);
    }
    let advice = "strangers meet on a server: give its address as the club server in the settings";
    shared.settings.server.parse().ok().context(advice)
}

impl Finding {
    pub fn listing(shared: &Shared) -> Result<Self> {
        let server = server_of_strangers(shared)?;
        let search = RoomSearch::list(server.clone(), shared.program.rules(shared.game())?)?;
        Ok(Self { server, stage: Stage::Listing(search), rooms: None, refreshes: 0 })
    }

    pub fn seeking(shared: &Shared, tried: Vec<Invite>) -> Result<Self> {
        let server = server_of_strangers(shared)?;
        let (rules, kind, choices) = super::chosen(shared)?;
        let others = choices.setup(rules, &kind)?.picks.len().saturating_sub(1) as u8;
        let search = RoomSearch::seats(server.clone(), rules, (1, others), &tried)?;
        Ok(Self { server, stage: Stage::Seeking(search, tried), rooms: None, refreshes: 0 })
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> Result<Option<Order>> {
        if let Some(order) = self.follow_search(shared, ui.now)? {
            return Ok(Some(order));
        }
        match self.card().show(ui) {
            Some(Choice::Seek) => *self = Self::seeking(shared, Vec::new())?,
            Some(Choice::Refresh) => *self = Self::listing(shared)?,
            Some(Choice::Go(order)) => return Ok(Some(order)),
            None => {}
        }
        Ok(None)
    }

    fn follow_search(&mut self, shared: &Shared, now: Duration) -> Result<Option<Order>> {
        let (found, tried) = match &mut self.stage {
            Stage::Listing(search) => (search.poll(now), None),
            Stage::Seeking(search, tried) => (search.poll(now), Some(tried.clone())),
            Stage::Showing { since } => {
                if now > *since + REFRESH_GAP && self.refreshes < AUTOMATIC_REFRESHES {
                    self.refreshes += 1;
                    self.stage = Self::listing(shared)?.stage;
                }
                return Ok(None);
            }
        };
        let Some(found) = found else { return Ok(None) };
        self.stage = Stage::Showing { since: now };
        match found {
            Ok(Found::Rooms(rooms)) => self.rooms = Some(Ok(rooms)),
            Ok(Found::Seats(invite)) => return Ok(Some(Order::JoinStrangers { invite, tried })),
            Ok(Found::Nobody) => return Ok(Some(Order::HostStrangers(self.server.clone()))),
            Err(error) => self.rooms = Some(Err(sentence(&error.to_string()))),
        }
        Ok(None)
    }

    fn card(&self) -> Card<Choice> {
        let mut card = Card::new("Find an opponent");
        let back = Button::escape("Back", Choice::Go(Order::Menu));
        if matches!(self.stage, Stage::Seeking(..)) {
            card.text("Looking for a seat…", look().quiet);
            card.buttons([back]);
            return card;
        }
        card.text("Take the best free seat, or play the AI until someone comes.", look().text);
        card.buttons([Button::new("Play now", Choice::Seek).main()]);
        match &self.rooms {
            None => card.text("Looking for rooms…", look().quiet),
            Some(Err(problem)) => card.text(problem, look().warning),
            Some(Ok(rooms)) if rooms.is_empty() => {
                card.text("Nobody is waiting now.", look().quiet)
            }
            Some(Ok(rooms)) => {
                for PublicRoom { invite, host, seats, free_seats } in rooms.iter().take(ROOMS_SHOWN)
                {
                    let join = Order::JoinStrangers { invite: invite.clone(), tried: None };
                    let label = format!("{host}: {free_seats} of {seats} free");
                    card.buttons([Button::new(label, Choice::Go(join))]);
                }
            }
        }
        card.text("Strangers see your name, and not your IP address.", look().quiet);
        let is_stale = self.refreshes >= AUTOMATIC_REFRESHES;
        card.buttons(
            is_stale.then(|| Button::new("Refresh", Choice::Refresh)).into_iter().chain([back]),
        );
        card
    }
}
