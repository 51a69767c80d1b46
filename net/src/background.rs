//! The threads on which sockets run.

use std::io;

use tokio::runtime::{Builder, Runtime};

/// The name of the thread that runs a player's links.
pub const LINK_THREAD: &str = "bitstep-links";

/// A runtime whose tasks end when it is dropped, without waiting for a slow name look-up.
pub struct Background(Option<Runtime>);

impl Background {
    pub fn new(name: &str, threads: usize) -> io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        Ok(Self(Some(builder.thread_name(name).worker_threads(threads).enable_all().build()?)))
    }
}

impl std::ops::Deref for Background {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        self.0.as_ref().expect("it is taken only on drop")
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// Keeps WebRTC's panics off the terminal, and logs them instead.
///
/// The WebRTC library panics where it cannot start, as on a network with no default route. Such a
/// panic only ends that link, and the match uses the relay. Call this once, from `main`.
pub fn hide_contained_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() == Some(LINK_THREAD) {
            tracing::debug!("a link failed: {panic}");
        } else {
            usual(panic);
        }
    }));
}
