//! Keeps one tunnel open for as long as the room is open.

use std::thread;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Event};
use super::context::{Context, TICK};
use super::service::{self, Service};
use crate::hosting::address::AddressNews;

/// How long to keep retrying a tunnel that has closed, as while the network is down, and the retry interval.
const REOPEN_LIMIT: Duration = Duration::from_secs(120);
const REOPEN_GAP: Duration = Duration::from_secs(3);
/// The retry interval after that limit, while a silent tunnel may still recover.
const LONG_REOPEN_GAP: Duration = Duration::from_secs(30);

pub struct Supervisor<'a> {
    services: &'a [Service],
    context: &'a Context,
    /// A tunnel whose link has stopped answering. It is kept until another works, since this machine
    /// may just be offline, and the guests have its link.
    silent: Option<Attempt<'a>>,
}

/// How a search for a tunnel ended. Each `String` is the cause.
enum Search<'a> {
    Found(Box<Attempt<'a>>),
    Failed(String),
    /// The tunnel was connected, and its name did not work after the delay.
    NameTooLate(String),
    /// The room has closed.
    Stopped,
}

impl<'a> Supervisor<'a> {
    pub fn run(services: &'a [Service], context: &'a Context) {
        let mut supervisor = Self { services, context, silent: None };
        let mut lost_at: Option<Instant> = None;
        let mut gap = Duration::ZERO;
        loop {
            match supervisor.search_after(gap) {
                Search::Stopped => return,
                Search::Found(tunnel) => {
                    let Some(cause) = supervisor.watch(*tunnel) else { return };
                    context.report_wait(format!("The link has stopped working: {cause}."), None);
                    lost_at = Some(Instant::now());
                    gap = REOPEN_GAP;
                }
                Search::Failed(causes) | Search::NameTooLate(causes) => {
                    if lost_at.is_none_or(|at| at.elapsed() > REOPEN_LIMIT) {
                        if supervisor.silent.is_none() {
                            return supervisor.give_up(&causes);
                        }
                        gap = LONG_REOPEN_GAP;
                    }
                    context.report_wait(format!("No tunnel yet. {causes}"), None);
                }
            }
        }
    }

    /// Reports the tunnel's links while it works, then returns why it stopped. `None` if the room
    /// closes first.
    fn watch(&mut self, mut tunnel: Attempt<'a>) -> Option<String> {
        tunnel.report_link();
        while !self.context.should_stop() {
            match tunnel.update() {
                None => {}
                Some(Event::Works) => tunnel.report_link(),
                Some(Event::Silent(cause)) => {
                    self.silent = Some(tunnel);
                    return Some(cause);
                }
                Some(Event::Failed(cause) | Event::NameTooLate(cause)) => return Some(cause),
            }
        }
        None
    }

    fn give_up(&self, causes: &str) {
        let next_step = if self.services.iter().all(Service::is_own) {
            "Try the command by itself. It must keep running, and print the tunnel's link."
        } else {
            "Check that this machine is online. Or try another network, let your friend host, or \
             use a server that you both can reach."
        };
        let error = format!("no tunnel could be opened. {causes} {next_step}");
        self.context.report(AddressNews::Failed(error));
    }

    /// Waits for `gap`, and then tries each service in turn.
    fn search_after(&mut self, gap: Duration) -> Search<'a> {
        let since = Instant::now();
        while since.elapsed() < gap {
            if let Some(end) = self.interruption() {
                return end;
            }
            thread::sleep(TICK);
        }
        let mut causes: Vec<String> = Vec::new();
        for service in self.services {
            if let Some(last_cause) = causes.last() {
                self.context.report_wait(last_cause.clone(), None);
            }
            match self.try_service(service) {
                Search::Failed(cause) | Search::NameTooLate(cause) => {
                    causes.push(format!("{}: {cause}.", service.name));
                }
                other => return other,
            }
        }
        Search::Failed(causes.join(" "))
    }

    /// A name that was looked up too early stays cached as unknown for half an hour, so a second
    /// attempt takes a new name and waits longer.
    fn try_service(&mut self, service: &'a Service) -> Search<'a> {
        let [first_delay, longer_delay] = service::NAME_DELAYS;
        match self.attempt(service, first_delay) {
            Search::NameTooLate(_) => self.attempt(service, longer_delay),
            search => search,
        }
    }

    fn attempt(&mut self, service: &'a Service, name_delay: Duration) -> Search<'a> {
        let mut attempt = match Attempt::start(self.context, service, name_delay) {
            Ok(attempt) => attempt,
            Err(cause) => return Search::Failed(cause),
        };
        loop {
            if let Some(end) = self.interruption() {
                return end;
            }
            match attempt.update() {
                None => {}
                Some(Event::Works) => {
                    // This machine is now known to be online, so give the old link a last, decisive try.
                    let old = self.silent.take().and_then(Attempt::try_once_more);
                    return Search::Found(Box::new(old.unwrap_or(attempt)));
                }
                Some(Event::NameTooLate(cause)) => return Search::NameTooLate(cause),
                Some(Event::Failed(cause) | Event::Silent(cause)) => return Search::Failed(cause),
            }
        }
    }

    /// Ends a search if the room has closed, or the silent tunnel answers again.
    fn interruption(&mut self) -> Option<Search<'a>> {
        if self.context.should_stop() {
            return Some(Search::Stopped);
        }
        let event = self.silent.as_mut()?.update()?;
        let tunnel = self.silent.take()?;
        matches!(event, Event::Works).then(|| Search::Found(Box::new(tunnel)))
    }
}
