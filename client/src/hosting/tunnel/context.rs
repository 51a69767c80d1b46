//! What every attempt at a tunnel shares.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use crate::hosting::address::AddressNews;

/// How often the tunnel's thread polls the program and the stop flag.
pub const TICK: Duration = Duration::from_millis(20);

pub struct Context {
    /// The local server that the tunnel forwards to.
    pub server: SocketAddr,
    /// Notes for the host, sent with each link.
    pub notes: Vec<String>,
    pub news: Sender<AddressNews>,
    pub should_stop: Arc<AtomicBool>,
}

impl Context {
    pub fn should_stop(&self) -> bool {
        self.should_stop.load(Ordering::Relaxed)
    }

    pub fn report_wait(&self, reason: String, time: Option<Duration>) {
        self.report(AddressNews::Waiting { reason, time });
    }

    pub fn report(&self, news: AddressNews) {
        // If the receiver is gone, the tunnel is about to be dropped.
        drop(self.news.send(news));
    }
}
