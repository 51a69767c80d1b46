//! The menu's offer to rejoin a room that this machine was disconnected from.

use std::time::Duration;

use anyhow::Result;

use super::screen::Action;
use crate::app::order::{Joining, Order};
use crate::look::look;
use crate::platform;
use crate::program::Program;
use crate::ui::{Button, Card};
use crate::way_back::WayBack;

/// How often the saved rooms are polled, since another tab or program may open or lose one.
const LOOK_GAP: Duration = Duration::from_secs(1);
/// The file with the [`WayBack::seen`] of the last dismissed offer. The rejoin token is kept, so the
/// room's link still leads back to the seat.
const DISMISSED: &str = "dismissed.json";

#[derive(Default)]
pub struct Offer {
    way: Option<WayBack>,
    /// A copy of the value in [`DISMISSED`], in case that file cannot be written.
    dismissed: u64,
    next_look: Duration,
}

impl Offer {
    pub fn update(&mut self, program: &Program, now: Duration) {
        if now < self.next_look {
            return;
        }
        self.next_look = now + LOOK_GAP;
        let kept = platform::read_data(DISMISSED).unwrap_or_default();
        self.dismissed = self.dismissed.max(kept.trim().parse().unwrap_or(0));
        // Other people's games may share a static host's storage.
        let is_ours = |way: &WayBack| program.rules(Some(&way.game)).is_ok();
        self.way =
            WayBack::recent().into_iter().find(|way| way.seen > self.dismissed && is_ours(way));
    }

    pub fn dismiss(&mut self) -> Result<()> {
        let Some(way) = self.way.take() else { return Ok(()) };
        self.dismissed = way.seen;
        platform::write_data(DISMISSED, &way.seen.to_string())
    }

    /// Returns whether there was an offer to add.
    pub fn add_to(&self, card: &mut Card<Action>, program: &Program) -> bool {
        let Some(way) = &self.way else { return false };
        let Some(invite) = way.first_link() else { return false };
        let view =
            program.rules(Some(&way.game)).and_then(|it| program.view(it.name(), it.version()));
        let game = view.map_or(way.game.as_str(), |kind| kind.title);
        let part = if way.is_host { "hosting" } else { "in" };
        card.text(format!("You were {part} a room: {game}."), look().text);
        let joining = Joining { invite, seats: Vec::new(), is_watching: way.came_to_watch };
        card.buttons([
            Button::new("Back to the room", Action::Go(Order::Open(joining))).main(),
            Button::new("Dismiss", Action::DismissOffer),
        ]);
        true
    }
}
