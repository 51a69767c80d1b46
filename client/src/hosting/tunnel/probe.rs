//! Finds out whether a link leads to a room server.

use std::time::{Duration, Instant};

use bitstep_net::ServerUrl;
use bitstep_net::internal::ServerProbe;

const RETRY_GAP: Duration = Duration::from_secs(1);

/// Retries a link until it works.
pub struct Probe {
    pub link: ServerUrl,
    /// Why the last try failed.
    pub cause: String,
    pub failed_tries: u32,
    attempt: Option<ServerProbe>,
    started: Instant,
    next_try: Duration,
}

impl Probe {
    pub fn new(link: ServerUrl) -> Self {
        Self {
            link,
            cause: "no answer".to_owned(),
            failed_tries: 0,
            attempt: None,
            started: Instant::now(),
            next_try: Duration::ZERO,
        }
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Advances the retries without blocking, and returns whether one has succeeded.
    pub fn has_reached_server(&mut self) -> bool {
        let now = self.age();
        self.cause = match self.poll(now) {
            None => return false,
            Some(Ok(())) => return true,
            Some(Err(cause)) => cause,
        };
        self.failed_tries += 1;
        self.attempt = None;
        self.next_try = now + RETRY_GAP;
        false
    }

    fn poll(&mut self, now: Duration) -> Option<Result<(), String>> {
        if self.attempt.is_none() && now >= self.next_try {
            match ServerProbe::new(self.link.clone()) {
                Ok(attempt) => self.attempt = Some(attempt),
                Err(error) => return Some(Err(error.to_string())),
            }
        }
        self.attempt.as_mut()?.poll(now)
    }
}
