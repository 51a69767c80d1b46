//! What every attempt at a tunnel shares.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use crate::hosting::address::AddressNews;

/// How often the tunnel's thread looks at the program, and at whether it should stop.
pub const TICK: Duration = Duration::from_millis(20);

pub struct Context {
    /// Where the tunnel leads to.
    pub server: SocketAddr,
    /// They go with each link.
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
        // With nobody listening, the tunnel is about to be dropped.
        drop(self.news.send(news));
    }
}
