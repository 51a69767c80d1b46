//! The state that decides which card the match page shows, and its contents.

use std::time::Duration;

use bitstep_net::{Awaited, Lobby, Place, Status};

use super::action::Action;
use super::chat::Chat;
use super::invite::InvitePanel;
use crate::app::order::Order;
use crate::look::look;
use crate::program::Program;
use crate::running::Running;
use crate::ui::{Button, Card};
use crate::view::{Hints, PresentedView, Presses, ViewKind};

/// What the player has asked to see over the match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlay {
    None,
    /// The card that pauses a local match, or leaves an online one.
    Menu,
    /// The lobby, in place of the last result.
    Lobby,
    /// The last frame, with the result hidden.
    Review,
}

/// The match being shown.
pub struct Showing {
    /// The driver's number for the match.
    pub number: u32,
    pub kind: ViewKind,
    pub presented: PresentedView,
    pub presses: Presses,
    pub ended_at: Option<Duration>,
    /// Whether the player has asked to skip to its result.
    pub is_skipping: bool,
}

pub struct Situation<'a> {
    pub running: &'a Running,
    pub program: &'a Program,
    pub showing: Option<&'a Showing>,
    pub invite: &'a InvitePanel,
    pub chat: &'a Chat,
    /// The id and name of each member that this host has removed.
    pub removed: &'a [(u64, String)],
    pub overlay: Overlay,
    pub is_from_command_line: bool,
    pub is_dealt: bool,
    pub hints: &'a Hints,
    pub now: Duration,
}

impl Situation<'_> {
    /// This machine's status in its room. `None` in a local match, or after a local failure.
    pub fn status(&self) -> Option<Status> {
        self.running.driver.status().filter(|_| !self.running.has_own_failure())
    }

    pub fn awaited(&self) -> Option<Awaited> {
        self.status()?.awaited()
    }

    /// The room's lobby, while another match can follow. It stays during a short loss of the server.
    pub fn live_lobby(&self) -> Option<&Lobby> {
        match self.status()? {
            Status::Entering
            | Status::InRoom
            | Status::Waiting(Awaited::Server | Awaited::Link, _) => self.running.driver.lobby(),
            Status::Waiting(Awaited::Room | Awaited::Host, _)
            | Status::Stranded(_)
            | Status::Out(_) => None,
        }
    }

    /// This machine's place in the live lobby.
    pub fn place(&self) -> Option<Place> {
        Some(self.live_lobby()?.me()?.place)
    }

    /// The view of the room's next match.
    pub fn kind(&self, lobby: &Lobby) -> Option<ViewKind> {
        let setup = &lobby.hosting.setup;
        self.program.view(&setup.game, setup.rules).ok()
    }

    /// The button that returns to the menu, or quits if the match came from the command line.
    pub fn way_out(&self, label: &str) -> Button<Action> {
        match self.is_from_command_line {
            true => Button::new("Quit", Action::Leave(Order::Quit)),
            false => Button::new(label, Action::Leave(Order::Menu)),
        }
    }

    /// Tells a guest that the link they joined with has been replaced.
    pub fn add_new_link(&self, card: &mut Card<Action>) {
        if let Some(invite) = &self.running.new_link {
            card.text(format!("The room has a new link: {invite}"), look().quiet);
            card.buttons([Button::new("Copy the new link", Action::CopyInvite)]);
        }
    }
}

/// Formats a remaining time, such as `25 s` or `4 min`.
pub fn time_left(left: Duration) -> String {
    match left.as_secs_f32().ceil() as u32 {
        seconds @ ..=90 => format!("{seconds} s"),
        seconds => format!("{} min", seconds.div_ceil(60)),
    }
}
