//! Finds out whether a link leads to a room server.

use std::time::{Duration, Instant};

use bitstep_core::{Registry, Reply};
use bitstep_net::{
    Invite, LinkChoice, LinkOptions, Online, OnlineError, Profile, RejoinToken, ServerUrl,
};

const RETRY_GAP: Duration = Duration::from_secs(1);
/// Only a room server says that it has no such room, and a wrong link learns no real room's code.
const NO_ROOMS_CODE: &str = "000000000000000000000000";

/// Tries a link again and again, until it works.
pub struct Probe {
    pub link: ServerUrl,
    /// Why the last try failed.
    pub cause: String,
    pub failed_tries: u32,
    guest: Option<Online>,
    started: Instant,
    next_try: Duration,
}

impl Probe {
    pub fn new(link: ServerUrl) -> Self {
        Self {
            link,
            cause: "no answer".to_owned(),
            failed_tries: 0,
            guest: None,
            started: Instant::now(),
            next_try: Duration::ZERO,
        }
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Goes on with the tries, without blocking.
    pub fn has_reached_server(&mut self) -> bool {
        let now = self.age();
        self.cause = match self.update(now) {
            Ok(()) => return false,
            Err(OnlineError::NoRoom) => return true,
            Err(OnlineError::Unreachable { cause, .. }) => cause,
            Err(OnlineError::DeadLink) => "an error page answers".to_owned(),
            Err(other) => other.to_string(),
        };
        self.failed_tries += 1;
        self.guest = None;
        self.next_try = now + RETRY_GAP;
        false
    }

    fn update(&mut self, now: Duration) -> Result<(), OnlineError> {
        if self.guest.is_none() && now >= self.next_try {
            self.guest = Some(self.new_guest()?);
        }
        match &mut self.guest {
            Some(guest) => guest.update(now, |_, _, _| Reply::Wait),
            None => Ok(()),
        }
    }

    fn new_guest(&self) -> Result<Online, OnlineError> {
        let invite: Invite = format!("{}/r/{NO_ROOMS_CODE}", self.link).parse()?;
        let mut options = LinkOptions::default();
        options.choice = LinkChoice::Relay;
        Online::new(
            &invite,
            RejoinToken::for_guest()?,
            Profile::default(),
            &Registry::default(),
            options,
        )
    }
}
