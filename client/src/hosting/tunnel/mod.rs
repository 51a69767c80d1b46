//! Lets guests on the internet reach the host's own server, through another program.
//!
//! A thread tries each service in turn until one gives a link that works. It then watches for a new
//! name, and starts over if the program ends.

mod attempt;
mod context;
mod output;
mod probe;
mod service;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::attempt::{Attempt, Outcome};
use self::context::{Context, TICK};
use self::service::Service;
use crate::hosting::address::AddressNews;

pub const PUBLIC_STUN: &str = "stun:stun.cloudflare.com:3478";

/// How long a tunnel that has worked is tried again, as while the network is down; and how often.
const REOPEN_LIMIT: Duration = Duration::from_secs(120);
const REOPEN_GAP: Duration = Duration::from_secs(3);
/// How long the tunnel outlives the room, so that the host's goodbye gets through it.
const GOODBYE: Duration = Duration::from_millis(300);

/// Whom hosting over the internet involves, for the player to agree to.
pub fn third_parties() -> Option<String> {
    let stun = PUBLIC_STUN.split(':').nth(1)?;
    Some(format!(
        "Over the internet, the room is reached through a tunnel at trycloudflare.com or \
         localhost.run, and each player asks {stun} for their public address."
    ))
}

/// An open tunnel, or one that is being opened. Dropping it ends its program.
pub struct Tunnel {
    should_stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Tunnel {
    /// Starts `command`, or else the public services' programs. `notes` go with each link.
    pub fn open(
        command: Option<&str>,
        server: SocketAddr,
        notes: Vec<String>,
        news: Sender<AddressNews>,
    ) -> Result<Self> {
        let services = match command {
            Some(command) => vec![Service::own(command, server)?],
            None => vec![Service::cloudflare(server), Service::localhost_run(server)],
        };
        let should_stop = Arc::new(AtomicBool::new(false));
        let context = Context { server, notes, news, should_stop: Arc::clone(&should_stop) };
        let supervisor = Supervisor { services, context };
        let thread = thread::Builder::new().spawn(move || supervisor.run())?;
        Ok(Self { should_stop, thread: Some(thread) })
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        thread::sleep(GOODBYE);
        self.should_stop.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            drop(thread.join());
        }
    }
}

struct Supervisor {
    services: Vec<Service>,
    context: Context,
}

impl Supervisor {
    fn run(&self) {
        let mut closed_at = None;
        loop {
            match self.try_each_service() {
                Outcome::Stopped => return,
                Outcome::Closed(cause) => {
                    closed_at = Some(Instant::now());
                    self.context
                        .report_wait(format!("The link has stopped working: {cause}."), None);
                }
                Outcome::Failed(causes) | Outcome::NameTooLate(causes) => {
                    if closed_at.is_none_or(|at| at.elapsed() > REOPEN_LIMIT) {
                        let error =
                            format!("no tunnel could be opened. {causes} {}", self.next_step());
                        return self.context.report(AddressNews::Failed(error));
                    }
                    self.context.report_wait(format!("No tunnel yet. {causes}"), None);
                }
            }
            let since = Instant::now();
            while since.elapsed() < REOPEN_GAP && !self.context.should_stop() {
                thread::sleep(TICK);
            }
        }
    }

    fn next_step(&self) -> &'static str {
        if self.services.iter().all(|service| service.domain.is_none()) {
            "Try the command by itself. It must keep running, and print the tunnel's link."
        } else {
            "Check that this machine is online. Or try another network, let your friend host, or \
             use a server that you both can reach."
        }
    }

    /// Returns when a tunnel that worked has closed, or when all have failed.
    fn try_each_service(&self) -> Outcome {
        let mut causes: Vec<String> = Vec::new();
        for service in &self.services {
            if let Some(last_cause) = causes.last() {
                self.context.report_wait(last_cause.clone(), None);
            }
            match self.try_service(service) {
                Outcome::Failed(cause) | Outcome::NameTooLate(cause) => {
                    causes.push(format!("{}: {cause}.", service.name));
                }
                other => return other,
            }
        }
        Outcome::Failed(causes.join(" "))
    }

    /// A name that was looked up too early stays unknown for half an hour, so a second attempt
    /// takes a new name and waits longer.
    fn try_service(&self, service: &Service) -> Outcome {
        let [first_delay, longer_delay] = service::NAME_DELAYS;
        match Attempt::run(&self.context, service, first_delay) {
            Outcome::NameTooLate(_) => Attempt::run(&self.context, service, longer_delay),
            outcome => outcome,
        }
    }
}
