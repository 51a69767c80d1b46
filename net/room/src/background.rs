//! The threads on which sockets run.

use std::io;
use std::ops::Deref;

use tokio::runtime::{Builder, Runtime};

/// A tokio runtime whose tasks end when it is dropped, without waiting for a slow DNS lookup.
pub struct Background(Option<Runtime>);

impl Background {
    /// Starts a runtime with `threads` worker threads named `name`.
    pub fn new(name: &str, threads: usize) -> io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        builder.thread_name(name).worker_threads(threads).enable_all();
        Ok(Self(Some(builder.build()?)))
    }
}

impl Deref for Background {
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
