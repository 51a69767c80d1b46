//! Lets guests on the internet reach the host's own server, through another program.
//!
//! A thread tries each service in turn until one gives a link that works. It then watches for a new
//! name, and starts over if the program ends or the link stops answering.

mod attempt;
mod context;
mod output;
mod probe;
mod service;
mod supervisor;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

use self::context::Context;
use self::service::Service;
use self::supervisor::Supervisor;
use crate::hosting::address::AddressNews;

pub const PUBLIC_STUN: &str = "stun:stun.cloudflare.com:3478";

/// How long the tunnel outlives the room, so that the host's goodbye gets through it.
const GOODBYE: Duration = Duration::from_millis(300);

/// Names the third parties that hosting over the internet uses, for the player to agree to.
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
        let thread = thread::Builder::new().spawn(move || Supervisor::run(&services, &context))?;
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
