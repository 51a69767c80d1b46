//! What a machine keeps of a room, so that it can come back after a crash or a reload.

use anyhow::Result;
use bitstep_net::{Invite, Ticket};
use serde::{Deserialize, Serialize};

use crate::platform::Locker;

#[derive(Serialize, Deserialize)]
pub struct Pass {
    pub ticket: Ticket,
    /// Who plays here, as after `--seat`, and under what names.
    pub seats: Vec<String>,
    pub names: Vec<String>,
    /// The replay of the match that is running.
    pub recording: Option<String>,
}

/// A pass's place. While this lives, no other program or tab is given the same.
pub struct Wallet(Result<Locker>);

impl Wallet {
    /// The first place for this room that is not in use.
    pub fn open(invite: &Invite) -> Self {
        Self(Locker::open(&invite.code()))
    }

    /// What an earlier run has left there.
    pub fn pass(&mut self) -> Option<Pass> {
        serde_json::from_str(&self.0.as_mut().ok()?.read().ok()?).ok()
    }

    pub fn keep(&mut self, pass: &Pass) -> Result<()> {
        let locker = self.0.as_mut().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        locker.write(&serde_json::to_string(pass)?)
    }

    pub fn discard(&mut self) {
        self.0.iter_mut().for_each(Locker::discard);
    }
}
