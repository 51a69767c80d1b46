//! The part of a host's card that invites a friend: the link, its QR code, or what it waits for.

use std::sync::Arc;
use std::time::Duration;

use bitstep_net::Invite;
use qrcodegen::{QrCode, QrCodeEcc};

use super::action::Action;
use crate::hosting::{Invitation, Invites};
use crate::look::look;
use crate::platform;
use crate::ui::{Button, Card};
use crate::view::KeyCode;

#[derive(Default)]
pub struct InvitePanel {
    /// How many times the player has asked for another address.
    turns: usize,
    /// The invite being shown, and its QR code.
    shown: Option<(Invite, Arc<QrCode>)>,
}

impl InvitePanel {
    pub fn invite(&self) -> Option<&Invite> {
        self.shown.as_ref().map(|(invite, _)| invite)
    }

    pub fn turn_to_next_address(&mut self) {
        self.turns += 1;
    }

    /// Updates the QR code to match the invite. Returns whether the tunnel's link has changed.
    pub fn follow(&mut self, invites: &Invites) -> bool {
        let (_, invite) = self.chosen(invites);
        if self.invite() == Some(invite) {
            return false;
        }
        let is_replaced = self.shown.is_some() && invites.others.is_empty();
        let code = QrCode::encode_text(&platform::link_to(invite), QrCodeEcc::Low);
        self.shown = code.ok().map(|code| (invite.clone(), Arc::new(code)));
        is_replaced
    }

    pub(super) fn add_to(&self, card: &mut Card<Action>, invitation: &Invitation, now: Duration) {
        match invitation {
            Invitation::Waiting { reason, until } => {
                card.text(reason, look().text);
                if let Some(until) = until {
                    let left = until.saturating_sub(now).as_secs() + 1;
                    card.text(format!("The link follows in about {left} s."), look().quiet);
                }
            }
            Invitation::Ready(invites) => self.add_invites(card, invites),
        }
    }

    fn add_invites(&self, card: &mut Card<Action>, invites: &Invites) {
        let (adapter, invite) = self.chosen(invites);
        // A site that embeds us in an iframe often blocks opening the frame's URL directly.
        if platform::is_framed() {
            card.text(invite.code(), look().text);
            card.buttons([Button::new("Copy the code", Action::CopyCode).key(KeyCode::C).main()]);
            card.text(
                "Your friend opens this page, chooses “Join a friend”, and pastes it.",
                look().quiet,
            );
            return;
        }
        if let Some((_, code)) = &self.shown {
            card.qr(Arc::clone(code));
        }
        card.text(platform::link_to(invite), look().text);
        let mut buttons =
            vec![Button::new("Copy the link", Action::CopyInvite).key(KeyCode::C).main()];
        if !invites.others.is_empty() {
            buttons.push(Button::new("Another address", Action::NextAddress));
        }
        card.buttons(buttons);
        if let Some(adapter) = adapter {
            card.text(format!("This address is for a friend on {adapter}."), look().warning);
        }
        card.text(invites.warning().unwrap_or_default(), look().warning);
        for note in &invites.notes {
            card.text(note, look().quiet);
        }
    }

    /// The invite to show, with its network adapter's name unless it is the main invite.
    fn chosen<'a>(&self, invites: &'a Invites) -> (Option<&'a str>, &'a Invite) {
        match self.turns % (1 + invites.others.len()) {
            0 => (None, &invites.main),
            place => {
                let (adapter, invite) = &invites.others[place - 1];
                (Some(adapter), invite)
            }
        }
    }
}
