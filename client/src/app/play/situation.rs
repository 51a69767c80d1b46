//! All that decides which card a match's page shows, and what is on it.

use std::time::Duration;

use bitstep_net::{Lobby, Online};

use super::action::Action;
use super::invite::InvitePanel;
use crate::app::order::Order;
use crate::program::Program;
use crate::running::Running;
use crate::ui::{Button, Card};
use crate::view::{KeyCode, PresentedView, Presses, ViewKind, theme};

/// What the player has asked to see over the match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlay {
    None,
    /// The card that pauses a local match, or leaves an online one.
    Menu,
    /// The lobby, in place of the last result.
    Lobby,
}

/// The match on show.
pub struct Showing {
    /// Its number in the driver.
    pub number: u32,
    pub kind: ViewKind,
    pub presented: PresentedView,
    pub presses: Presses,
    pub ended_at: Option<Duration>,
}

pub struct Situation<'a> {
    pub running: &'a Running,
    pub program: &'a Program,
    pub showing: Option<&'a Showing>,
    pub invite: &'a InvitePanel,
    pub overlay: Overlay,
    pub is_from_command_line: bool,
    pub now: Duration,
}

impl Situation<'_> {
    pub fn online(&self) -> Option<&Online> {
        self.running.driver.online()
    }

    /// The room's lobby, while that is up to date and another match can follow.
    pub fn live_lobby(&self) -> Option<&Lobby> {
        let online = self.online()?;
        if online.is_host_away() || self.running.problem().is_some() {
            return None;
        }
        online.lobby()
    }

    /// The button that leads to the menu, or ends a program that has none.
    pub fn way_out(&self, label: &str, key: KeyCode) -> Button<Action> {
        let button = match self.is_from_command_line {
            true => Button::new("Quit", Action::Go(Order::Quit)),
            false => Button::new(label, Action::Go(Order::Menu)),
        };
        button.key(key)
    }

    /// Tells a guest that the link by which they came has been replaced.
    pub fn add_new_link(&self, card: &mut Card<Action>) {
        if let Some(invite) = &self.running.new_link {
            card.text(format!("The room has a new link: {invite}"), theme::QUIET);
            card.buttons([Button::new("Copy the new link", Action::CopyInvite)]);
        }
    }
}
